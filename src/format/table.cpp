#include "format/table.hpp"

#include <array>
#include <vector>

#include "text/message.hpp"

namespace framepass {
namespace {

using enum Packing;
using Kind = FormatKind;

constexpr Layout packed_yuv(std::uint8_t luma_byte) {
    return {.packing = yuv_packed, .luma_byte = luma_byte};
}
constexpr Layout yuv420(Packing packing) { return {.packing = packing, .chroma_shift_y = 1}; }
constexpr Layout other_type(Packing packing) { return {.packing = packing, .is_other_type = true}; }

std::vector<FormatRow> listed_rows() {
    return {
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
        {"p010", Kind::yuv, yuv420(yuv10_semiplanar), false, "nv12 in the top 10 bits of words"},
        {"chw_f32", Kind::tensor, {f32_planes}, false, "a float32 plane for each channel"},
        {"chw_f16", Kind::tensor, {f16_planes}, false, "a float16 plane for each channel"},
        {"chw_bf16", Kind::tensor, other_type(f16_planes), false,
         "a bfloat16 plane for each channel"},
        {"chw_i8", Kind::tensor, other_type(u8_planes), false, "an int8 plane for each channel"},
        {"chw_u8", Kind::tensor, {u8_planes}, false, "a plane of bytes for each channel"},
        {"hwc_f32", Kind::tensor, {f32x3}, false, "interleaved float32 channels"},
        {"hwc_f16", Kind::tensor, {f16x3}, false, "interleaved float16 channels"},
        {"hwc_bf16", Kind::tensor, other_type(f16x3), false, "interleaved bfloat16 channels"},
        {"hwc_i8", Kind::tensor, other_type(u8x3), false, "interleaved int8 channels"},
    };
}

// Every raw pattern comes in every raw depth.
struct RawPattern {
    std::string_view name;
    std::uint8_t red_x;
    std::uint8_t red_y;
    std::string_view summary;
};

constexpr auto raw_patterns = std::to_array<RawPattern>({
    {"rggb", 0, 0, "Bayer R G / G B"},
    {"grbg", 1, 0, "Bayer G R / B G"},
    {"gbrg", 0, 1, "Bayer G B / R G"},
    {"bggr", 1, 1, "Bayer B G / G R"},
    {"mono", 0, 0, "raw grey"},
});

struct RawDepth {
    std::string_view suffix;
    BitFields fields;
    std::string_view summary;
};

constexpr auto raw_depths = std::to_array<RawDepth>({
    {"8", bit_stream(8), "one byte"},
    {"10", in_words(10), "10 bits in a word"},
    {"12", in_words(12), "12 bits in a word"},
    {"14", in_words(14), "14 bits in a word"},
    {"16", in_words(16), "one 16-bit word"},
    {"10_mipi", split_bytes(10, 4, {0, 8, 16, 24}, {32, 34, 36, 38}),
     "4 pixels in 5 bytes, MIPI CSI-2"},
    {"12_mipi", mipi12_fields, "2 pixels in 3 bytes, MIPI CSI-2"},
    {"14_mipi", split_bytes(14, 4, {0, 8, 16, 24}, {32, 38, 44, 50}),
     "4 pixels in 7 bytes, MIPI CSI-2"},
    {"10_pfnc", bit_stream(10), "a little-endian stream of 10-bit samples"},
    {"12_pfnc", bit_stream(12), "a little-endian stream of 12-bit samples"},
    {"10_gige", split_bytes(10, 2, {0, 16, 24, 40}, {8, 12, 32, 36}),
     "2 pixels in 3 bytes, GigE Vision"},
    {"12_gige", split_bytes(12, 2, {0, 16, 24, 40}, {8, 12, 32, 36}),
     "2 pixels in 3 bytes, GigE Vision"},
});

std::vector<FormatRow> all_rows() {
    std::vector<FormatRow> rows = listed_rows();
    for (const RawPattern& pattern : raw_patterns) {
        const bool is_mosaic = pattern.name != "mono";
        for (const RawDepth& depth : raw_depths) {
            rows.push_back({concat(pattern.name, depth.suffix),
                            is_mosaic ? Kind::bayer : Kind::gray,
                            {.packing = raw,
                             .red_x = pattern.red_x,
                             .red_y = pattern.red_y,
                             .is_mosaic = is_mosaic,
                             .fields = depth.fields},
                            false,
                            concat(pattern.summary, ", ", depth.summary)});
        }
    }
    return rows;
}

}  // namespace

std::span<const FormatRow> format_table() {
    // Never destroyed: formats point into it, and may be static themselves.
    static const auto* const rows = new std::vector<FormatRow>(all_rows());
    return *rows;
}

const Layout& layout_of(const Format& format) {
    // By whether it is the packing's other type, then by SampleType.
    static constexpr Layout one_channel[2][4] = {{{u8x1}, {u16x1}, {f16x1}, {f32x1}},
                                                 {other_type(u8x1), {}, other_type(f16x1), {}}};
    const Layout& layout = format.row().layout;
    if (format.options().channels != 1) return layout;
    return one_channel[layout.is_other_type ? 1 : 0]
                      [static_cast<int>(facts_of(layout.packing).sample)];
}

}  // namespace framepass
