// The commands `formats`, `stages` and `devices`. Each returns the text to print.
#pragma once

#include <string>
#include <string_view>

namespace framepass::cli {

[[nodiscard]] std::string list_formats();
[[nodiscard]] std::string describe_format(std::string_view name);
[[nodiscard]] std::string list_stages();
[[nodiscard]] std::string describe_stage(std::string_view name);
[[nodiscard]] std::string list_devices();

}  // namespace framepass::cli
