// The pixel maths, with a CUDA thread as the one lane.
#pragma once

#include <cuda_fp16.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "cuda/launch.hpp"
#include "pixel/taps.hpp"

#define FP_FN __device__ __forceinline__
#define FP_DISPATCH __host__ __device__ __forceinline__
#define FP_UNROLL _Pragma("unroll")

namespace framepass::cuda {

// clang-format off: each file needs those before it
#include "pixel/scalar_lanes.inl"
#include "pixel/pixel.inl"
#include "pixel/tone_curve.inl"
// clang-format on

inline constexpr unsigned all_lanes = 0xFFFFFFFF;

}  // namespace framepass::cuda
