#pragma once

#include <vector>

#include "plan/plan.hpp"

namespace framepass {

/// Decides where passes end and how frames are kept between them, alike for every back end.
std::vector<PlannedPass> split_into_passes(const Plan& plan);

}  // namespace framepass
