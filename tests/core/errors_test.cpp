// Bad input gets an error that names the cause, before any pixel is written.
#include <array>
#include <limits>

#include "core/on_each_target.hpp"
#include "core/refuses.hpp"

namespace framepass::test {
namespace {

constexpr Size size{16, 8};
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

View resized(View view, Size new_size, std::ptrdiff_t stride = 0) {
    view.size = new_size;
    view.planes[0].stride = stride;
    return view;
}

View moved(View view, std::ptrdiff_t bytes) {
    view.planes[0].data = static_cast<const std::uint8_t*>(view.planes[0].data) + bytes;
    return view;
}

/// Two roomy buffers of different contents. No refused call may change either.
class BadCalls : public OnEachTarget {
protected:
    void TearDown() override {
        EXPECT_EQ(source.load(), Bytes(4096, 0x11));
        EXPECT_EQ(result.load(), Bytes(4096, 0xEE));
    }

    static Pipeline pipeline(const char* from, const char* stages, const char* to) {
        return {Format(from), parse_stages(stages), Format(to), GetParam().device};
    }

    static testing::AssertionResult refuses_run(const Pipeline& pipeline, const View& from,
                                                const View& to, const char* cause,
                                                const std::vector<Value>& values = {}) {
        return refuses([&] { pipeline.run(from, to, nullptr, values); }, cause);
    }

