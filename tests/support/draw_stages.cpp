// Stages and their parameters.
#include <algorithm>
#include <cmath>
#include <limits>

#include "reference/lens.hpp"
#include "reference/reference.hpp"
#include "support/draw.hpp"

namespace framepass::test {
namespace {

std::vector<double> draw_list(Random& random, int count, double low, double high) {
    std::vector<double> list(count);
    for (double& number : list) number = random.real(low, high);
    return list;
}

std::vector<double> draw_color(Random& random, int count) {
    std::vector<double> color = draw_list(random, count, 0, 255);
    if (random.chance(0.8))
        for (double& level : color) level = std::round(level);
    return color;
}

std::vector<double> draw_fill(Random& random) {
    if (random.chance(0.3)) return {random.pick({0.0, 114.0, 255.0})};
    if (random.chance(0.1)) return {90, 90, 90};
    return draw_color(random, random.pick({1, 3}));
}

double draw_exponent(Random& random) {
    return random.chance(0.3) ? random.pick({0.5, 1.0, 2.0, 2.2, 1 / 2.2}) : random.real(0.2, 3);
}

Enhance draw_enhance(Random& random) {
    return {random.chance(0.5) ? 32 : random.real(1, 64), random.chance(0.9)};
}

/// Often a whole multiple or fraction of `source`.
Size draw_target(Random& random, Size source) {
    if (random.chance(0.6)) return draw_size(random);
    if (source.width * source.height < 4000 && random.chance(0.3))
        return {source.width * 2, source.height * 2};
    const int ratio = random.integer(1, 4);
    return {std::max(1, source.width / ratio), std::max(1, source.height / ratio)};
}

/// Strong enough, at times, to fold back inside the frame.
std::vector<double> draw_distortion(Random& random, bool fisheye) {
    const std::vector<double> reach = fisheye
                                          ? std::vector{0.1, 0.05, 0.02, 0.005}
                                          : std::vector{0.3,  0.1,  0.01,  0.01, 0.03,  0.2,  0.05,
                                                        0.01, 0.01, 0.005, 0.01, 0.005, 0.05, 0.05};
    const double strength = random.pick({0.0, 0.3, 1.0, 1.0, 3.0});
    std::vector<double> distortion(fisheye ? 4 : random.pick({0, 2, 4, 5, 5, 5, 8, 12, 14}));
    for (std::size_t i = 0; i < distortion.size(); ++i)
        distortion[i] = strength * reach[i] * random.real(-1, 1);
    return distortion;
}

std::vector<double> draw_matrix(Random& random, Size size, double focal_length) {
    const auto centre = [&](int side) { return (side - 1) * random.real(0.4, 0.6); };
    return {focal_length,
            0,
            centre(size.width),
            0,
            focal_length * random.real(0.9, 1.1),
            centre(size.height),
            0,
            0,
            1};
}

float draw_edge(Random& random, double position) {
    using Limits = std::numeric_limits<float>;
    if (random.chance(0.02)) {
        return random.pick(
            {Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), 1e30F, -1e30F, 3e9F});
    }
    // Half-integers put an edge on pixel centres.
    return static_cast<float>(random.chance(0.5) ? std::round(2 * position) / 2 : position);
}

Undistort draw_undistort(Random& random, Size size) {
    Undistort stage{.fill = draw_fill(random)};
    if (random.chance(0.3)) {
        size = {size.width * random.integer(1, 3) + random.integer(0, 5), size.height * 2};
        stage.calibrated_size = size;
    }
    stage.camera = draw_camera(random, size);
    return stage;
}

}  // namespace

Camera draw_camera(Random& random, Size size) {
    const bool fisheye = random.chance(0.3);
    const double focal_length = (std::max(size.width, size.height) + 2) * random.real(0.35, 1.3);
    Camera camera{.matrix = draw_matrix(random, size, focal_length),
                  .distortion = draw_distortion(random, fisheye),
                  .size = size};
    if (fisheye) camera.model = LensModel::fisheye;
    if (!fisheye && camera.distortion.size() == 4) camera.model = LensModel::pinhole;
    if (random.chance(0.4)) {
        // Frames are wide and low, so only a turn about y may be large. It puts rays behind the
        // lens.
        const double slight = 0.2 * size.height / focal_length;
        const double turn = random.pick({0.05, 0.05, 1.3});
        reference::Matrix r = reference::rotation(1, random.real(-turn, turn));
        for (const int axis : {0, 2})
            r = reference::product(r, reference::rotation(axis, random.real(-slight, slight)));
        camera.rectification.assign(r.begin(), r.end());
    }
    if (random.chance(0.4)) {
        camera.projection = draw_matrix(random, size, focal_length * random.real(0.3, 1.4));
        if (random.chance(0.5)) {
            for (const int end : {9, 6, 3})
                camera.projection.insert(camera.projection.begin() + end, end == 3 ? -40 : 0);
        }
    }
    return camera;
}

