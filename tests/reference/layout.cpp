#include "reference/layout.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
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

double half_value(unsigned bits) {
    const int exponent = static_cast<int>((bits >> 10U) & 31U);
    const unsigned fraction = bits & 1023U;
    if (exponent == 31 && fraction != 0) return std::numeric_limits<double>::quiet_NaN();
    double value = std::ldexp(fraction + (exponent == 0 ? 0 : 1024), std::max(exponent, 1) - 25);
    if (exponent == 31) value = std::numeric_limits<double>::infinity();
    return (bits & 0x8000U) != 0 ? -value : value;
}

template <typename Sample>
Sample load(const Bytes& frame, std::size_t index) {
    static_assert(std::endian::native == std::endian::little);
    Sample sample{};
    std::memcpy(&sample, &frame.at(index * sizeof sample), sizeof sample);
    return sample;
}

}  // namespace

const std::vector<Layout>& all_layouts() {
    using enum FormatKind;
    using enum SampleType;
    static const Components single(1);
    static const std::vector<Layout> table{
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
        {"rggb8", bayer, u8, single},
        {"grbg8", bayer, u8, single},
        {"gbrg8", bayer, u8, single},
        {"bggr8", bayer, u8, single},
        {"chw_f32", tensor, f32, planar({1, 1})},
        {"chw_f16", tensor, f16, planar({1, 1})},
        {"chw_u8", tensor, u8, planar({1, 1})},
        {"hwc_f32", tensor, f32, interleaved("rgb")},
        {"hwc_f16", tensor, f16, interleaved("rgb")},
    };
    return table;
}

Layout layout_of(const Format& format) {
    const auto row = std::ranges::find(all_layouts(), format.name(), &Layout::name);
    if (row == all_layouts().end())
        throw std::logic_error("the reference has no format " + std::string(format.name()));
    Layout layout = *row;
    if (format.options().channels == 1) layout.components = Components(1);
    return layout;
}

int bayer_channel(std::string_view name, int x, int y) {
    return static_cast<int>(std::string_view("rgb").find(name[y % 2 * 2 + x % 2]));
}

std::vector<PlaneExtent> planes_of(const Layout& layout, Size size) {
    std::vector<PlaneExtent> planes(
        std::ranges::max(layout.components, {}, &Component::plane).plane + 1);
    for (const Component& component : layout.components) {
        PlaneExtent& plane = planes[component.plane];
        plane.row_samples =
            std::max(plane.row_samples, blocks(size.width, component.block.width) * component.step);
        plane.rows = blocks(size.height, component.block.height);
    }
    for (std::size_t i = 1; i < planes.size(); ++i)
        planes[i].first = planes[i - 1].first + planes[i - 1].row_samples * planes[i - 1].rows;
    return planes;
}

std::size_t sample_count(const Layout& layout, Size size) {
    const PlaneExtent last = planes_of(layout, size).back();
    return last.first + last.row_samples * last.rows;
}

std::size_t bytes_per_sample(SampleType type) {
    if (type == SampleType::u8) return 1;
    return type == SampleType::f32 ? 4 : 2;
}

bool is_float(SampleType type) { return type == SampleType::f16 || type == SampleType::f32; }

double full_scale(SampleType type) {
    if (is_float(type)) return 1;
    return type == SampleType::u8 ? 255 : 65535;
}

double load_sample(const Bytes& frame, SampleType type, std::size_t index) {
    switch (type) {
        case SampleType::u8: return load<std::uint8_t>(frame, index);
        case SampleType::u16: return load<std::uint16_t>(frame, index);
        case SampleType::f16: return half_value(load<std::uint16_t>(frame, index));
        case SampleType::f32: break;
    }
    return load<float>(frame, index);
}

}  // namespace framepass::reference
