// A small ray tracer, which gives the demo a picture of its own. It knows one shape.
#pragma once

#include <cmath>
#include <span>

#include <framepass/framepass.hpp>

namespace demo {

/// In metres: x to the right, y up, z away. Also a colour, in linear light.
struct Vec {
    double x = 0;
    double y = 0;
    double z = 0;
};

inline Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec operator*(Vec a, Vec b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
inline Vec operator/(Vec a, Vec b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
inline Vec operator*(Vec a, double s) { return a * Vec{s, s, s}; }
inline double dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec unit(Vec a) { return a * (1 / std::sqrt(dot(a, a))); }

/// A box whose edges are rounded by a radius for each axis: a brick, a drum, a pill or a ball.
struct Solid {
    Vec centre{};
    Vec half{};
    Vec color{};
    Vec radius{};      // all 0, or all above 0
    double gloss = 0;  // how much it mirrors, from 0 to 1
};

/// A level pinhole camera.
struct Viewpoint {
    Vec eye{};
    Vec forward{};
    double focal = 0;  // in pixels
    framepass::Size size{};

    [[nodiscard]] Vec right() const { return {forward.z, 0, -forward.x}; }
};

/// The solids in afternoon sun, as rgb8.
framepass::Image render(std::span<const Solid> solids, const Viewpoint& view);

/// The box that the solids fill in the picture.
framepass::Detection outline(std::span<const Solid> solids, const Viewpoint& view);

}  // namespace demo
