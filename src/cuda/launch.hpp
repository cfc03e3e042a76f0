// What passes between the host and the kernels.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cuda/row_choice.hpp"
#include "plan/pass.hpp"

namespace framepass::cuda {

inline constexpr int warp_lanes = 32;

/// The running statistics of one item's meter. The last block to finish zeroes it again.
struct MeterState {
    Totals totals;
    unsigned finished_blocks;
};

/// The offsets are of the pass's frames, and the call's values and boxes, in `table`; or, without
/// one, in the bytes that follow this header among the kernel's parameters.
struct alignas(16) LaunchHeader {
    Pass pass;
    const std::byte* table;
    std::uint32_t frames;
    std::uint32_t values;
    std::uint32_t boxes;
    int meters_per_item;
    MeterState* meters;
    ToneCurve* curves;
    int top;  // the target rows to run; even
    int bottom;
};

template <int Capacity>
struct Launch {
    LaunchHeader header;
    alignas(16) std::byte bytes[Capacity];
};

// Launching takes longer the more parameters a kernel declares, so only those that may paint have
// room for many boxes. CUDA 12.1 raised the limit from 4 KB to 32 KB.
inline constexpr int small_capacity = 1280;
inline constexpr int large_capacity = 7168;

/// A kernel takes one Launch. Its grid is tiles across, tiles down and items.
struct Kernel {
    const void* function = nullptr;
    int capacity = 0;
    int threads = 0;
    int tile_width = 0;  // pixels; bytes for a lookup
    int tile_height = 0;
    bool loops = false;  // it works with fewer tiles down than the frame has
};

/// What the frames of a launch have in common.
struct Shape {
    /// Planes and strides are multiples of 16 bytes, and the target's width of 16 pixels.
    bool tidy = false;
    /// A scaling's taps along each axis, if all have 1 or all have 2; else 0.
    int taps = 0;
    /// The pass reads and writes host memory, which needs a kernel that loops.
    bool over_bus = false;
};

// Each gives the fastest kernel that can run the pass. All give the same bytes.
Kernel direct_kernel(const Pass& pass, Shape shape);
Kernel lookup_kernel(const Pass& pass, Shape shape);
Kernel separable_kernel(const Pass& pass, Shape shape);
Kernel warp_kernel(const Pass& pass, Shape shape);

/// Some rows of one plane, on their way from pinned host memory to the device.
struct RowCopy {
    Surface from;
    Surface to;  // with aligned, padded rows
    int plane;
    int row_bytes;
    RowChoice rows;
};

/// The kernel takes one RowCopy, with any grid of blocks of 32 by 8 threads.
const void* row_copy_kernel();

}  // namespace framepass::cuda
