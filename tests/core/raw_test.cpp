// Raw formats and the stages on a mosaic, on every device.
#include "core/on_each_target.hpp"
#include "core/small_frames.hpp"

namespace framepass::test {
namespace {

using Codes = std::vector<double>;

constexpr std::array patterns{"rggb", "grbg", "gbrg", "bggr"};

class Raw : public OnEachTarget {
protected:
    /// Like `convert`, from and to the codes of integer frames of one size.
    static Codes recode(const std::string& input, const char* stages, const std::string& output,
                        Size size, const Codes& codes) {
        return codes_of(output, size,
                        convert(input, stages, output, size, packed(input, size, codes)));
    }

    static Bytes flat_mosaic(const std::string& format, Size size, const Bytes& color) {
        return convert("rgb8", "", format, size, repeated(color, size.width * size.height));
    }
};
FRAMEPASS_ON_EACH_TARGET(Raw);

TEST_P(Raw, PackingsHaveTheirSpecifiedBytes) {
    struct Example {
        std::string format;
        Bytes bytes;
        std::vector<std::uint16_t> pixels;
    };
    const std::vector<Example> examples{
        {"mono10_mipi", {0xFF, 0x00, 0x80, 0x40, 0x93}, {1023, 0, 513, 258}},
        {"mono10_pfnc", {0xFF, 0x03, 0x10, 0xA0, 0x40}, {1023, 0, 513, 258}},
        {"mono10_gige", {0xFF, 0x23, 0x40}, {1023, 258}},
        {"mono12_mipi", {0xAB, 0x12, 0x3C}, {0xABC, 0x123}},
        {"mono12_pfnc", {0xBC, 0x3A, 0x12}, {0xABC, 0x123}},
        {"mono12_gige", {0xAB, 0x3C, 0x12}, {0xABC, 0x123}},
        {"mono14_mipi", {0xFF, 0x00, 0x80, 0x40, 0x3F, 0x10, 0x08}, {0x3FFF, 0, 0x2001, 0x1002}},
        // A last group is whole, and a bit stream ends with its last byte.
        {"mono10_mipi", {0xFF, 0, 0, 0, 0x03}, {1023}},
        {"mono12_gige", {0xAB, 0x0C, 0}, {0xABC}},
        {"mono10_pfnc", {0xFF, 0x03}, {1023}},
    };
    for (const auto& [format, bytes, pixels] : examples) {
        SCOPED_TRACE(format);
        const Size size{static_cast<int>(pixels.size()), 1};
        const std::string words = format.substr(0, format.find('_'));
        EXPECT_EQ(convert(format, "", words, size, bytes), to_bytes(pixels));
        EXPECT_EQ(convert(words, "", format, size, to_bytes(pixels)), bytes);
        EXPECT_EQ(codes_of(format, size, bytes), Codes(pixels.begin(), pixels.end()));
    }
}

TEST_P(Raw, TwelveBitWhiteIsWhiteWhereverItLies) {
    for (const auto& [format, word] : std::vector<std::pair<const char*, Bytes>>{
             {"mono12", {0xFF, 0x0F}},
             {"mono12(shift=4)", {0xF0, 0xFF}},
             {"mono12(endian=big)", {0x0F, 0xFF}},
             {"mono12(shift=2, endian=big)", {0x3F, 0xFC}}}) {
        EXPECT_NEAR(float_at(convert(format, "", "gray32f", {1, 1}, word), 0), 1, 2e-7) << format;
        EXPECT_EQ(convert("gray8", "", format, {1, 1}, {255}), word) << format;
    }
}

TEST_P(Raw, SpareBitsAreIgnored) {
    EXPECT_EQ(convert("mono10(shift=3)", "", "mono10", {1, 1}, {0x0F, 0xE0}), (Bytes{1, 0}));
}

TEST_P(Raw, GainTakesNoEightBitStep) {
    for (const char* format : {"mono12", "rggb12", "rggb12_mipi"}) {
        const Bytes frame = packed(format, {4, 4}, Codes(16, 7));
        const Bytes result = convert(format, "gain(64)", "rgb32f", {4, 4}, frame);
        for (int i = 0; i < 48; ++i) EXPECT_NEAR(float_at(result, i), 448.0 / 4095, 1e-6) << format;
    }
}

TEST_P(Raw, FourBlackLevelsAreInReadingOrder) {
    const std::string levels = "gbrg10(black=[10,20,30,40], white=1000)";
    EXPECT_EQ(recode(levels, "", "gbrg10(white=1000)", {2, 2}, {505, 510, 515, 520}),
              Codes(4, 500));
    EXPECT_EQ(recode("gbrg8", "", levels, {2, 2}, {0, 0, 0, 0}), (Codes{10, 20, 30, 40}));
}

TEST_P(Raw, RepackingLosesNothing) {
    for (const reference::Layout& layout : reference::all_layouts()) {
        if (!layout.is_raw()) continue;
        const std::string words = layout.name.substr(0, layout.name.find('_'));
        const std::string deep = layout.name.substr(0, 4) + "16(endian=big)";
        for (const Size size : {Size{2, 2}, Size{3, 5}, Size{64, 4}, Size{133, 3}}) {
            SCOPED_TRACE(layout.name + " " + to_string(size));
            const Bytes frame = noise(layout.name, size);
            const Codes codes = codes_of(layout.name, size, frame);
            EXPECT_EQ(recode(layout.name, "", words, size, codes), codes);
            EXPECT_EQ(
                convert(deep, "", layout.name, size, convert(layout.name, "", deep, size, frame)),
                frame);
        }
    }
}

TEST_P(Raw, FlatColoursStayFlatAtEverySize) {
    const Bytes color{200, 90, 30};
    for (const std::string pattern : patterns) {
        for (const Size size : {Size{2, 2}, Size{3, 2}, Size{2, 3}, Size{3, 3}, Size{5, 4},
                                Size{4, 7}, Size{9, 9}, Size{2, 70}, Size{131, 2}, Size{70, 37}}) {
            for (const char* depth : {"8", "12_mipi"}) {
                const Bytes raw = flat_mosaic(pattern + depth, size, color);
                for (const char* stage :
                     {"demosaic(bilinear)", "demosaic(malvar)", "demosaic(menon)"}) {
                    EXPECT_EQ(convert(pattern + depth, stage, "rgb8", size, raw),
                              repeated(color, size.width * size.height))
                        << pattern << depth << " " << stage << " " << to_string(size);
                }
            }
        }
    }
}

TEST_P(Raw, MovingAMosaicKeepsItsColours) {
    for (const std::string pattern : patterns) {
        const std::string format = pattern + "10_mipi(black=[60,10,100,30])";
        for (const Size size : {Size{8, 6}, Size{7, 6}, Size{8, 5}, Size{7, 5}}) {
            const Bytes raw = flat_mosaic(format, size, {100, 90, 30});
            for (const std::string move :
                 {"crop([1,0,4,4])", "crop([0,1,5,3])", "crop([3,1,2,2])", "flip(horizontal)",
                  "flip(vertical)", "rotate(90)", "rotate(180)", "rotate(270)",
                  "rotate(90) | crop([1,2,3,4]) | flip"}) {
                for (const std::string& stages : {move + " | white_balance([2,1,0.5]) | demosaic",
                                                  "white_balance([2,1,0.5]) | " + move}) {
                    const Bytes rgb = convert(format, stages, "rgb8", size, raw);
                    EXPECT_EQ(rgb, repeated({200, 90, 15}, static_cast<int>(rgb.size() / 3)))
                        << format << " " << to_string(size) << " " << stages;
                }
            }
        }
    }
}

// Both methods are symmetric, and mirror at the border.
TEST_P(Raw, TurningAMosaicEqualsTurningItsPicture) {
    const Size size{37, 22};
    const Bytes raw = noise("grbg8", size);
    for (const std::string move :
         {"flip(horizontal)", "flip(vertical)", "rotate(90)", "rotate(180)", "rotate(270)"}) {
        for (const char* method : {"demosaic(bilinear)", "demosaic(malvar)"}) {
            const Bytes before = convert("grbg8", move + " | " + method, "rgb32f", size, raw);
            const Bytes after = convert("grbg8", method + (" | " + move), "rgb32f", size, raw);
            for (int i = 0; i < 37 * 22 * 3; ++i)
                ASSERT_NEAR(float_at(before, i), float_at(after, i), 1e-6) << move << " " << method;
        }
    }
}

TEST_P(Raw, FixPixelsMendsOnlyWhatStandsOut) {
    const Size size{9, 8};
    for (const char* format : {"mono8", "bggr8"}) {
        Bytes mended(9 * 8, 100);
        mended[4 * 9 + 2] = 112;  // under the threshold of 12.75 levels
        Bytes frame = mended;
        frame[0] = 114;
        frame[5 * 9 + 6] = 0;
        EXPECT_EQ(convert(format, "fix_pixels", format, size, frame), mended) << format;
    }
}

TEST_P(Raw, GreyWorldLeavesOutClippedSamples) {
    EXPECT_EQ(recode("rggb8", "white_balance(auto)", "rggb8", {4, 2},
                     {50, 100, 255, 255, 100, 200, 255, 254}),
              (Codes{100, 100, 255, 255, 100, 100, 255, 127}));
    EXPECT_EQ(recode("rgb8", "white_balance(auto)", "rgb8", {2, 1}, {50, 100, 200, 10, 255, 10}),
              (Codes{100, 100, 100, 20, 255, 5}));
    EXPECT_EQ(recode("rgb8", "white_balance(auto)", "rgb8", {1, 1}, {0, 100, 50}),
              (Codes{0, 100, 100}));
    EXPECT_EQ(recode("rgb8", "white_balance(auto)", "rgb8", {1, 1}, {70, 0, 50}),
              (Codes{70, 0, 50}));
}

TEST_P(Raw, ClippedHighlightsStayWhite) {
    const Bytes result = convert("rggb12", "white_balance([2,1,1.5]) | gain(0.5)", "rgb32f", {4, 4},
                                 packed("rggb12", {4, 4}, Codes(16, 4095)));
    for (int i = 0; i < 48; ++i) EXPECT_NEAR(float_at(result, i), 0.5, 1e-6);
}

}  // namespace
}  // namespace framepass::test
