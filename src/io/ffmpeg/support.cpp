#include "io/ffmpeg/support.hpp"

#include <array>
#include <mutex>
#include <string>

#include "io/input_file.hpp"

namespace framepass::io {

void AvRelease::operator()(AVIOContext* io) const {
    av_free(io->buffer);
    avio_context_free(&io);
}

void AvRelease::operator()(AVFormatContext* format) const {
    if (format->iformat != nullptr) {
        avformat_close_input(&format);
    } else {
        avformat_free_context(format);
    }
}

AvOptions::AvOptions(const char* text) {
    if (av_dict_parse_string(&dictionary_, text, "=", ":", 0) < 0) {
        av_dict_free(&dictionary_);
        throw std::bad_alloc();
    }
}

int check(int status, std::string_view name, std::string_view action) {
    if (status >= 0) return status;
    std::array<char, AV_ERROR_MAX_STRING_SIZE> reason{};
    av_strerror(status, reason.data(), reason.size());
    fail(name, "cannot " + std::string(action) + ": " + reason.data());
}

void silence_ffmpeg() {
    static std::once_flag once;
    std::call_once(once, [] {
        if (av_log_get_level() == AV_LOG_INFO) av_log_set_level(AV_LOG_QUIET);
    });
}

AvOwner<AVFrame> allocate_frame(AVPixelFormat format, int width, int height,
                                std::string_view name) {
    AvOwner<AVFrame> frame = own(av_frame_alloc());
    frame->format = format;
    frame->width = width;
    frame->height = height;
    check(av_frame_get_buffer(frame.get(), 0), name,
          "hold a picture of " + std::to_string(width) + "x" + std::to_string(height));
    return frame;
}

}  // namespace framepass::io
