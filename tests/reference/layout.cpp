#include "reference/layout.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace framepass::reference {
namespace {

using Components = std::vector<Component>;

/// One plane whose pixels hold their channels in the order of `letters`.
Components interleaved(std::string_view letters) {
    Components components;
    for (const char channel : std::string_view("rgba").substr(0, letters.size())) {
        components.push_back({.offset = static_cast<int>(letters.find(channel)),
                              .step = static_cast<int>(letters.size())});
    }
    return components;
}

Components packed_422(std::string_view letters) {
    const auto at = [&](char letter) { return static_cast<int>(letters.find(letter)); };
    return {{0, at('y'), 2}, {0, at('u'), 4, {2, 1}}, {0, at('v'), 4, {2, 1}}};
}

Components semi_planar(Size block, int u_offset) {
    return {{}, {1, u_offset, 2, block}, {1, 1 - u_offset, 2, block}};
}

Components planar(Size block, int second_plane = 1) {
    return {{}, {second_plane, 0, 1, block}, {3 - second_plane, 0, 1, block}};
}

std::size_t blocks(int pixels, int block) { return (pixels + block - 1) / block; }

std::size_t row_bytes(const Layout& layout, std::size_t samples) {
    const int group = group_pixels(layout);
    const std::size_t groups = blocks(static_cast<int>(samples), group);
    switch (layout.packing) {
        case Packing::mipi: return groups * group * layout.depth / 8;
        case Packing::pfnc: return (samples * layout.depth + 7) / 8;
        case Packing::gige: return groups * 3;
        case Packing::none: break;
    }
    return samples * bytes_per_sample(layout.type);
}

void add_raw_layouts(std::vector<Layout>& table, const std::string& pattern) {
    const FormatKind kind = pattern == "mono" ? FormatKind::gray : FormatKind::bayer;
    const auto add = [&](int depth, const char* suffix, Packing packing) {
        const bool words = depth > 8 && packing == Packing::none;
        table.push_back({pattern + std::to_string(depth) + suffix, kind,
                         words ? SampleType::u16 : SampleType::u8, Components(1), depth, packing});
    };
    for (const int depth : {8, 10, 12, 14, 16}) add(depth, "", Packing::none);
    for (const int depth : {10, 12, 14}) add(depth, "_mipi", Packing::mipi);
    for (const int depth : {10, 12}) add(depth, "_pfnc", Packing::pfnc);
    for (const int depth : {10, 12}) add(depth, "_gige", Packing::gige);
}

std::vector<Layout> make_table() {
    using enum FormatKind;
    using enum SampleType;
    const Components single(1);
    std::vector<Layout> table{
        {"rgb8", rgb, u8, interleaved("rgb")},
        {"bgr8", rgb, u8, interleaved("bgr")},
        {"rgba8", rgb, u8, interleaved("rgba")},
        {"bgra8", rgb, u8, interleaved("bgra")},
        {"rgb16", rgb, u16, interleaved("rgb")},
        {"rgb32f", rgb, f32, interleaved("rgb")},
        {"rgba32f", rgb, f32, interleaved("rgba")},
        {"gray8", gray, u8, single},
        {"gray16", gray, u16, single},
        {"gray32f", gray, f32, single},
        {"uyvy", yuv, u8, packed_422("uyvy")},
        {"yuyv", yuv, u8, packed_422("yuyv")},
        {"yvyu", yuv, u8, packed_422("yvyu")},
        {"nv12", yuv, u8, semi_planar({2, 2}, 0)},
        {"nv21", yuv, u8, semi_planar({2, 2}, 1)},
        {"nv16", yuv, u8, semi_planar({2, 1}, 0)},
        {"i420", yuv, u8, planar({2, 2})},
        {"yv12", yuv, u8, planar({2, 2}, 2)},
        {"i422", yuv, u8, planar({2, 1})},
        {"i444", yuv, u8, planar({1, 1})},
        {"p010", yuv, u16, semi_planar({2, 2}, 0), 10, Packing::none, 6},
        {"chw_f32", tensor, f32, planar({1, 1})},
        {"chw_f16", tensor, f16, planar({1, 1})},
        {"chw_bf16", tensor, bf16, planar({1, 1})},
        {"chw_i8", tensor, i8, planar({1, 1})},
        {"chw_u8", tensor, u8, planar({1, 1})},
        {"hwc_f32", tensor, f32, interleaved("rgb")},
        {"hwc_f16", tensor, f16, interleaved("rgb")},
        {"hwc_bf16", tensor, bf16, interleaved("rgb")},
        {"hwc_i8", tensor, i8, interleaved("rgb")},
    };
    for (const char* pattern : {"rggb", "grbg", "gbrg", "bggr", "mono"})
        add_raw_layouts(table, pattern);
    return table;
}

}  // namespace

int Layout::bits() const {
    return depth > 0 ? depth : 8 * static_cast<int>(bytes_per_sample(type));
}

const std::vector<Layout>& all_layouts() {
    static const std::vector<Layout> table = make_table();
    return table;
}

Layout layout_of(const Format& format) {
    const auto row = std::ranges::find(all_layouts(), format.name(), &Layout::name);
    if (row == all_layouts().end())
        throw std::logic_error("the reference has no format " + std::string(format.name()));
    Layout layout = *row;
    if (format.options().channels == 1) layout.components = Components(1);
    layout.shift = format.options().shift.value_or(layout.shift);
    layout.big_endian = format.options().endian == Endian::big;
    return layout;
}

int bayer_channel(std::string_view pattern, int x, int y) {
    return static_cast<int>(std::string_view("rgb").find(pattern[y % 2 * 2 + x % 2]));
}

std::vector<PlaneExtent> planes_of(const Layout& layout, Size size) {
    std::vector<PlaneExtent> planes(
        std::ranges::max(layout.components, {}, &Component::plane).plane + 1);
    for (const Component& component : layout.components) {
        PlaneExtent& plane = planes[component.plane];
        plane.row_samples =
            std::max(plane.row_samples, blocks(size.width, component.block.width) * component.step);
        plane.rows = blocks(size.height, component.block.height);
        plane.row_bytes = row_bytes(layout, plane.row_samples);
    }
    for (std::size_t i = 1; i < planes.size(); ++i)
        planes[i].first = planes[i - 1].first + planes[i - 1].row_samples * planes[i - 1].rows;
    return planes;
}

std::size_t sample_count(const Layout& layout, Size size) {
    const PlaneExtent last = planes_of(layout, size).back();
    return last.first + last.row_samples * last.rows;
}

std::size_t byte_count(const Layout& layout, Size size) {
    std::size_t count = 0;
    for (const PlaneExtent& plane : planes_of(layout, size)) count += plane.row_bytes * plane.rows;
    return count;
}

int group_pixels(const Layout& layout) {
    if (layout.packing == Packing::mipi) return layout.depth == 12 ? 2 : 4;
    return layout.packing == Packing::gige ? 2 : 1;
}

std::size_t bytes_per_sample(SampleType type) {
    if (type == SampleType::u8 || type == SampleType::i8) return 1;
    return type == SampleType::f32 ? 4 : 2;
}

bool is_float(SampleType type) {
    return type == SampleType::f16 || type == SampleType::bf16 || type == SampleType::f32;
}

double full_scale(const Layout& layout) {
    if (is_float(layout.type)) return 1;
    return layout.type == SampleType::i8 ? 127 : (1U << layout.bits()) - 1;
}

}  // namespace framepass::reference
