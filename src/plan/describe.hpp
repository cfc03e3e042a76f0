#pragma once

#include <string>

#include "plan/plan.hpp"

namespace framepass {

/// The passes for a frame of this size, one primitive a line.
std::string describe(const Plan& plan, Size input_size);

}  // namespace framepass
