#pragma once

#include <cstdlib>
#include <iostream>

#include <framepass/io/source.hpp>

#include "support.hpp"

namespace framepass::test {

/// Public pictures, from the folder FRAMEPASS_TEST_DATA.
class RealFiles : public testing::Test {
protected:
    void SetUp() override {
        const char* folder = secure_getenv("FRAMEPASS_TEST_DATA");
        if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "FRAMEPASS_TEST_DATA is not set";
        data = folder;
    }

    /// Every frame of a file, as rgb8.
    [[nodiscard]] std::string rgb(const char* path, const io::SourceOptions& options = {}) const {
        const auto source = io::open_source(data / path, options);
        const Pipeline to_rgb(source->info().format, {}, Format("rgb8"));
        Image image(Format("rgb8"), source->info().size);
        std::string frames;
        while (const auto frame = source->next()) {
            to_rgb.run(*frame, image.view());
            frames += as_string(image.bytes());
        }
        return frames;
    }

    std::filesystem::path data;
};

inline double shown(const std::string& what, double figure) {
    std::cout << "  " << what << ": " << figure << '\n';
    return figure;
}

inline Image convert(const Image& input, std::vector<Stage> stages, const char* format) {
    const Pipeline pipeline(input.format(), std::move(stages), Format(format));
    Image output(pipeline.output_format(), pipeline.output_size(input.size()));
    pipeline.run(input.view(), output.view());
    return output;
}

}  // namespace framepass::test
