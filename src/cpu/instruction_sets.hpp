#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cpu/job.hpp"
#include "framepass/device.hpp"

namespace framepass {

std::vector<std::string> names_of(InstructionSet tag);

namespace cpu {

/// The kernels, as compiled for one instruction set.
struct Build {
    InstructionSet set;
    std::string_view description;
    Kernel (*choose_kernel)(const Pass& pass);
};

/// Those that this CPU runs, fastest first.
const std::vector<Build>& runnable_builds();

const Build& build_for(InstructionSet set);

}  // namespace cpu
}  // namespace framepass
