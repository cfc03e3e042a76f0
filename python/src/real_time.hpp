#pragma once

#include "runner.hpp"

namespace framepass::python {

/// Pinned memory, `Completion` and `Slot`, and the pipeline's methods that make the last two.
void bind_real_time(nb::module_& module, nb::class_<Runner>& pipeline);

}  // namespace framepass::python
