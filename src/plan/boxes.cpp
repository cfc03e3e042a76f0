#include "plan/boxes.hpp"

#include <algorithm>
#include <cmath>

#include "framepass/limits.hpp"
#include "text/message.hpp"

namespace framepass {
namespace {

// The first pixel whose centre is at or past `edge`, within 0 .. limit.
std::uint16_t pixel_edge(double edge, int limit) {
    const double clipped = std::clamp<double>(edge - 0.5, 0, limit);
    const auto whole = static_cast<std::uint16_t>(clipped);
    return whole < clipped ? whole + 1 : whole;
}

Rectangle rectangle(const Detection& box, double inset, Size size) {
    return {pixel_edge(box.left + inset, size.width), pixel_edge(box.top + inset, size.height),
            pixel_edge(box.right - inset, size.width), pixel_edge(box.bottom - inset, size.height)};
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
