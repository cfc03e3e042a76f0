#pragma once

#include <cstdint>

#include "format/bit_fields.hpp"

namespace framepass {

/// How samples lie in memory. Each has one reader and one writer in src/pixel.
enum class Packing : std::uint8_t {
    // Interleaved channels of one sample type.
    u8x1,
    u8x3,
    u8x4,
    u16x1,
    u16x3,
    f16x1,
    f16x3,
    f32x1,
    f32x3,
    f32x4,
    // Three full-size planes.
    u8_planes,
    f16_planes,
    f32_planes,
    // 8-bit YUV with half-width chroma, in one, two or three planes.
    yuv_packed,
    yuv_semiplanar,
    yuv_planar,
    yuv10_semiplanar,
    // One colour a site, in any depth and packing. The planner calls plain bytes of a mosaic
    // bayer8.
    raw,
    bayer8,
};

/// A format's bytes, apart from their meaning. What varies within a packing is data.
struct Layout {
    Packing packing = Packing::u8x1;
    std::uint8_t chroma_shift_y = 0;  // 1 if two rows share their chroma
    std::uint8_t luma_byte = 0;       // yuv_packed: where the first luma lies in a 4-byte pair
    std::uint8_t red_x = 0;           // Bayer: where the first channel lies in the 2x2 cell
    std::uint8_t red_y = 0;
    bool is_mosaic = false;
    bool is_other_type = false;  // i8 in place of u8, or bf16 in place of f16
    BitFields fields{};          // raw

    friend bool operator==(const Layout&, const Layout&) = default;
};

}  // namespace framepass
