#pragma once

#include "framepass/format.hpp"
#include "plan/affine.hpp"

namespace framepass {

/// From 8-bit codes Y, U, V to R, G, B on the 0 to 1 scale, unclamped.
inline Affine rgb_from_yuv(YuvMatrix matrix, YuvRange range) {
    constexpr std::array<double, 3> red_weights{0.299, 0.2126, 0.2627};
    constexpr std::array<double, 3> blue_weights{0.114, 0.0722, 0.0593};
    const double red = red_weights.at(static_cast<std::size_t>(matrix));
    const double blue = blue_weights.at(static_cast<std::size_t>(matrix));
    const double green = 1 - red - blue;
    const Affine rgb{.linear = {{{1, 0, 2 * (1 - red)},
                                 {1, -2 * blue * (1 - blue) / green, -2 * red * (1 - red) / green},
                                 {1, 2 * (1 - blue), 0}}}};

    const bool full = range == YuvRange::full;
    const double luma = 1.0 / (full ? 255 : 219);
    const double chroma = 1.0 / (full ? 255 : 224);
    return rgb * Affine::per_channel(3, {luma, chroma, chroma},
                                     {full ? 0 : -16 * luma, -128 * chroma, -128 * chroma});
}

}  // namespace framepass
