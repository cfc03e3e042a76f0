// Every back end gives the same bytes, and those lie within tolerance of the reference.
//
// FRAMEPASS_TEST_CASES is the number of random cases, shared among the families, and
// FRAMEPASS_TEST_SEED the first seed of each. A failure prints the two that repeat it.
#include <gtest/gtest.h>

#include <set>

#include "reference/reference.hpp"
#include "support/draw.hpp"
#include "support/families.hpp"
#include "support/seeds.hpp"

namespace framepass::test {

// NOLINTNEXTLINE(misc-use-internal-linkage): GoogleTest finds it by its argument's namespace
void PrintTo(const Family& family, std::ostream* stream) { *stream << family.name; }

namespace {

constexpr std::uint64_t usual_cases = 2000;
constexpr int most_failures = 5;

TEST(Targets, IncludeAGpu) {
    for (const DeviceInfo& info : available_devices())
        std::cout << "  " << to_string(info.device) << ": " << info.description << "\n";
    ASSERT_FALSE(all_targets().empty());
    if (!has_gpu()) GTEST_SKIP() << "no GPU: the CUDA back end is not tested";
}

TEST(Reference, KnowsEveryFormat) {
    std::set<std::string> theirs;
    std::set<std::string> ours;
    for (const FormatInfo& info : format_catalog()) theirs.insert(info.name);
    for (const reference::Layout& layout : reference::all_layouts()) ours.emplace(layout.name);
    EXPECT_EQ(theirs, ours);
}

class RandomCases : public testing::TestWithParam<Family> {};

TEST_P(RandomCases, Conform) {
    const std::uint64_t count = (case_count(usual_cases) * GetParam().share + 99) / 100;
    Harness harness;
    int failures = 0;
    for (std::uint64_t i = 0; i < count && failures < most_failures; ++i) {
        const std::uint64_t seed = first_seed() + i;
        Random random(seed);
        const Scenario scenario = GetParam().draw(random);
        const std::string fault = harness.check(scenario);
        if (fault.empty()) continue;
        ++failures;
        ADD_FAILURE() << fault << "\n"
                      << scenario << "\nFRAMEPASS_TEST_SEED=" << seed
                      << " FRAMEPASS_TEST_CASES=1 with --gtest_filter='*/" << GetParam().name
                      << "'";
    }
    EXPECT_EQ(harness.check_bias(), "");
}

INSTANTIATE_TEST_SUITE_P(Each, RandomCases,
                         testing::ValuesIn(all_families().begin(), all_families().end()),
                         testing::PrintToStringParamName());

/// Frames too large for the reference are compared between back ends only.
void expect_agreement(const char* input, const std::vector<Stage>& stages, const char* output,
                      Size size, int count = 1, bool in_place = false) {
    Scenario scenario = plain_scenario(Format(input), stages, Format(output), size, count);
    scenario.judged = false;
    scenario.variation = first_seed() + size.width + stages.size();
    for (ScenarioItem& item : scenario.items) item.in_place = in_place;
    EXPECT_EQ(Harness().check(scenario), "") << scenario;
}

TEST(FullSize, Conversion) {
    expect_agreement("uyvy(bt709)", {}, "bgr8", {1920, 1080});
    expect_agreement("nv12(bt709)", {}, "rgb8", {1920, 1080});
    expect_agreement("nv12(bt601)", {}, "bgr8", {1366, 768});
}

TEST(FullSize, Gamma) {
    expect_agreement("rgb8", {Gamma{0.6}}, "rgb8", {1920, 1080});
    expect_agreement("rgb8", {Gamma{2.2}}, "rgb8", {1366, 768}, 2, true);
}

TEST(FullSize, LowLightBayer) {
    const Size size{2448, 2048};
    const Undistort lens{{.matrix = {1800, 0, 1230, 0, 1795, 1015, 0, 0, 1},
                          .distortion = {-0.25, 0.09, 0.001, -0.002, -0.01},
                          .size = size}};
    const Demosaic bilinear{DemosaicMethod::bilinear};
    expect_agreement("rggb8", {bilinear}, "rgb8", size);
    expect_agreement("rggb8", {bilinear, Enhance{}, lens}, "rgb8", size);
    expect_agreement("gbrg8", {Enhance{}}, "bgr8", {1366, 768});
}

TEST(FullSize, PackedRaw) {
    const std::vector<Stage> develop = parse_stages(
        "white_balance([1.9,1,1.6]) | color_matrix([1.6,-0.4,-0.2,-0.3,1.5,-0.2,0,-0.5,1.5]) | "
        "srgb");
    expect_agreement("rggb12_mipi(black=256)", develop, "rgb8", {1920, 1080});
    expect_agreement("rggb12_mipi(black=256)", develop, "nv12(bt709)", {1366, 768});
    expect_agreement(
        "gbrg10", parse_stages("fix_pixels | white_balance(auto) | rotate(90) | demosaic(menon)"),
        "rgb16", {1366, 768});
}

TEST(FullSize, NetworkInput) {
    expect_agreement("nv12(bt709)", {Letterbox{{640, 640}}}, "chw_f32", {1920, 1080}, 2);
    expect_agreement("uyvy(bt601)", {Recipe{}}, "chw_f16", {1366, 768});
    expect_agreement("rgb8", {Resize{{224, 224}}}, "hwc_f16", {1920, 1080});
    expect_agreement("rgba32f(white=255)", {Recipe{RecipeName::homography}}, "chw_f32", {1280, 720},
                     2);
}

TEST(FullSize, BatchOf128) {
    expect_agreement("rgba32f(white=255)", {Recipe{RecipeName::homography}}, "chw_f32", {96, 54},
                     128);
    expect_agreement("bggr8", {Enhance{}, Letterbox{{64, 64}}}, "chw_f16", {160, 90}, 128);
}

TEST(FullSize, ThousandBoxes) {
    const Size size{1920, 1080};
    Random random(first_seed());
    const Overlay overlay{draw_detections(random, size, 1000)};
    expect_agreement("rgb8", {overlay}, "rgb8", size, 1, true);
    expect_agreement("nv12(bt709)", {overlay}, "rgba8", size);
}

TEST(FullSize, LongestSides) {
    for (const Size size : {Size{max_side, 3}, Size{3, max_side}}) {
        const std::vector<Stage> stages{
            Resize{{size.width - 1, size.height - 1}, Filter::nearest_exact}};
        const Scenario scenario =
            plain_scenario(Format("rggb8"), stages, Format("nv12(bt709)"), size);
        EXPECT_EQ(Harness().check(scenario), "") << scenario;
    }
}

/// The first target twice, so that two can differ on any machine.
Harness sabotaged(const Harness::Sabotage& sabotage) {
    return Harness({all_targets().front(), all_targets().front()}, sabotage);
}

Scenario small_scenario(const char* stages, const char* output, const char* input = "rgb8") {
    return plain_scenario(Format(input), parse_stages(stages), Format(output), {64, 32});
}

void expect_fault(const std::string& fault, const char* words) {
    EXPECT_NE(fault.find(words), std::string::npos) << "the fault is '" << fault << "'";
}

TEST(HarnessRejects, OneBitFromOneBackEnd) {
    Harness harness = sabotaged([](std::size_t target, Bytes& output) {
        if (target == 1) output[100] ^= 1U;
    });
    expect_fault(harness.check(small_scenario("gamma(0.7)", "rgb32f")), "byte 100 is");
}

TEST(HarnessRejects, ThreeLevelsFromEveryBackEnd) {
    Harness harness = sabotaged([](std::size_t, Bytes& output) { output[100] += 3; });
    expect_fault(harness.check(small_scenario("gamma(0.7)", "rgb8")), "sample 100 holds");
}

TEST(HarnessRejects, ABiasWithinOneLevel) {
    Scenario scenario = small_scenario("", "bgr8");
    const auto darken = [](std::size_t, Bytes& output) {
        for (std::size_t i = 0; i < output.size(); i += 4)
            if (output[i] > 0) --output[i];
    };
    expect_fault(sabotaged(darken).check(scenario), "a bias of -0.2");

    scenario = small_scenario("resize(64x32, nearest)", "bgr8");
    Harness harness = sabotaged(darken);
    for (int i = 0; i < 8; ++i) ASSERT_EQ(harness.check(scenario), "");
    expect_fault(harness.check_bias(), "a mean bias of -0.2");
}

TEST(HarnessRejects, ASpareBitOrTwoStepsOfADeepFormat) {
    const Scenario scenario = small_scenario("", "mono10");
    expect_fault(
        sabotaged([](std::size_t, Bytes& output) { output[101] |= 0x80U; }).check(scenario),
        "spare bit");
    expect_fault(sabotaged([](std::size_t, Bytes& output) { output[100] ^= 2U; }).check(scenario),
                 "sample 50 holds");
}

TEST(HarnessRejects, AByteWrittenIntoPadding) {
    const Size size{4, 2};
    const PlacedFrame input(all_targets().front(), Format("gray8"), {5, 2});
    const PlacedFrame output(all_targets().front(), Format("gray8"), size,
                             {.planes = {{{.padding = 4}}}}, 0);
    View wider = output.view();
    wider.size.width = 5;
    Pipeline(Format("gray8"), {}, Format("gray8")).run(input.view(), wider);
    EXPECT_THROW(static_cast<void>(output.load()), std::runtime_error);
}

TEST(HarnessRejects, TheResultOfANearbyPipeline) {
    const std::string lens = "undistort(camera_size=64x32, distortion=[-0.1], matrix=[50,0,";
    const std::vector<std::pair<std::string, std::string>> pairs{
        {"gamma(0.7)", "gamma(0.702)"},
        {"enhance", "enhance(max_gain=1.01)"},
        {"normalize(0.5, 0.5)", "normalize(0.5005, 0.5)"},
        {"white_balance(auto)", "white_balance([1,1,1])"},
        {"fix_pixels(0.05)", "fix_pixels(0.07)"},
        {"srgb", "gamma(0.4545)"},
        {"curve([0,0.7,1])", "curve([0,0.701,1])"},
        {"channels(gbr)", "channels(brg)"},
        {"rotate(90)", "rotate(270)"},
        {"resize(40x20)", "resize(40x20, antialias=false)"},
        {"resize(40x20, nearest)", "resize(40x20, nearest_exact)"},
        {"letterbox(48x48)", "letterbox(48x48, fill=114.2)"},
        {"gamma(2) | resize(40x20)", "resize(40x20) | gamma(2)"},
        {lens + "31.5, 0,50,15.5, 0,0,1])", lens + "32, 0,50,15.5, 0,0,1])"},
        {"overlay(detections=[[4.5,4,30,20]], colors=[[9,9,9]])",
         "overlay(detections=[[4.51,4,30,20]], colors=[[9,9,9]])"},
    };
    for (const auto& [meant, nearby] : pairs) {
        const char* input = meant.starts_with("fix_pixels") ? "gray8" : "rgb8";
        const Scenario scenario = small_scenario(meant.c_str(), "rgb32f", input);
        EXPECT_EQ(Harness().check(scenario), "") << meant;
        Harness harness = sabotaged([&, other = nearby](std::size_t, Bytes& output) {
            output =
                run(small_scenario(other.c_str(), "rgb32f", input), all_targets().front()).front();
        });
        SCOPED_TRACE(nearby);
        expect_fault(harness.check(scenario), "out of tolerance");
    }
}

}  // namespace
}  // namespace framepass::test
