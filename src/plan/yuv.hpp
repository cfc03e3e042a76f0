#pragma once

#include "framepass/format.hpp"
#include "plan/affine.hpp"

namespace framepass {

/// From codes Y, U, V to R, G, B on the 0 to 1 scale, unclamped. Codes of over 8 bits lie at the
/// top of 16.
inline Affine rgb_from_yuv(YuvMatrix matrix, YuvRange range, int bits) {
    constexpr std::array<double, 3> red_weights{0.299, 0.2126, 0.2627};
    constexpr std::array<double, 3> blue_weights{0.114, 0.0722, 0.0593};
    const double red = red_weights.at(static_cast<std::size_t>(matrix));
    const double blue = blue_weights.at(static_cast<std::size_t>(matrix));
    const double green = 1 - red - blue;
    const Affine rgb{.linear = {{{1, 0, 2 * (1 - red)},
                                 {1, -2 * blue * (1 - blue) / green, -2 * red * (1 - red) / green},
                                 {1, 2 * (1 - blue), 0}}}};

    const bool full = range == YuvRange::full;
    const double level = bits > 8 ? 256 : 1;  // of 8 bits
    const double top = level * (256 - 256.0 / (1 << bits));
    const double luma = 1 / (full ? top : 219 * level);
    const double chroma = 1 / (full ? top : 224 * level);
    const double gray = -128 * level * chroma;
    return rgb * Affine::per_channel(3, {luma, chroma, chroma},
                                     {full ? 0 : -16 * level * luma, gray, gray});
}

}  // namespace framepass