    PlacedFrame source{GetParam(), Format("gray8"), {64, 64}, {}, 0x11};
    PlacedFrame result{GetParam(), Format("gray8"), {64, 64}, {}, 0xEE};
    View input = resized(source.view(), size);
    View output = resized(result.view(), size);
    Pipeline gamma = pipeline("rgb8", "gamma(0.5)", "rgb8");
};
FRAMEPASS_ON_EACH_TARGET(BadCalls);

TEST_P(BadCalls, ShortStrides) {
    EXPECT_TRUE(refuses_run(pipeline("yuyv(bt601)", "", "gray8"), resized(input, {640, 2}, 640),
                            resized(output, {640, 2}), "1280"));
    EXPECT_TRUE(refuses_run(gamma, input, resized(output, size, 47), "48"));
    EXPECT_TRUE(refuses_run(gamma, resized(input, size, -47), output, "stride"));
}

TEST_P(BadCalls, StridesThatOverflow) {
    using Limits = std::numeric_limits<std::ptrdiff_t>;
    for (const std::ptrdiff_t stride : {Limits::max(), Limits::min(), Limits::max() / 4})
        EXPECT_TRUE(refuses_run(gamma, resized(input, size, stride), output, "stride"));
}

TEST_P(BadCalls, MissingPointers) {
    EXPECT_TRUE(refuses_run(gamma, View(Planes{}, size), output, "null"));
    EXPECT_TRUE(refuses_run(gamma, input, View(Planes{}, size), "null"));
    View two_of_three = input;
    two_of_three.planes[1] = moved(input, 1024).planes[0];
    EXPECT_TRUE(refuses_run(pipeline("i420(bt601)", "", "rgb8"), two_of_three, output, "plane"));
}

TEST_P(BadCalls, ReadOnlyOutput) {
    EXPECT_TRUE(refuses_run(gamma, input, View(output.planes[0].data, size), "read-only"));
}

TEST_P(BadCalls, Sizes) {
    for (const Size bad : {Size{0, 8}, Size{16, -1}, Size{max_side + 1, 1}, Size{1, INT32_MAX}}) {
        EXPECT_TRUE(
            refuses_run(gamma, resized(input, bad), resized(output, bad), to_string(bad).c_str()));
    }
    EXPECT_TRUE(refuses_run(gamma, input, resized(output, {8, 16}), "16x8"));
    EXPECT_TRUE(refuses_run(pipeline("rgb8", "resize(4x4)", "rgb8"), input, output, "4x4"));
    EXPECT_TRUE(refuses_run(pipeline("rggb8", "", "rgb8"), resized(input, {1, 8}),
                            resized(output, {1, 8}), "2x2"));
}

TEST_P(BadCalls, Overlaps) {
    EXPECT_TRUE(refuses_run(gamma, input, moved(input, 3), "overlap"));
    EXPECT_TRUE(refuses_run(gamma, moved(input, 16 * 8 * 3 - 1), input, "overlap"));
    EXPECT_TRUE(refuses_run(gamma, input, resized(input, size, 64), "overlap"));
    EXPECT_TRUE(refuses_run(gamma, input, resized(moved(input, 7 * 48), size, -48), "overlap"));
    EXPECT_TRUE(refuses_run(pipeline("rgb8", "", "rgba8"), input, input, "overlap"));
    EXPECT_TRUE(refuses_run(pipeline("rggb8", "gamma(2)", "rggb8"), input, input, "overlap"));
    EXPECT_TRUE(refuses_run(
        pipeline("rgb8", "undistort(matrix=[9,0,8,0,9,4,0,0,1], distortion=[0.1])", "rgb8"), input,
        input, "overlap"));
}

TEST_P(BadCalls, OverlapsBetweenItems) {
    const std::array crossed{Item{input, output}, Item{output, input}};
    EXPECT_TRUE(refuses([&] { gamma.run(crossed); }, "overlap"));
    const std::array one_output{Item{input, output}, Item{moved(input, 1024), output}};
    EXPECT_TRUE(refuses([&] { gamma.run(one_output); }, "overlap"));
}

TEST_P(BadCalls, ABadItemStopsTheWholeBatch) {
    const std::array items{Item{input, output}, Item{input, resized(moved(output, 1024), size, 5)}};
    EXPECT_TRUE(refuses([&] { gamma.run(items); }, "item 1"));
}

TEST_P(BadCalls, Limits) {
    const std::vector<Item> items(max_batch + 1, {input, output});
    EXPECT_TRUE(refuses([&] { gamma.run(items); }, "4096"));
    const std::vector<Detection> boxes(max_detections + 1, {0, 0, 4, 4});
    EXPECT_TRUE(refuses_run(pipeline("rgb8", "overlay", "rgb8"), input, output, "65536",
                            {{"overlay", boxes}}));
    EXPECT_TRUE(refuses([&] { gamma.prepare({max_side + 1, 2}); }, "32768"));
    EXPECT_TRUE(refuses([&] { gamma.prepare(size, {.batch = max_batch + 1}); }, "batch"));
    EXPECT_TRUE(refuses([&] { gamma.prepare(size, {.detections = -1}); }, "detections"));
}

TEST_P(BadCalls, Values) {
    for (const double exponent : {0.0, -1.0, not_a_number})
        EXPECT_TRUE(refuses_run(gamma, input, output, "exponent", {{"gamma", exponent}}));
    EXPECT_TRUE(refuses_run(gamma, input, output, "gamma", {{"gamma", true}}));
    EXPECT_TRUE(refuses_run(gamma, input, output, "enhance", {{"enhance", 2.0}}));
    EXPECT_TRUE(refuses_run(gamma, input, output, "gamma.power", {{"gamma.power", 2.0}}));
    EXPECT_TRUE(refuses_run(gamma, input, output, "gamma[1]", {{"gamma[1]", 2.0}}));
}

TEST_P(BadCalls, ColourValues) {
    const Pipeline develop =
        pipeline("rgb8", "white_balance([2,1,2]) | gain(2) | curve([0,0.7,1])", "rgb8");
    using List = std::vector<double>;
    for (const List& gains : {List{1, 1}, List{1, -1, 1}, List{1, 1, not_a_number}})
        EXPECT_TRUE(refuses_run(develop, input, output, "gains", {{"white_balance", gains}}));
    for (const double factor : {-1.0, not_a_number})
        EXPECT_TRUE(refuses_run(develop, input, output, "factor", {{"gain", factor}}));
    for (const List& values : {List{0, 1}, List{0, 0.2, 0.4, 1}, List{0, not_a_number, 1}})
        EXPECT_TRUE(refuses_run(develop, input, output, "curve", {{"curve", values}}));
    EXPECT_TRUE(refuses_run(pipeline("rgb8", "white_balance(auto)", "rgb8"), input, output,
                            "white_balance", {{"white_balance.gains", List{1, 1, 1}}}));
}

TEST_P(BadCalls, Crops) {
    const View small = resized(output, {4, 4});
    EXPECT_TRUE(refuses_run(pipeline("rgb8", "crop([13,0,4,4])", "rgb8"), input, small, "16x8"));
    const Pipeline crop = pipeline("rgb8", "crop([0,0,4,4])", "rgb8");
    for (const std::vector<double>& area :
         std::vector<std::vector<double>>{{0, 5, 4, 4},
                                          {-1, 0, 4, 4},
                                          {0, 0, 4, 2},
                                          {0.5, 0, 4, 4},
                                          {0, 0, 4},
                                          {1e30, 0, 4, 4},
                                          {not_a_number, 0, 4, 4}}) {
        EXPECT_TRUE(refuses_run(crop, input, small, "crop", {{"crop", area}}))
            << testing::PrintToString(area);
    }
    EXPECT_TRUE(refuses(
        [&] {
            pipeline("rggb8", "crop([0,0,1,4]) | demosaic", "rgb8")
                .run(input, resized(output, {1, 4}));
        },
        "2x2"));
    EXPECT_TRUE(refuses_run(pipeline("rgb8", "rotate(90)", "rgb8"), input, output, "8x16"));
}

TEST_P(BadCalls, RawFrames) {
    EXPECT_TRUE(
        refuses_run(pipeline("rggb12_mipi", "", "rgb8"), resized(input, size, 23), output, "24"));
    EXPECT_TRUE(refuses_run(pipeline("mono10_mipi", "", "rgb8"), resized(input, {13, 8}, 17),
                            resized(output, {13, 8}), "20"));
    EXPECT_TRUE(refuses_run(pipeline("mono8", "fix_pixels", "mono8"), resized(input, {1, 8}),
                            resized(output, {1, 8}), "2x2"));
}

TEST_P(BadCalls, InPlaceWhereNeighboursAreRead) {
    for (const char* stage : {"flip(horizontal)", "flip(vertical)", "rotate(180)", "fix_pixels"}) {
        EXPECT_TRUE(refuses_run(pipeline("mono8", stage, "mono8"), input, input, "overlap"))
            << stage;
    }
    EXPECT_TRUE(refuses_run(pipeline("nv12(bt601, chroma=linear)", "gamma(2)", "nv12"), input,
                            input, "overlap"));
    EXPECT_TRUE(refuses_run(pipeline("rggb8", "", "bggr8"), input, input, "overlap"));
}

TEST_P(BadCalls, CamerasThatDoNotFit) {
    const Pipeline sized =
        pipeline("rgb8", "undistort(matrix=[9,0,8,0,9,4,0,0,1], camera_size=32x16)", "rgb8");
    EXPECT_TRUE(refuses_run(sized, input, output, "calibrated_size"));
    const Pipeline unsized =
        pipeline("rgb8", "undistort(matrix=[500,0,320,0,500,240,0,0,1])", "rgb8");
    EXPECT_TRUE(refuses_run(unsized, input, output, "principal point"));
    const Camera empty;
    EXPECT_TRUE(refuses_run(sized, input, output, "matrix", {{"undistort", std::cref(empty)}}));
}

testing::AssertionResult refuses_pipeline(const char* input, const std::string& stages,
                                          const char* output, const char* cause) {
    return refuses([&] { Pipeline(Format(input), parse_stages(stages), Format(output)); }, cause)
           << " (" << stages << ")";
}

TEST(BadPipelines, Parameters) {
    const std::string lens = "undistort(matrix=[9,0,8,0,9,4,0,0,1], ";
    const std::vector<std::pair<std::string, const char*>> cases{
        {"gamma(0)", "exponent"},
        {"gamma(-1)", "exponent"},
        {"warp([1,2,3, 2,4,6, 0,0,1])", "singular"},
        {"gray | fix_pixels", "grey frame"},
        {"gamma(nan)", "exponent"},
        {"gamma(inf)", "exponent"},
        {"enhance(max_gain=0)", "max_gain"},
        {"enhance(max_gain=nan)", "max_gain"},
        {"normalize(0.5, 0)", "std"},
        {"normalize(127.5, 127.5)", "mean"},
        {"normalize([0.5,0.5], 1)", "mean"},
        {"normalize(nan, 1)", "mean"},
        {"resize", "size"},
        {"resize(0x4)", "0x4"},
        {"resize(32769x4)", "32768"},
        {"letterbox(8x8, fill=[1,2])", "fill"},
        {"letterbox(8x8, fill=256)", "fill"},
        {"undistort", "matrix"},
        {"undistort(left.yaml)", "file"},
        {"undistort(matrix=[1,2,3])", "matrix"},
        {"undistort(matrix=[0,0,8,0,9,4,0,0,1])", "matrix"},
        {lens + "distortion=[0,0,0,0])", "model"},
        {lens + "distortion=[nan])", "distortion"},
        {lens + "distortion=[0,0,0,0,0], model=fisheye)", "fisheye"},
        {lens + "distortion=[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0])", "14"},
        {lens + "rectification=[1,0,0])", "rectification"},
        {lens + "projection=[0,0,0,0,0,0,0,0,0])", "projection"},
        {"overlay(boxes.csv)", "file"},
        {"overlay(opacity=1.5)", "opacity"},
        {"overlay(line=-1)", "line"},
        {"overlay(fade=0)", "fade"},
        {"overlay(colors=[[1,2]])", "color"},
        {"overlay(colors=[[1,2,300]])", "color"},
        {"demosaic", "Bayer"},
        {"fix_pixels", "fix_pixels"},
        {"gray | fix_pixels(-0.1)", "threshold"},
        {"gray | fix_pixels(nan)", "threshold"},
        {"white_balance([1,2])", "gains"},
        {"white_balance([1,-1,1])", "at least 0"},
        {"white_balance([1,inf,1])", "finite"},
        {"gain(-1)", "at least 0"},
        {"gain(inf)", "finite"},
        {"color_matrix([1,0,0])", "9"},
        {"color_matrix([1,0,0,0,nan,0,0,0,1])", "matrix"},
        {"curve([0.5])", "values"},
        {"curve([0,nan])", "values"},
        {"channels(rrb)", "rrb"},
        {"crop", "area"},
        {"crop([0,0,4])", "area"},
        {"crop([-1,0,4,4])", "area"},
        {"crop([0,0,0,4])", "0x4"},
        {"crop([2147483647,0,4,4])", "area"},
        {"flip(diagonal)", "vertical"},
        {"rotate(45)", "270"},
    };
    for (const auto& [stages, cause] : cases)
        EXPECT_TRUE(refuses_pipeline("rgb8", stages, "rgb32f", cause));
}

TEST(BadPipelines, StructsAreCheckedLikeText) {
    const auto build = [](const std::vector<Stage>& stages) {
        return [=] { Pipeline(Format("rgb8"), stages, Format("rgb32f")); };
    };
    EXPECT_TRUE(refuses(build({Gamma{not_a_number}}), "exponent"));
    EXPECT_TRUE(refuses(build({Resize{}}), "size"));
    EXPECT_TRUE(refuses(build({Letterbox{{8, -8}}}), "size"));
    EXPECT_TRUE(refuses(build({Normalize{{}, {}}}), "mean"));
    EXPECT_TRUE(refuses(build({Overlay{std::vector<Detection>(max_detections + 1)}}), "65536"));
    EXPECT_TRUE(refuses(build(std::vector<Stage>(max_stages + 1, Gamma{2})), "64"));
}

TEST(BadPipelines, Formats) {
    EXPECT_TRUE(refuses_pipeline("nv12", "", "rgb8", "bt709"));
    EXPECT_TRUE(refuses_pipeline("rgb8", "", "uyvy", "bt601"));
    EXPECT_TRUE(refuses_pipeline("chw_f32", "", "rgb8", "chw_f32"));
    EXPECT_TRUE(refuses_pipeline("rgb8", "normalize(0.5, 0.5)", "rgb8", "normal"));
    EXPECT_TRUE(refuses_pipeline("rgb8", "recipe(homography)", "chw_u8", "chw_u8"));
    EXPECT_TRUE(refuses_pipeline("rgb8", "normalize(0.5, 0.5)", "chw_i8", "scale"));
    EXPECT_TRUE(refuses_pipeline("hwc_bf16", "", "rgb8", "hwc_bf16"));
    EXPECT_TRUE(refuses_pipeline("p010", "", "rgb8", "bt709"));
    EXPECT_TRUE(refuses_pipeline("rggb8", "demosaic | fix_pixels", "rgb8", "fix_pixels"));
    EXPECT_TRUE(refuses_pipeline("rggb8", "gamma(2) | demosaic", "rgb8", "demosaic"));
}

void run_on(const Device& device) {
    Image frame(Format("gray8"), size);
    Pipeline(frame.format(), {Gamma{2}}, frame.format(), device).run(frame.view(), frame.view());
}

TEST(BadDevices, AreRefused) {
    EXPECT_TRUE(refuses([] { run_on(Device::cpu(max_threads + 1)); }, "threads"));
    EXPECT_TRUE(refuses([] { run_on(Device::cpu(-1)); }, "threads"));
    EXPECT_TRUE(refuses([] { run_on(Device::cuda(999)); }, "CUDA", ErrorKind::device));
#ifdef __x86_64__
    EXPECT_TRUE(
        refuses([] { run_on(Device::cpu(1, InstructionSet::neon)); }, "neon", ErrorKind::device));
#endif
}

TEST(BadDevices, WithNoGpuCudaIsAnErrorAndAutomaticWorks) {
    if (has_gpu()) GTEST_SKIP() << "there is a GPU; run again with CUDA_VISIBLE_DEVICES empty";
    EXPECT_TRUE(refuses([] { run_on(Device::cuda()); }, "CUDA", ErrorKind::device));
    EXPECT_NO_THROW(run_on(Device::automatic()));
}

}  // namespace
}  // namespace framepass::test
