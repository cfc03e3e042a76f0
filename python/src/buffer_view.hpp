#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "array.hpp"
#include "layout.hpp"

namespace framepass::python {

/// Python's `View`: a frame placed in contiguous arrays by byte offsets and strides.
struct BufferView {
    nb::object data;  // an array, or a tuple with one a plane
    Size size;
    std::vector<std::int64_t> strides;  // the first plane's, or each plane's
    std::vector<std::int64_t> offsets;  // likewise

    /// Checks that every row lies inside `arrays`, which are those of `data`.
    [[nodiscard]] View resolve(std::span<const Array> arrays, const Layout& layout) const;
};

}  // namespace framepass::python
