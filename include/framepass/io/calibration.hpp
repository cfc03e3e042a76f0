// One camera's calibration, as ROS camera_info or OpenCV YAML. docs/files.md defines the format.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "framepass/camera.hpp"

namespace framepass::io {

/// `model`, if set, replaces the one that the file names.
[[nodiscard]] Camera read_calibration(const std::filesystem::path& path,
                                      std::optional<LensModel> model = {});

/// Reads a file's contents. `name` stands for the file in error messages.
[[nodiscard]] Camera parse_calibration(std::string_view contents, std::string_view name,
                                       std::optional<LensModel> model = {});

}  // namespace framepass::io
