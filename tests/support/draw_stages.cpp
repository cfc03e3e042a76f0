// Stages and their parameters.
#include <algorithm>
#include <cmath>
#include <limits>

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

Gain draw_gain(Random& random) {
    return {random.chance(0.3) ? random.pick({0.0, 0.5, 1.0, 2.0, 16.0}) : random.real(0.3, 4)};
}

/// Mostly rising.
Curve draw_curve(Random& random, int count) {
    Curve curve{draw_list(random, count, 0, 1)};
    if (count > 20 || random.chance(0.7)) std::ranges::sort(curve.values);
    return curve;
}

/// Where a run of `length` pixels starts among `side`.
int draw_offset(Random& random, int side, int length) {
    const int offset = random.integer(0, side - length);
    return offset - offset % random.pick({1, 1, 2, 16});
}

/// Often a whole multiple or fraction of `source`.
Size draw_target(Random& random, Size source) {
    if (random.chance(0.6)) return draw_size(random);
    if (source.width * source.height < 4000 && random.chance(0.3))
        return {source.width * 2, source.height * 2};
    const int ratio = random.integer(1, 4);
    return {std::max(1, source.width / ratio), std::max(1, source.height / ratio)};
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

/// Near the identity, at any scale, and with its horizon far outside any frame that is drawn.
std::vector<double> draw_homography(Random& random) {
    std::vector<double> matrix = draw_list(random, 9, -0.3, 0.3);
    for (const int diagonal : {0, 4, 8}) matrix[diagonal] += 1;
    for (const int shift : {2, 5}) matrix[shift] *= 30;
    const double perspective = random.pick({0.0, 2e-4});
    for (const int i : {6, 7}) matrix[i] *= perspective;
    const double scale = random.pick({1.0, 1.0, -1.0, 1e-3});
    for (double& entry : matrix) entry *= scale;
    return matrix;
}

void redraw_values(Random& random, Stage& stage, Size size) {
    if (auto* warp = std::get_if<Warp>(&stage)) warp->matrix = draw_homography(random);
    if (auto* gamma = std::get_if<Gamma>(&stage)) gamma->exponent = draw_exponent(random);
    if (auto* enhance = std::get_if<Enhance>(&stage)) *enhance = draw_enhance(random);
    if (auto* gain = std::get_if<Gain>(&stage)) *gain = draw_gain(random);
    if (auto* curve = std::get_if<Curve>(&stage))
        *curve = draw_curve(random, static_cast<int>(curve->values.size()));
    if (auto* overlay = std::get_if<Overlay>(&stage))
        overlay->detections = draw_overlay(random, size).detections;
    auto* balance = std::get_if<WhiteBalance>(&stage);
    if (balance != nullptr && balance->gains) balance->gains = draw_list(random, 3, 0.4, 3);
    if (auto* crop = std::get_if<Crop>(&stage)) {
        std::vector<int>& area = crop->area;
        area[0] = draw_offset(random, size.width, area[2]);
        area[1] = draw_offset(random, size.height, area[3]);
    }
}

}  // namespace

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

WhiteBalance draw_white_balance(Random& random) {
    if (random.chance(0.35)) return {};
    std::vector<double> gains = draw_list(random, 3, 0.4, 3);
    if (random.chance(0.5)) gains[1] = 1;
    if (random.chance(0.1)) gains.assign(3, random.pick({0.0, 1.0, 2.0}));
    return {gains};
}

ColorMatrix draw_color_matrix(Random& random) {
    if (random.chance(0.1)) return {};
    ColorMatrix stage{draw_list(random, 9, -0.6, 0.3)};
    for (const int diagonal : {0, 4, 8}) stage.matrix[diagonal] += 1.5;
    return stage;
}

FixPixels draw_fix_pixels(Random& random) { return {random.pick({0.0, 0.01, 0.05, 0.05, 0.2})}; }

Stage draw_move(Random& random, Size size, int least_side) {
    if (random.chance(0.25)) return Flip{random.pick({FlipAxis::horizontal, FlipAxis::vertical})};
    if (random.chance(0.4)) return Rotate{random.pick({90, 180, 270})};
    const auto length = [&](int side) {
        const int pixels = random.chance(0.2) ? side : random.integer(least_side, side);
        return pixels > 16 && random.chance(0.4) ? pixels / 16 * 16 : pixels;
    };
    const Size kept{length(size.width), length(size.height)};
    return Crop{{draw_offset(random, size.width, kept.width),
                 draw_offset(random, size.height, kept.height), kept.width, kept.height}};
}

std::vector<Stage> draw_raw_stages(Random& random, Size size) {
    using enum DemosaicMethod;
    const bool named = random.chance(0.7);
    std::vector<Stage> stages;
    for (int count = random.pick({0, 0, 1, 1, 2, 3, 4}); count > 0; --count) {
        if (named && random.chance(0.4)) {
            stages.push_back(draw_move(random, reference::output_size(size, stages), 2));
        } else {
            stages.push_back(random.pick<Stage>(
                {draw_white_balance(random), draw_gain(random), draw_fix_pixels(random)}));
        }
    }
    if (named)
        stages.emplace_back(Demosaic{random.pick({bilinear, bilinear, malvar, malvar, menon})});
    return stages;
}

Stage draw_stage(Random& random, Size size) {
    static_assert(std::variant_size_v<Stage> == 21,
                  "draw each stage here; a chain adds demosaic and fix_pixels");
    switch (random.integer(0, 27)) {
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
        case 15:
        case 16: return draw_white_balance(random);
        case 17: return draw_gain(random);
        case 18: return draw_color_matrix(random);
        case 19: return Srgb{};
        case 20: return draw_curve(random, random.pick({2, 3, 5, 17, 256}));
        case 21: return Channels{static_cast<ChannelOrder>(random.integer(0, 5))};
        case 22:
        case 23:
        case 24:
        case 25: return draw_move(random, size);
        case 26:
            return Warp{draw_homography(random),
                        random.chance(0.5) ? Size{} : draw_target(random, size), draw_fill(random)};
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
        if (redraw) redraw_values(random, stage, size);
        size = reference::output_size(size, {&stage, 1});
    }
    return stages;
}

}  // namespace framepass::test
