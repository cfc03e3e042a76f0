// CUDA's and NPP's resources, owned, and their errors, thrown.
#pragma once

#include <cuda_runtime_api.h>
#include <nppdefs.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <source_location>
#include <vector>

namespace framepass::bench {

void check(cudaError_t status, std::source_location where = std::source_location::current());
/// NPP's warnings are errors too: they mean that a call did less than it was asked to.
void check(NppStatus status, std::source_location where = std::source_location::current());

using OwnedStream = std::shared_ptr<CUstream_st>;
[[nodiscard]] OwnedStream make_stream();

[[nodiscard]] const cudaDeviceProp& gpu_properties();
[[nodiscard]] NppStreamContext npp_context(cudaStream_t stream);

/// Between any two kinds of memory, after all queued work and before any later work.
void copy_now(void* to, const void* from, std::size_t bytes);

enum class Memory { device, pinned, pageable };

/// Frames of one size, back to back, each aligned to 256 bytes. Copies share the memory.
class Frames {
public:
    Frames(std::size_t frame_bytes, int count = 1, Memory memory = Memory::device);

    template <class T = std::uint8_t>
    [[nodiscard]] T* at(int frame = 0) const {
        return reinterpret_cast<T*>(data_.get() + frame * pitch());
    }
    [[nodiscard]] std::size_t frame_bytes() const { return frame_bytes_; }
    [[nodiscard]] std::size_t pitch() const { return (frame_bytes_ + 255) / 256 * 256; }
    [[nodiscard]] int count() const { return count_; }

    /// Sets every byte of the first `frames` frames.
    void fill(std::uint8_t byte, int frames) const;

private:
    std::size_t frame_bytes_;
    int count_;
    Memory memory_;
    std::shared_ptr<std::uint8_t> data_;
};

template <class T>
[[nodiscard]] Frames upload(const std::vector<T>& values) {
    Frames buffer(values.size() * sizeof(T));
    copy_now(buffer.at(), values.data(), buffer.frame_bytes());
    return buffer;
}

}  // namespace framepass::bench
