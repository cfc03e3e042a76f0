#pragma once

#include <span>
#include <string_view>

#include "format/layout.hpp"
#include "framepass/format.hpp"

namespace framepass {

struct FormatRow {
    std::string_view name;
    FormatKind kind;
    Layout layout;
    bool reversed;  // blue comes before red, or V before U
    std::string_view summary;
};

std::span<const FormatRow> format_table();

/// What follows from a packing.
struct PackingFacts {
    std::string_view name;
    SampleType sample;
    int channels;
    int planes;
};

const PackingFacts& facts_of(Packing packing);
std::size_t bytes_of(SampleType sample);
PlaneShape plane_shape(const Layout& layout, Size size, int plane);

/// The row's layout, or its one-channel form for a tensor with one channel.
Layout layout_of(const Format& format);

}  // namespace framepass
