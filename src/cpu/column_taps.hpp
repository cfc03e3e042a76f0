#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "plan/pass.hpp"

namespace framepass::cpu {

/// The taps of every output column of a scaling. Kept until the axis changes.
class ColumnTaps {
public:
    void build(const Axis& axis, int output_width);

    [[nodiscard]] const std::int32_t* first(int x) const { return &first_[x]; }
    [[nodiscard]] const float* weights(int tap, int x) const {
        return &weights_[tap * first_.size() + x];
    }

    /// The length of a row that these taps read: the source's, and room to read whole vectors
    /// beyond.
    [[nodiscard]] std::size_t plane_floats() const { return plane_floats_; }

private:
    Axis axis_{};
    int output_width_ = 0;
    std::size_t plane_floats_ = 0;
    std::vector<std::int32_t> first_;
    std::vector<float> weights_;
};

}  // namespace framepass::cpu
