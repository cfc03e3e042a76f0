// Where a frame's planes lie, and whether a view of them is sound.
#include "framepass/view.hpp"

#include <cstdint>
#include <cstdlib>
#include <limits>

#include "format/size_check.hpp"
#include "format/table.hpp"

namespace framepass {
namespace {

constexpr std::ptrdiff_t max_stride = std::numeric_limits<std::int32_t>::max();

std::ptrdiff_t checked_stride(const Format& format, Size size, int plane, std::ptrdiff_t stride) {
    const auto needed =
        static_cast<std::ptrdiff_t>(plane_shape(layout_of(format), size, plane).row_bytes);
    if (stride == 0) return needed;
    if (stride > max_stride || stride < -max_stride) {
        refuse("stride ", stride, " is past the limit of ", max_stride, " bytes");
    }
    if (std::abs(stride) < needed) {
        refuse("stride ", stride, " is too small: a row of ", size.width, " ", format.name(),
               " pixels needs ", needed, " bytes", plane > 0 ? concat(" in plane ", plane) : "");
    }
    return stride;
}

// The stride of a later plane in a frame that has only one pointer.
std::ptrdiff_t following_stride(const Layout& layout, Size size, std::ptrdiff_t first_stride) {
    if (first_stride < 0) refuse("a bottom-up frame must give each of its planes");
    const std::ptrdiff_t scaled =
        layout.packing == Packing::yuv_planar ? (first_stride + 1) / 2 : first_stride;
    return std::max(scaled, static_cast<std::ptrdiff_t>(plane_shape(layout, size, 1).row_bytes));
}

}  // namespace

PlaneShape Format::plane_shape(Size size, int plane) const {
    check_size(size);
    if (plane < 0 || plane >= plane_count()) refuse(name(), " has no plane ", plane);
    return framepass::plane_shape(layout_of(*this), size, plane);
}

std::size_t Format::frame_bytes(Size size, std::ptrdiff_t stride) const {
    check_size(size);
    stride = checked_stride(*this, size, 0, stride);
    std::ptrdiff_t bytes = std::abs(stride) * size.height;
    for (int plane = 1; plane < plane_count(); ++plane) {
        bytes += following_stride(layout_of(*this), size, stride) * plane_shape(size, plane).rows;
    }
    return bytes;
}

View resolve(const View& view, const Format& format) {
    check_size(view.size);
    const Layout& layout = layout_of(format);
    const int count = facts_of(layout.packing).planes;
    const bool follows = view.planes[1].data == nullptr && view.planes[2].data == nullptr;
    View result = view;
    for (int index = 0; index < static_cast<int>(view.planes.size()); ++index) {
        Plane& plane = result.planes[index];
        if (index >= count) {
            if (plane.data) {
                refuse("plane ", index, " is given, but ", format.name(), " has ", count);
            }
            continue;
        }
        if (index > 0 && follows) {
            const Plane& above = result.planes[index - 1];
            const std::ptrdiff_t usual =
                following_stride(layout, view.size, result.planes[0].stride);
            if (plane.stride < 0) refuse("a bottom-up frame must give each of its planes");
            if (plane.stride == 0) plane.stride = usual;
            plane.data = static_cast<const std::byte*>(above.data) +
                         above.stride * plane_shape(layout, view.size, index - 1).rows;
        }
        if (!plane.data) refuse("the data pointer of plane ", index, " is null");
        plane.stride = checked_stride(format, view.size, index, plane.stride);
    }
    return result;
}

}  // namespace framepass
