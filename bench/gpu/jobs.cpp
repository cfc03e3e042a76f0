// The table of jobs.
#include <algorithm>
#include <random>

#include "job.hpp"
#include "peers.hpp"

namespace framepass::bench {
namespace {

constexpr Size uhd{3840, 2160};
constexpr Size full_hd{1920, 1080};
constexpr Size five_megapixels{2448, 2048};

Job uyvy(const std::string& name, Size size, Targets targets = {}) {
    return {name, "uyvy(bt601)", {}, "bgr8", size, uyvy_peers, targets};
}

Job host(const std::string& name, Memory memory, Targets targets) {
    Job job = uyvy(name, full_hd, targets);
    job.make_peers = host_peers;
    job.memory = memory;
    return job;
}

Job bayer(const std::string& name, const std::vector<Stage>& stages,
          std::vector<Peer> (*make_peers)(const Workload&), Targets targets = {}) {
    Job job{name, "rggb8", stages, "rgb8", five_megapixels, make_peers, targets};
    if (stages.size() > 1) job.exposure = 0.2;
    return job;
}

Job raw(const std::string& name, const std::string& output) {
    const std::vector<Stage> stages{
        WhiteBalance{std::vector{1.9, 1.0, 1.6}}, Demosaic{DemosaicMethod::malvar},
        ColorMatrix{{1.6, -0.4, -0.2, -0.3, 1.5, -0.2, -0.1, -0.5, 1.6}}, Srgb{}};
    Job job{name, "rggb12_mipi(black=256)", stages, output, uhd, raw_peers, {.must = 3}};
    job.exposure = 0.5;  // so that white balance clips little
    return job;
}

/// `rows` counts the luma and chroma rows that get any weight.
Job letterbox(const std::string& name, Size size, std::size_t rows, Targets targets = {}) {
    Job job{name,      "nv12(bt709)", {Letterbox{.size = {640, 640}}},
            "chw_f32", size,          letterbox_peers,
            targets};
    job.batch = 8;
    job.bytes_read = rows * size.width;
    return job;
}

Job pairs(const std::string& name, int count, Targets targets) {
    Job job{name,      "rgba32f(white=255)", {Recipe{RecipeName::homography}},
            "chw_f32", {1280, 720},          pair_peers,
            targets};
    job.batch = 2 * count;
    job.bytes_read = 128 * 128 * 32;  // memory is read in sectors of 32 bytes
    return job;
}

Job overlay(const std::string& name, int boxes, Targets targets = {}) {
    const Overlay stage{.line = 0,
                        .colors = {{230, 25, 75}, {60, 180, 75}, {0, 130, 200}, {255, 225, 25}}};
    Job job{name, "rgb8", {stage}, "rgb8", full_hd, overlay_peers, targets};
    job.in_place = true;
    std::mt19937 random(boxes);
    const auto up_to = [&](int most) { return static_cast<int>(random() % (most + 1)); };
    std::vector<char> painted(pixels(full_hd));
    for (int index = 0; index < boxes; ++index) {
        const int width = 32 + up_to(168);
        const int height = 32 + up_to(168);
        const int left = up_to(full_hd.width - width);
        const int top = up_to(full_hd.height - height);
        job.detections.push_back({static_cast<float>(left), static_cast<float>(top),
                                  static_cast<float>(left + width),
                                  static_cast<float>(top + height), index});
        for (int y = top; y < top + height; ++y) {
            std::fill_n(&painted[y * full_hd.width + left], width, 1);
        }
    }
    job.bytes_read = std::ranges::count(painted, 1) * 3;
    return job;
}

}  // namespace

std::vector<Job> all_jobs() {
    const Demosaic bilinear{DemosaicMethod::bilinear};
    // A 70-degree lens with barrel distortion.
    const Undistort lens{.camera = {.matrix = {1750, 0, 1230.5, 0, 1748, 1019.2, 0, 0, 1},
                                    .distortion = {-0.21, 0.09, 0.0007, -0.0004, -0.018},
                                    .size = five_megapixels}};
    const Gamma gamma{1 / 2.2};
    return {
        uyvy("uyvy", uhd, {.must = 1.8, .goal_is_floor = true}),
        {"gamma", "rgb8", {gamma}, "rgb8", uhd, gamma_peers, {.must = 2.3, .goal_is_floor = true}},
        bayer("demosaic", {bilinear}, demosaic_peers, {1.5, 2.1}),
        bayer("enhance", {bilinear, Enhance{}}, enhance_peers, {4.5, 9}),
        bayer("rectify", {bilinear, Enhance{}, lens}, rectify_peers, {3.3, 7}),
        letterbox("letterbox", full_hd, 360 + 360, {7, 13}),
        pairs("pair", 1, {0.6, 1}),
        pairs("pairs-64", 64, {5, 10}),
        overlay("overlay", 100, {25, 60}),
        host("host-pinned", Memory::pinned, {4, 8}),
        host("host-pageable", Memory::pageable, {2, 4}),
        raw("raw", "rgb8"),
        raw("raw-nv12", "nv12(bt709)"),
        bayer("menon", {Demosaic{DemosaicMethod::menon}}, demosaic_peers, {.must = std::nullopt}),

        // Variants, which must only be no slower than their peers.
        letterbox("letterbox-1600x900", {1600, 900}, 720 + 450),
        {"nv12", "nv12(bt709)", {}, "rgb8", uhd, nv12_peers},
        bayer("malvar", {Demosaic{DemosaicMethod::malvar}}, demosaic_peers),
        uyvy("uyvy-1366x768", {1366, 768}),
        uyvy("uyvy-1280x820", {1280, 820}),  // as many pixels, in aligned rows
        overlay("overlay-1000", 1000),
        {"gamma-f16", "rgb8", {gamma}, "chw_f16", full_hd, gamma_tensor_peers},
    };
}

}  // namespace framepass::bench