std::vector<Detection> draw_detections(Random& random, Size size, int count) {
    std::vector<Detection> boxes(count);
    for (Detection& box : boxes) {
        const double left = size.width * random.real(-0.2, 1);
        const double top = size.height * random.real(-0.2, 1);
        const double reach = count > 20 ? 0.2 : 0.8;
        box = {draw_edge(random, left),
               draw_edge(random, top),
               draw_edge(random, left + (size.width + 4) * reach * random.real(-0.05, 1)),
               draw_edge(random, top + (size.height + 4) * reach * random.real(-0.05, 1)),
               random.chance(0.05) ? random.pick({INT32_MIN, INT32_MAX}) : random.integer(-3, 30),
               random.integer(-2, 3),
               random.chance(0.5) ? 0 : random.integer(0, 20)};
    }
    return boxes;
}

Overlay draw_overlay(Random& random, Size size) {
    Overlay stage{draw_detections(random, size, random.pick({0, 1, 2, 3, 5, 9, 33, 70}))};
    if (random.chance(0.6)) stage.opacity = random.pick({0.0, 1.0, random.real(0, 1), 0.5});
    if (random.chance(0.6)) stage.line = random.pick({0, 1, 2, 3, 50});
    if (random.chance(0.5)) stage.fade = random.integer(1, 20);
    stage.colors.resize(random.chance(0.1) ? 0 : random.integer(1, 7));
    for (auto& color : stage.colors) color = draw_color(random, random.pick({3, 3, 4}));
    return stage;
}

Stage draw_stage(Random& random, Size size) {
    static_assert(std::variant_size_v<Stage> == 10, "draw each stage here; a chain adds demosaic");
    switch (random.integer(0, 15)) {
        case 0:
        case 1: return draw_enhance(random);
        case 2:
        case 3: return Gamma{draw_exponent(random)};
        case 4: return Gray{};
        case 5:
            return Normalize{draw_list(random, random.pick({1, 3}), 0, 1),
                             draw_list(random, random.pick({1, 3}), 0.2, 2)};
        case 6:
        case 7:
        case 8:
            return Resize{draw_target(random, size),
                          random.pick({Filter::nearest, Filter::nearest_exact, Filter::linear,
                                       Filter::linear, Filter::linear}),
                          random.chance(0.5)};
        case 9:
        case 10: return Letterbox{draw_target(random, size), draw_fill(random), random.chance(0.3)};
        case 11:
        case 12: return draw_undistort(random, size);
        case 13:
        case 14: return draw_overlay(random, size);
        default:
            return Recipe{random.pick({RecipeName::yolo, RecipeName::homography}),
                          draw_target(random, size)};
    }
}

std::vector<Stage> draw_values(Random& random, std::vector<Stage> stages, Size size,
                               double chance) {
    for (Stage& stage : stages) {
        const bool redraw = random.chance(chance);
        if (auto* lens = std::get_if<Undistort>(&stage)) {
            const Size wanted = lens->calibrated_size == Size{} ? size : lens->calibrated_size;
            if (redraw || lens->camera.size != wanted) lens->camera = draw_camera(random, wanted);
        }
        size = reference::output_size(size, {&stage, 1});
        if (!redraw) continue;
        if (auto* gamma = std::get_if<Gamma>(&stage)) gamma->exponent = draw_exponent(random);
        if (auto* enhance = std::get_if<Enhance>(&stage)) *enhance = draw_enhance(random);
        if (auto* overlay = std::get_if<Overlay>(&stage))
            overlay->detections = draw_overlay(random, size).detections;
    }
    return stages;
}

}  // namespace framepass::test
