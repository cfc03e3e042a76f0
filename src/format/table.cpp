#include "format/table.hpp"

#include <array>

namespace framepass {
namespace {

using enum Packing;
using Kind = FormatKind;

constexpr Layout packed_yuv(std::uint8_t luma_byte) {
    return {.packing = yuv_packed, .luma_byte = luma_byte};
}
constexpr Layout yuv420(Packing packing) { return {.packing = packing, .chroma_shift_y = 1}; }
constexpr Layout bayer(std::uint8_t red_x, std::uint8_t red_y) {
    return {.packing = bayer8, .red_x = red_x, .red_y = red_y};
}

constexpr auto rows = std::to_array<FormatRow>({
    {"rgb8", Kind::rgb, {u8x3}, false, "bytes R G B"},
    {"bgr8", Kind::rgb, {u8x3}, true, "bytes B G R"},
    {"rgba8", Kind::rgb, {u8x4}, false, "bytes R G B A"},
    {"bgra8", Kind::rgb, {u8x4}, true, "bytes B G R A"},
    {"rgb16", Kind::rgb, {u16x3}, false, "little-endian 16-bit R G B"},
    {"rgb32f", Kind::rgb, {f32x3}, false, "float32 R G B"},
    {"rgba32f", Kind::rgb, {f32x4}, false, "float32 R G B A"},
    {"gray8", Kind::gray, {u8x1}, false, "one byte"},
    {"gray16", Kind::gray, {u16x1}, false, "one little-endian 16-bit word"},
    {"gray32f", Kind::gray, {f32x1}, false, "one float32"},
    {"uyvy", Kind::yuv, packed_yuv(1), false, "4:2:2, bytes U Y0 V Y1"},
    {"yuyv", Kind::yuv, packed_yuv(0), false, "4:2:2, bytes Y0 U Y1 V"},
    {"yvyu", Kind::yuv, packed_yuv(0), true, "4:2:2, bytes Y0 V Y1 U"},
    {"nv12", Kind::yuv, yuv420(yuv_semiplanar), false, "4:2:0, a Y plane and a U V plane"},
    {"nv21", Kind::yuv, yuv420(yuv_semiplanar), true, "4:2:0, a Y plane and a V U plane"},
    {"nv16", Kind::yuv, {yuv_semiplanar}, false, "4:2:2, a Y plane and a U V plane"},
    {"i420", Kind::yuv, yuv420(yuv_planar), false, "4:2:0, planes Y, U, V"},
    {"yv12", Kind::yuv, yuv420(yuv_planar), true, "4:2:0, planes Y, V, U"},
    {"i422", Kind::yuv, {yuv_planar}, false, "4:2:2, planes Y, U, V"},
    {"i444", Kind::yuv, {u8_planes}, false, "4:4:4, planes Y, U, V"},
    {"rggb8", Kind::bayer, bayer(0, 0), false, "8-bit Bayer, rows R G / G B"},
    {"grbg8", Kind::bayer, bayer(1, 0), false, "8-bit Bayer, rows G R / B G"},
    {"gbrg8", Kind::bayer, bayer(0, 1), false, "8-bit Bayer, rows G B / R G"},
    {"bggr8", Kind::bayer, bayer(1, 1), false, "8-bit Bayer, rows B G / G R"},
    {"chw_f32", Kind::tensor, {f32_planes}, false, "a float32 plane for each channel"},
    {"chw_f16", Kind::tensor, {f16_planes}, false, "a float16 plane for each channel"},
    {"chw_u8", Kind::tensor, {u8_planes}, false, "a plane of bytes for each channel"},
    {"hwc_f32", Kind::tensor, {f32x3}, false, "interleaved float32 channels"},
    {"hwc_f16", Kind::tensor, {f16x3}, false, "interleaved float16 channels"},
});

}  // namespace

std::span<const FormatRow> format_table() { return rows; }

const Layout& layout_of(const Format& format) {
    static constexpr Layout one_channel[] = {{u8x1}, {u16x1}, {f16x1}, {f32x1}};  // by SampleType
    const Layout& layout = format.row().layout;
    return format.options().channels == 1
               ? one_channel[static_cast<int>(facts_of(layout.packing).sample)]
               : layout;
}

}  // namespace framepass
