#include "cuda/access.cuh"

namespace framepass::cuda {
namespace {

__global__ void copy_rows(const __grid_constant__ RowCopy copy) {
    constexpr int in_flight = 4;
    for (int index = static_cast<int>(blockIdx.x * blockDim.y + threadIdx.y);
         index < copy.rows.count(); index += static_cast<int>(gridDim.x * blockDim.y)) {
        const int y = copy.rows.row(index);
        if (y < 0) continue;
        const Row from = row_of(copy.from, copy.plane, y, copy.row_bytes);
        const Row to = row_of(copy.to, copy.plane, y, copy.row_bytes);
        for (int first = 0; 16 * first < copy.row_bytes; first += in_flight * warp_lanes) {
            Words<16> words[in_flight];
            FP_UNROLL
            for (int i = 0; i < in_flight; ++i) {
                Access<16, false>{first + i * warp_lanes, nullptr}.load<16>(from, words[i]);
            }
            FP_UNROLL
            for (int i = 0; i < in_flight; ++i) {
                Access<16, true>{first + i * warp_lanes, nullptr}.store<16>(to, words[i]);
            }
        }
    }
}

}  // namespace

const void* row_copy_kernel() { return reinterpret_cast<const void*>(copy_rows); }

}  // namespace framepass::cuda
