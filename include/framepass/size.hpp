#pragma once

#include <string>
#include <string_view>

namespace framepass {

/// In pixels: width, then height. 0x0 means "not given" where a size is optional.
struct Size {
    int width = 0;
    int height = 0;

    friend bool operator==(Size, Size) = default;
};

/// Reads "1920x1080". Each side must lie between 1 and `max_side`.
[[nodiscard]] Size parse_size(std::string_view text);
[[nodiscard]] std::string to_string(Size size);

}  // namespace framepass
