#pragma once

#include <array>

#include "framepass/format.hpp"

namespace framepass {

/// The codes of black and white in an RGB, grey, Bayer or tensor format. An i8 tensor's are counted
/// from -128.
struct Levels {
    double black = 0;
    double white = 1;
    double opaque = 1;                   // alpha's code
    std::array<double, 4> cell_black{};  // in the reading order of a 2x2 cell

    friend bool operator==(const Levels&, const Levels&) = default;
};

inline bool is_integer(SampleType sample) {
    return sample == SampleType::u8 || sample == SampleType::u16 || sample == SampleType::i8;
}

/// The largest code. p010's codes are whole words.
inline double full_scale(const Format& format) {
    if (!is_integer(format.sample_type())) return 1;
    return (1 << (format.kind() == FormatKind::yuv ? 8 * format.sample_bytes() : format.bits())) -
           1;
}

inline Levels levels_of(const Format& format) {
    const FormatOptions& options = format.options();
    Levels levels{.white = options.white.value_or(full_scale(format))};
    levels.opaque = is_integer(format.sample_type()) ? full_scale(format) : levels.white;
    for (std::size_t site = 0; site < 4 && !options.black.empty(); ++site) {
        levels.cell_black[site] = options.black[site % options.black.size()];
    }
    levels.black = levels.cell_black[0];
    if (format.sample_type() == SampleType::i8) {
        levels.black = 128 + options.zero_point.value_or(0);
        levels.white = levels.black + 1 / options.scale.value_or(1.0 / 127);
    }
    return levels;
}

}  // namespace framepass
