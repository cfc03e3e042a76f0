// A block's item: its frames and values, and the ordering of its kernel with those around it.
#pragma once

#include "cuda/lanes.cuh"

namespace framepass::cuda {

struct ItemContext : OpContext {
    Frame frame;
    const Box* boxes;
};

template <int Capacity>
FP_FN ItemContext item_of(const Launch<Capacity>& launch) {
    const LaunchHeader& header = launch.header;
    const std::byte* table = header.table ? header.table : launch.bytes;
    const Frame frame = value_at<Frame>(table, header.frames + blockIdx.z * sizeof(Frame));
    return {{table + header.values + frame.values,
             header.readings + blockIdx.z * header.meters_per_item},
            frame,
            &value_at<Box>(table, header.boxes) + frame.first_box};
}

// From Hopper on, kernels are launched to overlap the end of the one before them on the stream.
// Every thread must call `wait_for_earlier_work` before it touches a frame or a meter, and before
// it ends.
FP_FN void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

FP_FN void wait_for_earlier_work() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

}  // namespace framepass::cuda
