#include "framepass/pinned.hpp"

#include <cstdlib>

#include "cuda/backend.hpp"
#include "text/message.hpp"

namespace framepass {
namespace {

std::shared_ptr<void> checked_pin(const void* data, std::size_t bytes, bool read_only) {
    if (!data || bytes == 0) refuse("memory to pin must be neither null nor empty");
    return cuda::pin(const_cast<void*>(data), bytes, read_only);
}

}  // namespace

PinnedRange::PinnedRange(void* data, std::size_t bytes)
    : registration_(checked_pin(data, bytes, false)) {}

PinnedRange::PinnedRange(const void* data, std::size_t bytes)
    : registration_(checked_pin(data, bytes, true)) {}

PinnedBuffer::PinnedBuffer(std::size_t bytes) : size_(bytes) {
    if (bytes == 0) refuse("a pinned buffer must not be empty");
    memory_ = cuda::allocate_pinned(bytes);
    if (memory_) return;
    void* ordinary = nullptr;
    if (posix_memalign(&ordinary, 256, bytes) != 0) {
        throw Error(ErrorKind::out_of_memory, concat("out of host memory for ", bytes, " bytes"));
    }
    memory_.reset(ordinary, std::free);
}

}  // namespace framepass
