// A slow, plain, double-precision evaluation of a pipeline, one stage at a time. It is the one
// deliberate second copy of the maths: it takes the library's public structs as data, and shares no
// code with it.
//
// A new format of a known family is a row in layout.cpp. A new stage is an `apply` overload.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "framepass/stages.hpp"
#include "reference/layout.hpp"
#include "reference/range.hpp"

namespace framepass::reference {

template <typename... Kinds>
bool holds(const Stage& stage) {
    return (std::holds_alternative<Kinds>(stage) || ...);
}

struct Expectation {
    Size size{};
    Layout layout{};
    std::vector<Range> codes{};  // for each sample of the frame, before rounding
    std::vector<bool> copied{};  // the samples that must keep the input's bits instead, or empty
    Bytes input{};
};

Size output_size(Size input, std::span<const Stage> stages);

/// `frame` may hold NaN, but no infinity. `demosaic(menon)` is not evaluated.
Expectation evaluate(const Format& input, std::span<const Stage> stages, const Format& output,
                     Size size, const Bytes& frame);

struct Verdict {
    std::string fault{};  // the first sample out of tolerance; empty if there is none
    /// The mean of (code - the exact code, rounded) over `counted` samples: those of an 8-bit
    /// frame that are not clamped, nor near a tie, nor left open by their bounds.
    double bias = 0;
    std::size_t counted = 0;
};

/// Allows half a step of the output type beyond each sample's bounds, and one level at 8 bits.
/// Spare bits must be 0, unless the frame is a copy.
Verdict judge(const Expectation& expected, const Bytes& frame);

}  // namespace framepass::reference
