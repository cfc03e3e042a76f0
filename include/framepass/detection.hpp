#pragma once

#include <cstdint>

namespace framepass {

/// A box in pixels of the overlay stage's input. Integers lie between pixels: pixel x is inside
/// when left <= x + 0.5 < right. Empty, inverted and non-finite boxes are skipped.
struct Detection {
    float left = 0;
    float top = 0;
    float right = 0;
    float bottom = 0;
    std::int32_t class_id = 0;  // picks the colour; any value is allowed
    std::int32_t track = -1;    // negative: not tracked, so it never fades
    std::int32_t lost = 0;      // frames since the track was last seen

    friend bool operator==(const Detection&, const Detection&) = default;
};

}  // namespace framepass
