#include "plan/homography.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "text/message.hpp"

namespace framepass {

Matrix3 inverse_homography(std::span<const float> numbers) {
    Matrix3 matrix{};
    for (std::size_t i = 0; i < 9; ++i) matrix[i / 3][i % 3] = numbers[i];
    // Shifts are in pixels and perspective in their inverse, so the rows are judged in larger
    // units.
    constexpr Matrix3 to_pixels{{{1024, 0, 0}, {0, 1024, 0}, {0, 0, 1}}};
    constexpr Matrix3 from_pixels{{{1.0 / 1024, 0, 0}, {0, 1.0 / 1024, 0}, {0, 0, 1}}};
    const std::optional<Matrix3> inverted = inverse(from_pixels * matrix * to_pixels);
    if (!inverted) refuse("the warp's matrix is singular");
    return to_pixels * *inverted * from_pixels;
}

Lens homography_lens(std::span<const float> numbers, Size source, Size output) {
    const Matrix3 backward = inverse_homography(numbers);
    // A homography's scale is free. The side of its horizon with the output's middle is in front.
    const double depth = (backward * Vector3{output.width / 2.0, output.height / 2.0, 1})[2];
    const double scale = std::copysign(
        std::max({std::abs(backward[2][0]), std::abs(backward[2][1]), std::abs(backward[2][2])}),
        depth);

    Lens lens{};
    for (std::size_t i = 0; i < 9; ++i) {
        lens.to_ray[i] = static_cast<float>(backward[i / 3][i % 3] / scale);
    }
    lens.fold = std::numeric_limits<float>::max();
    lens.flags = lens.to_ray[6] != 0 || lens.to_ray[7] != 0 ? std::uint32_t{Lens::projective} : 0;
    lens.focal[0] = lens.focal[1] = 1;
    lens.last[0] = static_cast<float>(source.width - 1);
    lens.last[1] = static_cast<float>(source.height - 1);
    return lens;
}

}  // namespace framepass
