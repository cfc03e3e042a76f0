#pragma once

#include "framepass/format.hpp"

namespace framepass {

/// The codes of black and white in an RGB, grey, Bayer or tensor format.
struct Levels {
    double black = 0;
    double white = 1;
    double opaque = 1;  // alpha's code
};

inline bool is_integer(SampleType sample) {
    return sample == SampleType::u8 || sample == SampleType::u16;
}

inline double full_scale(SampleType sample) {
    if (!is_integer(sample)) return 1;
    return sample == SampleType::u8 ? 255 : 65535;
}

inline Levels levels_of(const Format& format) {
    const double full = full_scale(format.sample_type());
    const double white = format.options().white.value_or(full);
    return {format.options().black.value_or(0), white,
            is_integer(format.sample_type()) ? full : white};
}

}  // namespace framepass
