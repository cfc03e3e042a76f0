#pragma once

#include <span>

#include "plan/affine.hpp"
#include "plan/pass.hpp"

namespace framepass {

/// Of the first nine numbers. Refuses a singular matrix.
Matrix3 inverse_homography(std::span<const float> numbers);

/// A homography is a lens without distortion.
Lens homography_lens(std::span<const float> numbers, Size source, Size output);

}  // namespace framepass
