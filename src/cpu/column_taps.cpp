#include "cpu/column_taps.hpp"

#include <algorithm>

#include "cpu/job.hpp"
#include "pixel/taps.hpp"

namespace framepass::cpu {
namespace {

std::size_t whole_blocks(int pixels) {
    return static_cast<std::size_t>(pixels + widest_block - 1) / widest_block * widest_block;
}

}  // namespace

void ColumnTaps::build(const Axis& axis, int output_width) {
    if (axis == axis_ && output_width == output_width_) return;
    output_width_ = 0;  // in case there is no memory for the new tables
    const std::size_t columns = whole_blocks(output_width);
    first_.resize(columns);
    // Room for two even where one serves, since a smaller frame may need them.
    const int room = std::max(axis.taps, 2);
    weights_.resize(columns * room);
    for (std::size_t x = 0; x < columns; ++x) {
        const Taps taps = Taps::at(axis, static_cast<int>(x));
        first_[x] = taps.index(axis, 0);
        for (int tap = 0; tap < axis.taps; ++tap) {
            weights_[tap * columns + x] = taps.weight(axis, tap);
        }
    }
    axis_ = axis;
    output_width_ = output_width;
    // The odd cache line keeps the planes from sharing cache sets.
    plane_floats_ = whole_blocks(axis.source + room + widest_block) + 16;
}

}  // namespace framepass::cpu
