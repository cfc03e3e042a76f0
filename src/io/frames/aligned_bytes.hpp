#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <span>

namespace framepass::io {

/// Page-aligned memory that is not cleared, so that it costs nothing until a frame fills it.
class AlignedBytes {
public:
    explicit AlignedBytes(std::size_t size)
        : data_(static_cast<std::byte*>(::operator new(size, alignment))), size_(size) {}

    [[nodiscard]] std::span<std::byte> span() const { return {data_.get(), size_}; }

private:
    static constexpr std::align_val_t alignment{4096};
    struct Release {
        void operator()(std::byte* data) const { ::operator delete(data, alignment); }
    };

    std::unique_ptr<std::byte, Release> data_;
    std::size_t size_;
};

}  // namespace framepass::io
