#include "plan/boxes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "framepass/limits.hpp"
#include "text/message.hpp"

namespace framepass {
namespace {

// For each edge moved in by `inset`, the first pixel whose centre is at or past it, within the
// frame. Written so that it compiles to a few vector instructions with no branch.
Rectangle rectangle(const Detection& box, int inset, Size size) {
    using Floats [[gnu::vector_size(16)]] = float;
    using Ints [[gnu::vector_size(16)]] = int;
    const Ints limits{size.width, size.height, size.width, size.height};
    const Floats far = Floats{} + 0x1p30F;
    Floats edges{box.left, box.top, box.right, box.bottom};
    edges = edges < far ? edges : far;
    edges = edges > -far ? edges : -far;
    // Truncating and comparing the rest is exact, where subtracting a half would round.
    Ints pixels = __builtin_convertvector(edges, Ints);
    const Floats rest = edges - __builtin_convertvector(pixels, Floats);
    pixels += (rest <= -0.5F) - (rest > 0.5F) + Ints{1, 1, -1, -1} * std::min(inset, (1 << 30) - 1);
    pixels = pixels < limits ? pixels : limits;
    pixels = pixels > 0 ? pixels : 0;
    using Shorts [[gnu::vector_size(8)]] = std::uint16_t;
    return std::bit_cast<Rectangle>(__builtin_convertvector(pixels, Shorts));
}

bool is_empty(const Rectangle& area) { return area.left >= area.right || area.top >= area.bottom; }

std::uint16_t opacity_code(double opacity) {
    return static_cast<std::uint16_t>(static_cast<int>(opacity * 131070 + 1) / 2);
}

}  // namespace

void check_detection_count(std::size_t count) {
    if (count > max_detections) refuse(count, " detections are past the limit of ", max_detections);
}

void append_boxes(std::span<const Detection> detections, const OverlayStyle& style, Size size,
                  std::vector<Box>& boxes) {
    const int line =
        style.line.value_or(std::max(1, (std::min(size.width, size.height) + 200) / 400));
    const auto color_count = static_cast<int>(style.colors.size());
    for (const Detection& detection : detections) {
        if (!std::isfinite(double{detection.left} + detection.top + detection.right +
                           detection.bottom)) {
            continue;
        }
        const int lost = detection.track < 0 ? 0 : std::clamp(detection.lost, 0, style.fade);
        const Rectangle outer = rectangle(detection, 0, size);
        if (is_empty(outer) || lost == style.fade) continue;

        const Rectangle inner = rectangle(detection, line, size);
        const int index = detection.class_id % color_count;
        const auto& [color, opacity] = style.colors[index < 0 ? index + color_count : index];
        const double strength = 1 - static_cast<double>(lost) / style.fade;
        boxes.push_back({outer,
                         is_empty(inner) ? Rectangle{} : inner,
                         {static_cast<float>(color[0]), static_cast<float>(color[1]),
                          static_cast<float>(color[2])},
                         opacity_code(opacity * strength),
                         opacity_code(strength)});
    }
}

}  // namespace framepass
