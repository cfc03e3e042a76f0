// FFmpeg's headers (5.1 to 7.1), with owners for its objects and exceptions for its errors.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include <memory>
#include <new>
#include <string_view>

namespace framepass::io {

struct AvRelease {
    void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
    void operator()(AVFrame* frame) const { av_frame_free(&frame); }
    void operator()(AVPacket* packet) const { av_packet_free(&packet); }
    void operator()(SwsContext* scaler) const { sws_freeContext(scaler); }
    void operator()(AVIOContext* io) const;
    void operator()(AVFormatContext* format) const;
};

template <typename T>
using AvOwner = std::unique_ptr<T, AvRelease>;

/// Takes over what one of FFmpeg's allocators returned.
template <typename T>
[[nodiscard]] AvOwner<T> own(T* object) {
    if (object == nullptr) throw std::bad_alloc();
    return AvOwner<T>(object);
}

/// Options written "key=value:key=value".
class AvOptions {
public:
    explicit AvOptions(const char* text);
    AvOptions(const AvOptions&) = delete;
    AvOptions& operator=(const AvOptions&) = delete;
    ~AvOptions() { av_dict_free(&dictionary_); }

    [[nodiscard]] AVDictionary** address() { return &dictionary_; }

private:
    AVDictionary* dictionary_ = nullptr;
};

/// Returns `status`, or for a negative one throws "NAME: cannot ACTION: " and FFmpeg's reason.
int check(int status, std::string_view name, std::string_view action);

/// FFmpeg prints to standard error by default. A level that the program chose is left alone.
void silence_ffmpeg();

[[nodiscard]] AvOwner<AVFrame> allocate_frame(AVPixelFormat format, int width, int height,
                                              std::string_view name);

}  // namespace framepass::io
