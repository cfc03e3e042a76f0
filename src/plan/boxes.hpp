// Turns detections into the boxes that a pass paints.
#pragma once

#include <span>
#include <vector>

#include "framepass/detection.hpp"
#include "plan/pass.hpp"
#include "plan/primitive.hpp"

namespace framepass {

void check_detection_count(std::size_t count);

/// Appends the detections that show in a frame of `size`. The colours are in the pass's registers.
void append_boxes(std::span<const Detection> detections, const OverlayStyle& style, Size size,
                  std::vector<Box>& boxes);

}  // namespace framepass
