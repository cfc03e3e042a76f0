#pragma once

#include <span>
#include <string>

#include "format/packing.hpp"
#include "framepass/format.hpp"

namespace framepass {

struct FormatRow {
    std::string name;
    FormatKind kind;
    Layout layout;
    bool reversed;  // blue comes before red, or V before U
    std::string summary;
};

std::span<const FormatRow> format_table();

/// The row's layout, or its one-channel form for a tensor with one channel.
const Layout& layout_of(const Format& format);

}  // namespace framepass
