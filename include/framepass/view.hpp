#pragma once

#include <array>
#include <cstddef>

#include "framepass/format.hpp"
#include "framepass/size.hpp"

namespace framepass {

struct Plane {
    const void* data = nullptr;  // the first byte of the top row, at any alignment
    std::ptrdiff_t stride = 0;   // bytes from a row to the next: 0 if tight, negative if bottom-up
};

using Planes = std::array<Plane, 3>;

/// One frame in the caller's host or CUDA memory. A view owns nothing and has no format: the
/// pipeline supplies that. Padding between rows is never read or written.
struct View {
    Size size{};
    /// Give every plane of the format, or only the first: the others then follow it without a gap,
    /// and their strides scale with their width (i420's chroma has half the stride, rounded up).
    Planes planes{};
    bool read_only = false;  // such a view is refused as an output

    View() = default;
    View(void* data, Size frame_size, std::ptrdiff_t stride = 0)
        : size(frame_size), planes{{{.data = data, .stride = stride}}} {}
    View(const void* data, Size frame_size, std::ptrdiff_t stride = 0)
        : size(frame_size), planes{{{.data = data, .stride = stride}}}, read_only(true) {}
    View(const Planes& frame_planes, Size frame_size) : size(frame_size), planes(frame_planes) {}
};

/// Checks `view` against `format`, and returns it with every plane and stride filled in.
[[nodiscard]] View resolve(const View& view, const Format& format);

}  // namespace framepass
