#include "realtime/counters.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <new>

#ifdef FRAMEPASS_TEST_CUDA
#include <cuda_runtime_api.h>
#endif

using framepass::test::counters;

// The memory comes from the C library, where the sanitizers still see it.
void* operator new(std::size_t bytes, std::align_val_t alignment) {
    void* memory = nullptr;
    if (!counters.host.grants() ||
        posix_memalign(&memory, std::max(sizeof memory, static_cast<std::size_t>(alignment)),
                       bytes) != 0) {
        throw std::bad_alloc();
    }
    return memory;
}

void* operator new(std::size_t bytes) {
    return operator new(bytes, std::align_val_t{alignof(std::max_align_t)});
}

void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
    return counters.host.grants() ? std::malloc(bytes) : nullptr;
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}

// The linker's --wrap sends calls of NAME to __wrap_NAME, and calls of __real_NAME to NAME.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming,
// bugprone-macro-parentheses)
#define WRAP(Result, name, ...)                   \
    extern "C" Result __real_##name(__VA_ARGS__); \
    extern "C" Result __wrap_##name(__VA_ARGS__)

WRAP(void*, aligned_alloc, std::size_t alignment, std::size_t bytes) {
    return counters.host.grants() ? __real_aligned_alloc(alignment, bytes) : nullptr;
}

WRAP(void*, pthreadpool_create, std::size_t threads) {
    return counters.host.grants() ? __real_pthreadpool_create(threads) : nullptr;
}

#ifdef FRAMEPASS_TEST_CUDA
namespace {

cudaError_t count_block(cudaError_t status) {
    if (status == cudaSuccess) ++counters.cuda_blocks;
    return status;
}

}  // namespace

WRAP(cudaError_t, cudaMalloc, void** memory, std::size_t bytes) {
    return counters.cuda.grants() ? count_block(__real_cudaMalloc(memory, bytes))
                                  : cudaErrorMemoryAllocation;
}

WRAP(cudaError_t, cudaHostAlloc, void** memory, std::size_t bytes, unsigned flags) {
    return counters.cuda.grants() ? count_block(__real_cudaHostAlloc(memory, bytes, flags))
                                  : cudaErrorMemoryAllocation;
}

WRAP(cudaError_t, cudaEventCreateWithFlags, cudaEvent_t* event, unsigned flags) {
    return counters.cuda.grants() ? __real_cudaEventCreateWithFlags(event, flags)
                                  : cudaErrorMemoryAllocation;
}

WRAP(cudaError_t, cudaFree, void* memory) {
    if (memory) --counters.cuda_blocks;
    return __real_cudaFree(memory);
}

WRAP(cudaError_t, cudaFreeHost, void* memory) {
    if (memory) --counters.cuda_blocks;
    return __real_cudaFreeHost(memory);
}

WRAP(cudaError_t, cudaEventSynchronize, cudaEvent_t event) {
    // Waiting for an event that has happened is no wait.
    if (cudaEventQuery(event) == cudaErrorNotReady) ++counters.waits;
    return __real_cudaEventSynchronize(event);
}

WRAP(cudaError_t, cudaStreamSynchronize, cudaStream_t stream) {
    ++counters.waits;
    return __real_cudaStreamSynchronize(stream);
}

WRAP(cudaError_t, cudaLaunchKernelExC, const cudaLaunchConfig_t* config, const void* kernel,
     void** arguments) {
    ++counters.launches;
    return __real_cudaLaunchKernelExC(config, kernel, arguments);
}
#endif
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming,
// bugprone-macro-parentheses)
