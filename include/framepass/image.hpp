#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "framepass/format.hpp"
#include "framepass/size.hpp"
#include "framepass/view.hpp"

namespace framepass {

/// A zeroed frame in ordinary host memory: its planes back to back, with no padding.
class Image {
public:
    Image(const Format& format, Size size)
        : format_(format), size_(size), bytes_(format.frame_bytes(size)) {}

    [[nodiscard]] const Format& format() const { return format_; }
    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] std::span<std::byte> bytes() { return bytes_; }
    [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }
    [[nodiscard]] View view() { return {bytes_.data(), size_}; }
    [[nodiscard]] View view() const { return {bytes_.data(), size_}; }

private:
    Format format_;
    Size size_;
    std::vector<std::byte> bytes_;
};

}  // namespace framepass
