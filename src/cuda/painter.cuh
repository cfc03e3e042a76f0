// Finds the boxes that touch a warp's tile, 32 at a time, and paints them in list order.
#pragma once

#include "cuda/item.cuh"

namespace framepass::cuda {

/// For two rows of runs from row `y`.
template <class Access>
struct Painter : OpContext {
    const Box* boxes;
    unsigned box_count;
    Access access;
    int y;

    /// Bit i is box `first` + i.
    [[nodiscard]] FP_FN unsigned touching(unsigned first) const {
        const unsigned index = first + Access::lane();
        const Rectangle area = index < box_count ? boxes[index].outer : Rectangle{};
        return __ballot_sync(all_lanes, area.top < y + 2 && y < area.bottom &&
                                            area.left < access.left() + warp_lanes * Access::run &&
                                            access.left() < area.right);
    }

    [[nodiscard]] FP_FN bool paints_any() const {
        unsigned found = 0;
#pragma unroll 4
        for (unsigned first = 0; first < box_count; first += warp_lanes) found |= touching(first);
        return found != 0;
    }

    template <int Count>
    FP_FN void paint(const Op& op, Pixel (&pixels)[Count]) const {
        for (unsigned first = 0; first < box_count; first += warp_lanes) {
            for (unsigned found = touching(first); found != 0; found &= found - 1) {
                const Box box = boxes[first + __ffs(static_cast<int>(found)) - 1];
                FP_UNROLL
                for (int r = 0; r < Count / Access::run; ++r) {
                    paint_box<Access::run>(op, box, access.x(), y + r, pixels + r * Access::run);
                }
            }
        }
    }
};

}  // namespace framepass::cuda
