#include "simulate.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace demo {
namespace {

namespace fp = framepass;

constexpr double k1 = -0.28;  // barrel distortion
constexpr double k2 = 0.08;
constexpr double corner_radius = 0.87;  // in focal lengths
constexpr double white_level = 56;      // of 255

/// How much further out a ray is than the lens shows it, at this radius in focal lengths.
double stretch(double radius) {
    double factor = 1;
    for (int i = 0; i < 12; ++i) {
        const double q = radius * radius * factor * factor;
        factor = 1 / (1 + k1 * q + k2 * q * q);
    }
    return factor;
}

/// One channel of an rgb8 picture between its pixels, from 0 to 1.
double sample(const fp::Image& picture, double x, double y, int channel) {
    const fp::Size size = picture.size();
    const auto at = [&](double column, double row) {
        const auto u = static_cast<std::size_t>(std::clamp(column, 0.0, size.width - 1.0));
        const auto v = static_cast<std::size_t>(std::clamp(row, 0.0, size.height - 1.0));
        return std::to_integer<int>(picture.bytes()[(v * size.width + u) * 3 + channel]) / 255.0;
    };
    const double left = std::floor(x);
    const double top = std::floor(y);
    return std::lerp(std::lerp(at(left, top), at(left + 1, top), x - left),
                     std::lerp(at(left, top + 1), at(left + 1, top + 1), x - left), y - top);
}

}  // namespace

NightShot shoot_at_night(const Scene& scene) {
    const fp::Size size = scene.picture.size();
    const double cx = (size.width - 1) / 2.0;
    const double cy = (size.height - 1) / 2.0;
    const double focal = std::hypot(size.width, size.height) / 2 / corner_radius;
    const double zoom = stretch(corner_radius);  // so that the frame's corners see the scene's

    NightShot shot{fp::Image(fp::Format("rggb8"), size),
                   {.matrix = {focal, 0, cx, 0, focal, cy, 0, 0, 1},
                    .distortion = {k1, k2, 0, 0, 0},
                    .size = size},
                   scene.objects};
    std::minstd_rand random(size.width);
    std::uniform_real_distribution<double> noise(-0.6, 0.6);
    auto out = shot.raw.bytes().begin();
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const double scale = stretch(std::hypot(x - cx, y - cy) / focal) / zoom;
            const auto channel = [&](int index) {
                return sample(scene.picture, cx + (x - cx) * scale, cy + (y - cy) * scale, index);
            };
            const double rgb[] = {channel(0), channel(1), channel(2)};
            // Shadows lose more than highlights, and hues stay.
            const double gain = white_level * std::pow(std::ranges::max(rgb), 0.7);
            const double code = rgb[x % 2 + y % 2] * gain + noise(random);
            *out++ = static_cast<std::byte>(std::lround(std::max(code, 0.0)));
        }
    }
    const auto zoomed = [&](float edge, int side) {
        return static_cast<float>(side / 2.0 + (edge - side / 2.0) * zoom);
    };
    for (fp::Detection& box : shot.objects) {
        box.left = zoomed(box.left, size.width);
        box.right = zoomed(box.right, size.width);
        box.top = zoomed(box.top, size.height);
        box.bottom = zoomed(box.bottom, size.height);
    }
    return shot;
}

}  // namespace demo
