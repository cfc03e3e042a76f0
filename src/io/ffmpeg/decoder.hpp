#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "io/ffmpeg/support.hpp"

namespace framepass::io {

/// The pictures of a file's main video stream, as its codec leaves them. Damage is an error.
class Decoder {
public:
    explicit Decoder(const std::filesystem::path& path);

    /// Valid until the next call. Null at the end.
    [[nodiscard]] const AVFrame* next();

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] bool is_image() const { return is_image_; }
    [[nodiscard]] std::optional<double> frames_per_second() const;

    /// Whether anything read so far is tagged as rotated or mirrored.
    [[nodiscard]] bool turned() const { return turned_; }

private:
    void open_file();
    void open_codec();
    void send_packet();
    void check_complete() const;

    std::string name_;
    bool is_image_;
    AvOwner<AVFormatContext> file_;
    AvOwner<AVCodecContext> codec_;
    AvOwner<AVPacket> packet_ = own(av_packet_alloc());
    AvOwner<AVFrame> frame_ = own(av_frame_alloc());
    AVStream* stream_ = nullptr;
    bool turned_ = false;
    std::int64_t packets_ = 0;   // of the video stream
    std::int64_t end_byte_ = 0;  // just past the last packet
    double end_seconds_ = 0;     // of the last packet of any stream
};

}  // namespace framepass::io
