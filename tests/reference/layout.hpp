// The reference's own format table: where each sample of a frame lies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "framepass/format.hpp"
#include "framepass/size.hpp"

namespace framepass::reference {

/// A frame's planes back to back, with no padding.
using Bytes = std::vector<std::uint8_t>;

/// Where one channel's samples lie, counted in samples.
struct Component {
    int plane = 0;
    int offset = 0;
    int step = 1;
    Size block{1, 1};  // the pixels that share a sample
};

struct Layout {
    std::string_view name;
    FormatKind kind;
    SampleType type;
    std::vector<Component> components;  // R G B A, or Y U V, or the only one
};

const std::vector<Layout>& all_layouts();

/// A tensor has one component if its options say so.
Layout layout_of(const Format& format);

/// The channel (0 red, 1 green, 2 blue) that a Bayer format, by its name, holds at a pixel.
int bayer_channel(std::string_view name, int x, int y);

struct PlaneExtent {
    std::size_t first = 0;  // the samples of the planes before it
    std::size_t row_samples = 0;
    std::size_t rows = 0;
};

std::vector<PlaneExtent> planes_of(const Layout& layout, Size size);
std::size_t sample_count(const Layout& layout, Size size);

/// The place in a frame of a component's sample, by the component's own column and row.
inline std::size_t sample_index(std::span<const PlaneExtent> planes, const Component& component,
                                int column, int row) {
    const PlaneExtent& plane = planes[component.plane];
    return plane.first + row * plane.row_samples + component.offset +
           static_cast<std::size_t>(column) * component.step;
}

std::size_t bytes_per_sample(SampleType type);
bool is_float(SampleType type);

/// The largest code of an integer type, and 1 for floats.
double full_scale(SampleType type);

double load_sample(const Bytes& frame, SampleType type, std::size_t index);

}  // namespace framepass::reference
