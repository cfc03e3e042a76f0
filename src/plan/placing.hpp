#pragma once

#include <span>

#include "plan/pass.hpp"
#include "plan/primitive.hpp"

namespace framepass {

Size size_after(const Move& move, Size source);

/// Refuses a crop that leaves the source.
Placing placing_for(const Move& move, std::span<const float> numbers, Size source);

/// Where red lies afterwards, as red_x + 2 red_y.
int phase_after(const Placing& placing, int phase);

}  // namespace framepass
