#include "format/overlap.hpp"

#include <algorithm>

#include "text/message.hpp"

namespace framepass {
namespace {

// `start` is not below the plane's first byte.
bool touches(const Footprint& plane, std::uintptr_t start, std::size_t length) {
    const std::size_t row = (start - plane.begin) / plane.stride;
    const std::size_t column = (start - plane.begin) % plane.stride;
    return (row < plane.rows && column < plane.row_bytes) ||
           (row + 1 < plane.rows && column + length > plane.stride);
}

bool share_bytes(const Footprint& lower, const Footprint& upper) {
    // With equal strides every row meets the other plane as the first does.
    const std::size_t rows = lower.stride == upper.stride ? 1 : upper.rows;
    for (std::size_t row = 0; row < rows; ++row) {
        if (touches(lower, upper.begin + row * upper.stride, upper.row_bytes)) return true;
    }
    return false;
}

// The usual batch: outputs one after another, and every input wholly before or after them all.
bool is_plainly_disjoint(std::span<const Footprint> planes) {
    std::uintptr_t begin = 0;
    std::uintptr_t end = 0;
    for (const Footprint& plane : planes) {
        if (!plane.written) continue;
        if (plane.begin < end) return false;
        if (end == 0) begin = plane.begin;
        end = plane.end();
    }
    return std::ranges::all_of(planes, [&](const Footprint& plane) {
        return plane.written || plane.end() <= begin || plane.begin >= end;
    });
}

[[noreturn]] void refuse_overlap(const Footprint& written, const Footprint& other) {
    if (written.item != other.item) {
        refuse("the output of item ", written.item, " overlaps the ",
               other.written ? "output" : "input", " of item ", other.item);
    }
    if (other.written) refuse("the output's planes overlap each other");
    refuse(
        "the output overlaps the input; in place needs the same view and layout on both sides, "
        "and no stage that resamples or demosaics");
}

}  // namespace

void check_disjoint(std::span<Footprint> planes) {
    if (is_plainly_disjoint(planes)) return;
    std::ranges::sort(planes, {}, &Footprint::begin);
    for (auto lower = planes.begin(); lower != planes.end(); ++lower) {
        const std::uintptr_t end = lower->end();
        for (auto upper = lower + 1; upper != planes.end() && upper->begin < end; ++upper) {
            if (!(lower->written || upper->written) || !share_bytes(*lower, *upper)) continue;
            if (lower->written) refuse_overlap(*lower, *upper);
            refuse_overlap(*upper, *lower);
        }
    }
}

}  // namespace framepass
