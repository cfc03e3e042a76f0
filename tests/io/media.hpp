#pragma once

#include "support.hpp"

namespace framepass::test {

/// The ffmpeg program makes the inputs and judges the outputs.
class Media : public InFolder {
protected:
    void SetUp() override {
        if (shell("ffmpeg -version && ffprobe -version").status != 0) {
            GTEST_SKIP() << "the ffmpeg program is not installed";
        }
    }

    /// Writes frames of smooth, moving colours.
    void make(const std::string& output, int frames = 1, const std::string& size = "64x48") const {
        ok("ffmpeg -v error -y -f lavfi -i 'nullsrc=r=30000/1001:s=" + size +
           ",format=gbrap,geq=r=40+2*X+N:g=30+3*Y:b=220-X-Y:a=255-X' -frames:v " +
           std::to_string(frames) + " " + output);
    }

    [[nodiscard]] std::string decode(const std::string& path, const std::string& format) const {
        return ok("ffmpeg -v error -i " + path +
                  " -sws_flags accurate_rnd+full_chroma_int+neighbor" + " -f rawvideo -pix_fmt " +
                  format + " -");
    }

    [[nodiscard]] std::string probe(const std::string& path, const std::string& fields) const {
        return ok("ffprobe -v error -count_frames -of csv=p=0 -show_entries stream=" + fields +
                  " " + path);
    }

    [[nodiscard]] std::string ours(const std::string& arguments) const {
        return ok("framepass run -o - " + arguments);
    }

    static void cut_short(const std::string& path, double share) {
        const auto bytes = static_cast<double>(std::filesystem::file_size(path));
        std::filesystem::resize_file(path, static_cast<std::uintmax_t>(bytes * share));
    }
};

}  // namespace framepass::test
