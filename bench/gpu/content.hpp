// The frames that jobs run on.
#pragma once

#include <filesystem>

#include <framepass/framepass.hpp>

namespace framepass::bench {

/// An rgb8 picture with a photograph's make-up: gradients, flat shapes with edges, a little grain.
[[nodiscard]] Image draw_scene();
[[nodiscard]] Image read_rgb8(const std::filesystem::path& path, Size size);

/// Uniform over all codes; floats run from 0 to 255.
[[nodiscard]] Image noise_frame(const Format& format, Size size, int seed);

/// `picture`, mirrored over and over to keep its detail, from a start that `seed` picks.
[[nodiscard]] Image picture_frame(const Image& picture, double exposure, const Format& format,
                                  Size size, int seed);

}  // namespace framepass::bench
