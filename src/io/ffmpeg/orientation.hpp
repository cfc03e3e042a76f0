// Whether a file says that its picture is to be shown rotated or mirrored.
#pragma once

#include "io/ffmpeg/support.hpp"

namespace framepass::io {

[[nodiscard]] bool is_turned(const AVStream& stream);
[[nodiscard]] bool is_turned(const AVFrame& frame);

/// For a packet that is a whole image file. FFmpeg reports a JPEG's tag, but not a TIFF's or PNG's.
[[nodiscard]] bool is_turned(const AVPacket& image, AVCodecID codec);

}  // namespace framepass::io
