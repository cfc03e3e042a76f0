#include "buffer_view.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace framepass::python {
namespace {

/// Far past any frame, and small enough that a row count times it cannot overflow.
constexpr std::int64_t max_bytes = std::int64_t{1} << 46;

void check_counts(const BufferView& view, std::size_t arrays, const Layout& layout) {
    const int planes = layout.format().plane_count();
    for (const std::size_t count : {arrays, view.strides.size(), view.offsets.size()}) {
        if (count != 1 && std::cmp_not_equal(count, planes)) {
            layout.refuse("a View takes one array, stride and offset, or one for each of the " +
                          std::to_string(planes) + " planes, not " + std::to_string(count));
        }
    }
    const auto is_huge = [](std::int64_t bytes) { return bytes < -max_bytes || bytes > max_bytes; };
    if (std::ranges::any_of(view.strides, is_huge) || std::ranges::any_of(view.offsets, is_huge)) {
        layout.refuse("a View's stride or offset is far outside its array");
    }
}

void check_inside(const Plane& plane, PlaneShape shape, const Strided& array,
                  const Layout& layout) {
    const std::optional<std::int64_t> bytes = array.dense_bytes(0);
    if (!bytes) layout.refuse("a View's array must be contiguous: give the whole buffer");
    const std::int64_t top = static_cast<const std::byte*>(plane.data) - array.data;
    const std::int64_t bottom = top + (shape.rows - 1) * plane.stride;
    const std::int64_t first = std::min(top, bottom);
    const std::int64_t end = std::max(top, bottom) + static_cast<std::int64_t>(shape.row_bytes);
    if (first < 0 || end > *bytes) {
        layout.refuse("the View needs bytes " + std::to_string(first) + " to " +
                      std::to_string(end) + " of an array that has " + std::to_string(*bytes));
    }
}

}  // namespace

View BufferView::resolve(std::span<const Array> arrays, const Layout& layout) const {
    check_counts(*this, arrays.size(), layout);
    const Format& format = layout.format();
    const auto array_of = [&](std::size_t plane) -> const Strided& {
        return arrays[arrays.size() == 1 ? 0 : plane].elements();
    };
    const bool planes_follow = arrays.size() == 1 && offsets.size() == 1;
    if (planes_follow && strides.size() > 1) {
        layout.refuse("a View with a stride for each plane needs an offset for each too");
    }

    // One stride is the first plane's, and the core scales it for the others.
    const std::int64_t first_stride = strides.size() == 1 ? strides[0] : 0;
    View view = framepass::resolve({array_of(0).data + offsets[0], size, first_stride}, format);
    for (int plane = 0; plane < format.plane_count() && !planes_follow; ++plane) {
        view.planes[plane].data = array_of(plane).data + offsets[offsets.size() == 1 ? 0 : plane];
        if (strides.size() > 1) view.planes[plane].stride = strides[plane];
    }
    view = framepass::resolve(view, format);

    for (int plane = 0; plane < format.plane_count(); ++plane) {
        check_inside(view.planes[plane], format.plane_shape(size, plane), array_of(plane), layout);
        view.read_only = view.read_only || array_of(plane).read_only;
    }
    return view;
}

}  // namespace framepass::python
