#include "runtime.hpp"

#include <cstring>
#include <filesystem>
#include <new>
#include <stdexcept>
#include <string>

namespace framepass::bench {
namespace {

[[noreturn]] void fail(const std::string& cause, const std::source_location& where) {
    throw std::runtime_error(cause + " at " +
                             std::filesystem::path(where.file_name()).filename().string() + ":" +
                             std::to_string(where.line()));
}

std::shared_ptr<std::uint8_t> allocate(std::size_t bytes, Memory memory) {
    if (memory == Memory::pageable) {
        static constexpr std::align_val_t page{4096};
        return {static_cast<std::uint8_t*>(operator new(bytes, page)),
                [](void* data) { operator delete(data, page); }};
    }
    const bool pinned = memory == Memory::pinned;
    void* data = nullptr;
    check(pinned ? cudaMallocHost(&data, bytes) : cudaMalloc(&data, bytes));
    return {static_cast<std::uint8_t*>(data), pinned ? cudaFreeHost : cudaFree};
}

}  // namespace

void check(cudaError_t status, std::source_location where) {
    if (status != cudaSuccess) fail(cudaGetErrorString(status), where);
}

void check(NppStatus status, std::source_location where) {
    if (status != NPP_SUCCESS) fail("NPP status " + std::to_string(status), where);
}

OwnedStream make_stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return {stream, cudaStreamDestroy};
}

const cudaDeviceProp& gpu_properties() {
    static const cudaDeviceProp properties = [] {
        cudaDeviceProp result{};
        check(cudaGetDeviceProperties(&result, 0));
        return result;
    }();
    return properties;
}

NppStreamContext npp_context(cudaStream_t stream) {
    const cudaDeviceProp& gpu = gpu_properties();
    NppStreamContext context{};
    context.hStream = stream;
    context.nMultiProcessorCount = gpu.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = gpu.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = gpu.maxThreadsPerBlock;
    context.nSharedMemPerBlock = gpu.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = gpu.major;
    context.nCudaDevAttrComputeCapabilityMinor = gpu.minor;
    check(cudaStreamGetFlags(stream, &context.nStreamFlags));
    return context;
}

void copy_now(void* to, const void* from, std::size_t bytes) {
    check(cudaDeviceSynchronize());
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
    check(cudaDeviceSynchronize());
}

Frames::Frames(std::size_t frame_bytes, int count, Memory memory)
    : frame_bytes_(frame_bytes), count_(count), memory_(memory) {
    data_ = allocate(pitch() * count, memory);
    fill(0, count);  // so that no timed call pays for a page's first touch
}

void Frames::fill(std::uint8_t byte, int frames) const {
    if (memory_ == Memory::device) {
        check(cudaMemset(data_.get(), byte, pitch() * frames));
        check(cudaDeviceSynchronize());
    } else {
        std::memset(data_.get(), byte, pitch() * frames);
    }
}

}  // namespace framepass::bench
