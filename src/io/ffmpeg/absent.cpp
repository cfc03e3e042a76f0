// Takes the place of this folder's other files in a build without FFmpeg.
#include "io/frames/backends.hpp"

namespace framepass::io {
namespace {

constexpr std::string_view no_ffmpeg =
    "images and video need FFmpeg, which this build lacks; use headerless frames or .npy, or build "
    "with -DFRAMEPASS_FFMPEG=ON";

}  // namespace

std::unique_ptr<Source> open_media_source(const std::filesystem::path& path,
                                          const SourceOptions& /*options*/) {
    fail(path.string(), no_ffmpeg);
}

std::unique_ptr<Sink> open_media_sink(const std::filesystem::path& path,
                                      const SinkOptions& /*options*/) {
    fail(path.string(), no_ffmpeg);
}

}  // namespace framepass::io
