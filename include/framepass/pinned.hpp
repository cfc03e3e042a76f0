// Host memory that a GPU reads and writes directly, which spares a frame one copy each way. Without
// a GPU, both classes still work, on ordinary memory. Neither may end while queued work uses it.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace framepass {

/// Pins memory that someone else owns, such as a camera driver's buffer. That takes about a
/// millisecond, so do it once for each buffer, and end it before the memory is unmapped.
class PinnedRange {
public:
    PinnedRange(void* data, std::size_t bytes);
    /// For memory that is mapped without write access.
    PinnedRange(const void* data, std::size_t bytes);

private:
    std::shared_ptr<void> registration_;
};

/// Pinned memory, aligned to 256 bytes and not initialised. Copies share it.
class PinnedBuffer {
public:
    explicit PinnedBuffer(std::size_t bytes);

    [[nodiscard]] std::span<std::byte> bytes() const {
        return {static_cast<std::byte*>(memory_.get()), size_};
    }

private:
    std::shared_ptr<void> memory_;
    std::size_t size_;
};

}  // namespace framepass
