#pragma once

#include <array>

#include "framepass/camera.hpp"
#include "plan/affine.hpp"
#include "plan/pass.hpp"

namespace framepass {

/// A camera that has been checked, with what does not depend on the frame's size worked out.
class Optics {
public:
    explicit Optics(const Camera& camera);

    /// The lens for frames of `size`. `calibrated_size`, if given, allows scaling to it.
    [[nodiscard]] Lens lens_for(Size size, Size calibrated_size) const;

private:
    [[nodiscard]] bool is_monotonic_at(double radius) const;
    [[nodiscard]] double find_fold() const;

    Matrix3 matrix_;
    Matrix3 to_ray_{};
    std::array<double, 14> k_{};
    bool fisheye_;
    Size size_;
    double fold_ = 0;
};

}  // namespace framepass
