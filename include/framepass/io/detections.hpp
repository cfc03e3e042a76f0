// The detection CSV. docs/files.md defines the format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framepass/detection.hpp"

namespace framepass::io {

/// A file's boxes, in its order. One of the two lists is empty.
struct Detections {
    std::vector<Detection> every_frame{};  // from a file with no frame column
    std::map<std::int64_t, std::vector<Detection>> by_frame{};
    std::vector<std::string> ignored_columns{};  // named in the header, unknown to framepass

    /// The boxes to draw on a frame, counted from 0.
    [[nodiscard]] std::span<const Detection> at(std::int64_t frame) const;

    friend bool operator==(const Detections&, const Detections&) = default;
};

[[nodiscard]] Detections read_detections(const std::filesystem::path& path);

/// Reads a file's contents. `name` stands for the file in error messages.
[[nodiscard]] Detections parse_detections(std::string_view contents, std::string_view name);

}  // namespace framepass::io
