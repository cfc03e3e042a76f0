#include "stage_files.hpp"

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <variant>

namespace framepass::python {
namespace {

std::size_t cameras_named(const std::vector<Stage>& stages) {
    std::size_t cameras = 1;
    for (const Stage& stage : stages) {
        if (const auto* undistort = std::get_if<Undistort>(&stage)) {
            cameras = std::max(cameras, undistort->files.size());
        }
    }
    return cameras;
}

std::int64_t frame_of(nb::handle frame_number, std::size_t item, std::size_t count) {
    const bool for_each = nb::isinstance<nb::list>(frame_number) && nb::len(frame_number) == count;
    const nb::object number = for_each ? nb::object(frame_number[item]) : nb::borrow(frame_number);
    std::int64_t frame = 0;
    if (!nb::try_cast(number, frame) || frame < 0) {
        throw std::invalid_argument(
            "the detection file has a frame column, so pass frame_number=: an int from 0, or a "
            "list with one for each item");
    }
    return frame;
}

}  // namespace

StageFiles::StageFiles(const std::vector<Stage>& stages)
    : cameras_(cameras_named(stages)),
      chain_(stages, cameras_),
      has_values_(!chain_.values(0).empty()),
      needs_frame_number_(chain_.most_detections() > 0),
      text_(to_string(has_values_ ? stages : chain_.stages())) {}

std::vector<Value> StageFiles::values(nb::handle frame_number, std::size_t item,
                                      std::size_t count) const {
    if (cameras_ > 1 && count != cameras_) {
        throw std::invalid_argument("undistort names " + std::to_string(cameras_) +
                                    " calibration files, so expected as many frames, not " +
                                    std::to_string(count));
    }
    return chain_.values(needs_frame_number_ ? frame_of(frame_number, item, count) : 0, item);
}

}  // namespace framepass::python
