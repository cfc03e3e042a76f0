#pragma once

#include <string>
#include <string_view>
#include <vector>

struct CUstream_st;  // NOLINT(readability-identifier-naming): cudaStream_t points to this

namespace framepass {

/// A cudaStream_t, without needing CUDA's headers. Null is the legacy default stream.
using Stream = CUstream_st*;

enum class DeviceKind { automatic, cpu, cuda };

/// The CPU back end's builds. All give the same bytes; `best` is the fastest that this CPU runs.
enum class InstructionSet { best, scalar, neon, avx2, avx512, avx512_vbmi };

/// Where a pipeline runs.
struct Device {
    DeviceKind kind = DeviceKind::automatic;
    int index = 0;    // of the GPU
    int threads = 0;  // on the CPU; 0 for one per core that the process may use
    InstructionSet instruction_set = InstructionSet::best;

    /// Frames in CUDA memory run on their GPU. Host frames run on the CPU or, if the process
    /// already uses a GPU, on whichever of the two the first few calls show to be faster.
    [[nodiscard]] static Device automatic() { return {}; }
    [[nodiscard]] static Device cpu(int threads = 0, InstructionSet set = InstructionSet::best) {
        return {.kind = DeviceKind::cpu, .threads = threads, .instruction_set = set};
    }
    [[nodiscard]] static Device cuda(int index = 0) {
        return {.kind = DeviceKind::cuda, .index = index};
    }

    friend bool operator==(const Device&, const Device&) = default;
};

/// Reads "auto", "cpu", "cuda", "cuda:N", or "cpu:" and an instruction set, as in "cpu:avx2".
[[nodiscard]] Device parse_device(std::string_view text);
[[nodiscard]] std::string to_string(const Device& device);

struct DeviceInfo {
    Device device;
    std::string description;
};

/// What works on this machine: the CPU once per instruction set, fastest first, then each GPU.
[[nodiscard]] std::vector<DeviceInfo> available_devices();

}  // namespace framepass
