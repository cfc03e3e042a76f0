#pragma once

#include <algorithm>

#include "framepass/limits.hpp"
#include "framepass/size.hpp"
#include "text/message.hpp"

namespace framepass {

inline void check_size(Size size) {
    if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > max_side) {
        refuse("size ", size, " is out of range: each side must be from 1 to ", max_side);
    }
}

}  // namespace framepass
