// The floor, and the peers' kernels for the steps that NPP has no call for.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

namespace framepass::bench {

/// For each of `items` frames, `pitch` bytes apart, the first `bytes` bytes.
struct Extent {
    std::uint8_t* data;
    std::size_t pitch;
    std::size_t bytes;
};

/// Only reads and writes. Like framepass's kernels, it is a programmatic dependent launch.
void move_bytes(Extent from, Extent to, int items, cudaStream_t stream);

/// The state of `enhance` on the device. It starts zeroed, and `make_gains` zeroes the sums again.
struct ToneCurve {
    float log_sum;
    int max_bits;  // a float's bits, which order like the float when it is not negative
    float gains[256];
};

// One plain kernel a step. Pixels are packed rgb8, and their count is a multiple of four.
void take_value(const std::uint8_t* rgb, float* value, int pixels, cudaStream_t stream);
void find_max(const float* value, int pixels, ToneCurve* curve, cudaStream_t stream);
void sum_logs(const float* value, int pixels, ToneCurve* curve, cudaStream_t stream);
void make_gains(ToneCurve* curve, int pixels, float max_gain, cudaStream_t stream);
void apply_gains(const std::uint8_t* rgb, std::uint8_t* out, int pixels, const ToneCurve* curve,
                 cudaStream_t stream);

// The same by hand: both statistics in one pass, and four pixels a thread.
void meter_quads(const std::uint8_t* rgb, int pixels, ToneCurve* curve, cudaStream_t stream);
void apply_gains_to_quads(const std::uint8_t* rgb, std::uint8_t* out, int pixels,
                          const ToneCurve* curve, cudaStream_t stream);

/// Packed rgb8 frames, back to back, to planes of `table`'s 256 values as float32 or float16.
void look_up_planes(const std::uint8_t* rgb, void* planes, bool as_f16, const float* table,
                    int pixels, int frames, cudaStream_t stream);

/// The homography recipe on rgba32f(white=255) frames, back to back.
void homography_planes(const float* rgba, int width, int height, float* planes, int frames,
                       cudaStream_t stream);

/// Each site of the Bayer cell, in reading order, becomes (code - black) * gain.
struct SiteLevels {
    float black;
    float gains[4];
};

/// 12-bit MIPI rows to 16-bit words, with levels and white balance. The width is a multiple of 8.
void unpack_and_balance(const std::uint8_t* packed, std::uint16_t* mosaic, int width, int height,
                        const SiteLevels& levels, cudaStream_t stream);

struct ColorTwist {
    float rows[3][4];  // three weights and an offset each
};

/// The colour matrix, then the sRGB curve, from rgb16 to rgb8. Four pixels a thread.
void twist_and_encode(const std::uint16_t* linear, std::uint8_t* rgb, int pixels,
                      const ColorTwist& twist, cudaStream_t stream);

struct Box {
    int left, top, width, height;
    float color[3];
};

void blend_box(std::uint8_t* rgb, int stride, const Box& box, float opacity, cudaStream_t stream);

}  // namespace framepass::bench
