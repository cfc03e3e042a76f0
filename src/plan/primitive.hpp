// What stages lower to. Primitives act on real values, 0 for black and 1 for white.
#pragma once

#include <array>
#include <variant>
#include <vector>

#include "framepass/stages.hpp"
#include "plan/affine.hpp"

namespace framepass {

/// An affine map of the channels, from and to the channel counts that it states.
struct Mix {
    Affine map;
};

/// x to the power of a live number.
struct Power {
    int number;
};

/// The enhance curve. Two live numbers: the largest gain, then whether it is on.
struct Tone {
    int number;
};

/// One sample through `count` consecutive steps of the program's geometry.
struct Resample {
    int first;
    int count;
};

/// The boxes of one of the program's overlays.
struct Paint {
    int overlay;
};

using Primitive = std::variant<Mix, Power, Tone, Resample, Paint>;

/// A step of geometry that scales the frame to `size`, or to fit in it.
struct Scaling {
    Size size;
    Filter filter = Filter::linear;
    bool antialias = false;
    bool pads = false;
};

/// A step of geometry that looks through one of the program's lenses.
struct LensStep {
    int lens;
    Size calibrated_size;
};

struct Geometry {
    std::variant<Scaling, LensStep> step;
    Vector3 fill{};  // in every channel the frame has there

    [[nodiscard]] bool shows_fill() const {
        const auto* scaling = std::get_if<Scaling>(&step);
        return scaling == nullptr || scaling->pads;
    }
};

struct OverlayStyle {
    struct Color {
        Vector3 value;
        double opacity;  // of the fill
    };
    std::vector<Color> colors;
    std::optional<int> line;
    int fade = 1;
};

}  // namespace framepass
