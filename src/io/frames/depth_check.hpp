#pragma once

#include <memory>
#include <string>

#include "framepass/io/source.hpp"

namespace framepass::io {

/// Refuses a first frame whose raw words have bits set above their depth, unless the format gives a
/// shift: masking them would make a wrong picture with no warning. Other sources come back as is.
[[nodiscard]] std::unique_ptr<Source> with_depth_check(std::unique_ptr<Source> source,
                                                       std::string name);

}  // namespace framepass::io
