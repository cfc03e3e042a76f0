// The reference's own format table: where each sample of a frame lies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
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

enum class Packing { none, mipi, pfnc, gige };

struct Layout {
    std::string name;
    FormatKind kind;
    SampleType type;
    std::vector<Component> components;  // R G B A, or Y U V, or the only one
    int depth = 0;                      // a sample's bits; 0 for all of its type's
    Packing packing = Packing::none;
    int shift = 0;  // of a sample in its 16-bit word
    bool big_endian = false;

    [[nodiscard]] int bits() const;
    [[nodiscard]] bool is_raw() const {
        return kind == FormatKind::bayer || name.starts_with("mono");
    }
};

const std::vector<Layout>& all_layouts();

/// With the options that move samples: a tensor's channels, and a raw word's shift and byte order.
Layout layout_of(const Format& format);

/// The channel (0 red, 1 green, 2 blue) at a pixel of a pattern such as "rggb".
int bayer_channel(std::string_view pattern, int x, int y);

struct PlaneExtent {
    std::size_t first = 0;  // the samples of the planes before it
    std::size_t row_samples = 0;
    std::size_t rows = 0;
    std::size_t row_bytes = 0;
};

std::vector<PlaneExtent> planes_of(const Layout& layout, Size size);
std::size_t sample_count(const Layout& layout, Size size);
std::size_t byte_count(const Layout& layout, Size size);

/// The pixels that a packed row holds a whole multiple of.
int group_pixels(const Layout& layout);

/// The place in a frame of a component's sample, by the component's own column and row.
inline std::size_t sample_index(std::span<const PlaneExtent> planes, const Component& component,
                                int column, int row) {
    const PlaneExtent& plane = planes[component.plane];
    return plane.first + row * plane.row_samples + component.offset +
           static_cast<std::size_t>(column) * component.step;
}

std::size_t bytes_per_sample(SampleType type);
bool is_float(SampleType type);

/// The largest code of an integer format, and 1 for floats.
double full_scale(const Layout& layout);

}  // namespace framepass::reference
