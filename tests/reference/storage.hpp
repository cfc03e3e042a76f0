// Between a frame's bytes and its samples' codes, which are in the order of `sample_index`.
#pragma once

#include <span>
#include <vector>

#include "reference/layout.hpp"

namespace framepass::reference {

double load_sample(const Bytes& frame, SampleType type, std::size_t index);

std::vector<double> unpack(const Layout& layout, Size size, const Bytes& frame);

/// For integer formats. Spare bits, and the pixels that a row's last group lacks, are 0.
Bytes pack(const Layout& layout, Size size, std::span<const double> codes);

}  // namespace framepass::reference
