// YUV layouts, the colour stages, exact moves and small tensor types, on every device.
#include "core/on_each_target.hpp"
#include "core/small_frames.hpp"
#include "reference/codes.hpp"

namespace framepass::test {
namespace {

class Color : public OnEachTarget {
protected:
    static void expect_floats(const char* stages, const std::vector<float>& samples,
                              const std::vector<double>& expected) {
        const Size size{static_cast<int>(samples.size()), 1};
        const Bytes result = convert("gray32f", stages, "gray32f", size, to_bytes(samples));
        for (int i = 0; i < size.width; ++i) {
            EXPECT_NEAR(float_at(result, i), expected.at(i), 2e-4)
                << stages << " of " << samples[i];
        }
    }
};
FRAMEPASS_ON_EACH_TARGET(Color);

TEST_P(Color, RepackingYuvLosesNothingAtAnySize) {
    const std::vector<std::pair<std::string, std::string>> pairs{
        {"i420", "nv12"}, {"nv21", "yv12"}, {"nv12", "p010"}, {"i422", "uyvy"},
        {"nv16", "yuyv"}, {"i422", "yvyu"}, {"i420", "i444"}, {"p010", "p010"}};
    for (const auto& [first, second] : pairs) {
        for (const Size size : {Size{1, 1}, Size{2, 2}, Size{5, 3}, Size{64, 8}, Size{67, 10}}) {
            const Bytes frame = noise(first, size);
            EXPECT_EQ(convert(second, "", first, size, convert(first, "", second, size, frame)),
                      frame)
                << first << " through " << second << " " << to_string(size);
        }
    }
}

TEST_P(Color, RepackingYuvDoesNotFilterChroma) {
    const Size size{21, 7};
    const Bytes frame = noise("nv12", size);
    EXPECT_EQ(convert("nv12(chroma=linear)", "", "i420", size, frame),
              convert("nv12", "", "i420", size, frame));
}

TEST_P(Color, ACropOnTheChromaGridLosesNothing) {
    const Size size{40, 12};
    for (const char* format :
         {"nv12", "i420(bt709, full)", "uyvy", "p010", "nv12(bt601, chroma=linear)"}) {
        const reference::Layout layout = reference::layout_of(Format(format));
        const Bytes frame = noise(format, size);
        const auto whole = codes_of(format, size, frame);
        const Size kept{18, 5};
        const auto part =
            codes_of(format, kept, convert(format, "crop([6,2,18,5])", format, size, frame));
        std::vector<double> expected(part.size());
        const auto planes = reference::planes_of(layout, size);
        reference::for_each_sample(layout, kept, [&](std::size_t index, int c, const auto& block) {
            const reference::Component& component = layout.components[c];
            expected[index] = whole[reference::sample_index(
                planes, component, (block.x + 6) / component.block.width,
                (block.y + 2) / component.block.height)];
        });
        EXPECT_EQ(part, expected) << format;
    }
}

TEST_P(Color, LinearChromaFollowsItsSiting) {
    const auto blue_difference = [](const char* format, Size size) {
        const Bytes full = convert(format, "", "i444", size, {9, 9, 9, 9, 100, 180, 128, 128});
        return Bytes(full.begin() + 4, full.begin() + 8);
    };
    EXPECT_EQ(blue_difference("i422", {4, 1}), (Bytes{100, 100, 180, 180}));
    EXPECT_EQ(blue_difference("i422(chroma=linear)", {4, 1}), (Bytes{100, 140, 180, 180}));
    EXPECT_EQ(blue_difference("i422(chroma=linear, siting=center)", {4, 1}),
              (Bytes{100, 120, 160, 180}));
    EXPECT_EQ(blue_difference("i420(chroma=linear)", {1, 4}), (Bytes{100, 120, 160, 180}));
}

TEST_P(Color, P010HoldsItsValueInTheTopTenBits) {
    const auto words = [](int spare) {
        std::vector<std::uint16_t> frame;
        for (const int code : {64, 940, 512, 512})
            frame.push_back(static_cast<std::uint16_t>(code * 64 + spare));
        return to_bytes(frame);
    };
    EXPECT_EQ(convert("gray8", "", "p010(bt2020)", {2, 1}, {0, 255}), words(0));
    EXPECT_EQ(convert("p010(bt2020)", "", "rgb16", {2, 1}, words(63)),
              to_bytes<std::uint16_t>({0, 0, 0, 65535, 65535, 65535}));
    EXPECT_EQ(codes_of("p010", {1, 1}, convert("gray8", "", "p010(bt709, full)", {1, 1}, {255})),
              (std::vector<double>{1023, 512, 512}));
}

TEST_P(Color, SrgbIsLinearNearBlackAndUnclamped) {
    expect_floats("srgb", {-0.01F, 0, 0.002F, 0.18F, 0.5F, 1, 2},
                  {-0.1292, 0, 0.02584, 0.46136, 0.73536, 1, 1.35326});
}

TEST_P(Color, ACurveIsLevelBeyondItsEnds) {
    expect_floats("curve([0.1,0.9,0.5])", {-1, 0, 0.25F, 0.5F, 0.75F, 1, 3},
                  {0.1, 0.1, 0.5, 0.9, 0.7, 0.5, 0.5});
}

TEST_P(Color, WhiteBalanceClampsAndGainDoesNot) {
    expect_floats("gain(4)", {-0.5F, 0.5F}, {-2, 2});
    expect_floats("white_balance([4,4,4])", {0.125F, 0.5F}, {0.5, 1});
}

TEST_P(Color, AMatrixsFirstRowGivesRed) {
    EXPECT_EQ(
        convert("rgba8", "color_matrix([0,1,1, 2,0,0, -1,0,0])", "rgba8", {1, 1}, {10, 20, 30, 40}),
        (Bytes{50, 20, 0, 40}));
}

TEST_P(Color, ChannelsNamesTheOutputsOrder) {
    EXPECT_EQ(convert("rgb8", "channels(bgr)", "chw_u8", {1, 1}, {1, 2, 3}), (Bytes{3, 2, 1}));
    EXPECT_EQ(convert("rgb8", "channels(gbr)", "chw_u8", {1, 1}, {1, 2, 3}), (Bytes{2, 3, 1}));
}

TEST_P(Color, MovesAreExactAndTurnClockwise) {
    const auto moved = [](const char* stages) {
        return convert("gray8", stages, "gray8", {3, 2}, {1, 2, 3, 4, 5, 6});
    };
    EXPECT_EQ(moved("rotate(90)"), (Bytes{4, 1, 5, 2, 6, 3}));
    EXPECT_EQ(moved("rotate(180)"), (Bytes{6, 5, 4, 3, 2, 1}));
    EXPECT_EQ(moved("rotate(270)"), (Bytes{3, 6, 2, 5, 1, 4}));
    EXPECT_EQ(moved("flip(horizontal)"), (Bytes{3, 2, 1, 6, 5, 4}));
    EXPECT_EQ(moved("flip(vertical)"), (Bytes{4, 5, 6, 1, 2, 3}));
    EXPECT_EQ(moved("crop([1,1,2,1])"), (Bytes{5, 6}));
    const Bytes frame = noise("rgba32f", {37, 19});
    EXPECT_EQ(
        convert("rgba32f", "rotate(90) | flip | rotate(90) | flip", "rgba32f", {37, 19}, frame),
        frame);
}

TEST_P(Color, Int8ScalesShiftsAndSaturates) {
    const Bytes row = to_bytes<float>({-100, -1, 0, 0.3F, 1, 100});
    EXPECT_EQ(convert("gray32f", "", "chw_i8", {6, 1}, row),
              to_bytes<std::int8_t>({-128, -127, 0, 38, 127, 127}));
    EXPECT_EQ(convert("gray32f", "", "hwc_i8(scale=0.25, zero_point=-10)", {6, 1}, row),
              to_bytes<std::int8_t>({-128, -14, -10, -9, -6, 127}));
}

TEST_P(Color, Bfloat16RoundsTiesToEven) {
    const Bytes row = to_bytes<std::uint32_t>({0x3F808000, 0x3F818000, 0x3F808001, 0xBF807FFF});
    EXPECT_EQ(convert("gray32f", "", "chw_bf16", {4, 1}, row),
              to_bytes<std::uint16_t>({0x3F80, 0x3F82, 0x3F81, 0xBF80}));
}

}  // namespace
}  // namespace framepass::test
