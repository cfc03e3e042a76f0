// Demosaicing on the Kodak pictures, and raw frames from real cameras.
#include <algorithm>
#include <array>
#include <cstring>

#include "real_files.hpp"

namespace framepass::test {
namespace {

std::string without_border(const Image& rgb, std::size_t border) {
    const std::size_t width = rgb.size().width;
    std::string inner;
    for (std::size_t y = border; y < rgb.size().height - border; ++y) {
        inner += as_string(rgb.bytes().subspan((y * width + border) * 3, (width - 2 * border) * 3));
    }
    return inner;
}

TEST_F(RealFiles, KodakDemosaicsAsInOtherImplementations) {
    std::array<double, 3> mean{};
    for (int number = 1; number <= 24; ++number) {
        const std::string name = (number < 10 ? "kodim0" : "kodim") + std::to_string(number);
        const Image truth = io::read_image(data / "kodak" / (name + ".png"), Format("rgb8"));
        const Image mosaic = convert(truth, {}, "rggb8");
        for (const DemosaicMethod method :
             {DemosaicMethod::bilinear, DemosaicMethod::malvar, DemosaicMethod::menon}) {
            const Image result = convert(mosaic, {Demosaic{method}}, "rgb8");
            mean.at(static_cast<int>(method)) +=
                psnr(without_border(truth, 10), without_border(result, 10)) / 24;
        }
    }
    EXPECT_NEAR(shown("bilinear, dB", mean[0]), 30.24, 0.04);
    EXPECT_NEAR(shown("malvar, dB", mean[1]), 35.78, 0.08);
    EXPECT_GE(shown("menon, dB", mean[2]), 39);
}

struct Color {
    double r = 0;
    double g = 0;
    double b = 0;

    [[nodiscard]] double spread() const { return std::max({r, g, b}) - std::min({r, g, b}); }
};

/// The mean of the 12 by 12 pixels around a point.
Color patch(const Image& rgb, int x, int y) {
    const Image square = convert(rgb, {Crop{{x - 6, y - 6, 12, 12}}}, "rgb8");
    std::array<double, 3> mean{};
    for (std::size_t i = 0; i < square.bytes().size(); ++i) {
        mean.at(i % 3) += std::to_integer<int>(square.bytes()[i]) / 144.0;
    }
    return {mean[0], mean[1], mean[2]};
}

Image develop(const std::filesystem::path& path, const Format& format, Size size,
              const std::string& stages) {
    return convert(io::read_image(path, format, {.format = format, .size = size}),
                   parse_stages(stages), "rgb8");
}

TEST_F(RealFiles, TheParksChartHasNeutralGreysAndItsPrimaries) {
    for (const std::string method : {"bilinear", "malvar", "menon"}) {
        SCOPED_TRACE(method);
        const Image park = develop(
            data / "raw/infiniteisp_outdoor1_2592x1536_grbg_8.raw", Format("grbg8(black=12.5)"),
            {2592, 1536}, "white_balance([1.769, 1, 1.641]) | demosaic(" + method + ") | srgb");
        double lighter = 255;
        for (int column = 0; column < 6; ++column) {
            const Color gray = patch(park, 1644 + 34 * column, 776 + column);
            // The chart lies in shade, so it is a little blue. Unbalanced, it is far greener.
            EXPECT_LT(gray.spread(), 0.15 * gray.g) << column;
            EXPECT_LT(gray.g, lighter - 10) << column;
            lighter = gray.g;
        }
        const Color blue = patch(park, 1644, 744);
        const Color green = patch(park, 1678, 745);
        const Color red = patch(park, 1713, 746);
        EXPECT_GT(blue.b, std::max(blue.r, blue.g) + 20);
        EXPECT_GT(green.g, std::max(green.r, green.b) + 20);
        EXPECT_GT(red.r, std::max(red.g, red.b) + 20);
    }
}

TEST_F(RealFiles, TheRoseIsRedOnGreenLeavesAndBlack) {
    const Image rose =
        develop(data / "raw/rose_768x512_rggb_14in16.raw", Format("rggb14(black=600, white=15520)"),
                {768, 512}, "white_balance([1.949, 1, 1.344]) | srgb");
    const Color petal = patch(rose, 190, 190);
    const Color leaf = patch(rose, 300, 110);
    const Color shadow = patch(rose, 730, 340);
    EXPECT_GT(petal.r, 2 * std::max(petal.g, petal.b));
    EXPECT_GT(leaf.g, std::max(leaf.r - 5, leaf.b + 15));
    EXPECT_LT(std::max({shadow.r, shadow.g, shadow.b}), 30);  // over 50 without the black level
}

TEST_F(RealFiles, TheMipiFrameHasItsKnownLevelsAndBalancesToGrey) {
    const auto path = data / "raw/arducam_1920x1080_raw10packed.raw";
    const Size size{1920, 1080};
    const Image words = io::read_image(path, Format("bggr10"),
                                       {.format = Format("pBAA"), .size = size, .stride = 2400});
    std::vector<std::uint16_t> codes(words.bytes().size() / 2);
    std::memcpy(codes.data(), words.bytes().data(), words.bytes().size());
    EXPECT_EQ(std::ranges::min(codes), 48);
    EXPECT_EQ(std::ranges::max(codes), 695);

    const auto panel = [&](const char* stages) {
        return patch(develop(path, Format("bggr10_mipi(black=48)"), size, stages), 800, 560);
    };
    EXPECT_GT(shown("cast as shot, levels", panel("srgb").spread()), 10);
    EXPECT_LT(shown("cast when balanced, levels", panel("white_balance(auto) | srgb").spread()), 5);
}

}  // namespace
}  // namespace framepass::test
