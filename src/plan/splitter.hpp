#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "plan/plan.hpp"

namespace framepass {

template <class Kind>
int count_of(std::span<const Primitive> primitives) {
    return static_cast<int>(std::ranges::count_if(primitives, [](const Primitive& primitive) {
        return std::holds_alternative<Kind>(primitive);
    }));
}

/// YUV to YUV of one matrix and range, with no colour stage, never passes through RGB.
bool stays_in_yuv(const Plan& plan);

/// Decides where passes end and how frames are kept between them, alike for every back end.
std::vector<PlannedPass> split_into_passes(const Plan& plan);

}  // namespace framepass
