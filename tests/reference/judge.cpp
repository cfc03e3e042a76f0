#include <cstring>
#include <sstream>

#include "reference/reference.hpp"

namespace framepass::reference {
namespace {

/// Past this a float32 engine may overflow between stages, so any result is allowed.
constexpr double overflow = 1e30;

double rounding_allowance(SampleType type, Range code) {
    switch (type) {
        case SampleType::u8: return 1;
        case SampleType::u16: return 0.5;
        case SampleType::f16: return std::max(magnitude(code) * 0x1p-11, 0x1p-25);
        case SampleType::f32: break;
    }
    return magnitude(code) * 0x1p-24;
}

bool is_within(SampleType type, Range code, double actual) {
    if (!(magnitude(code) < overflow)) return true;
    const Range allowed = widened(code, rounding_allowance(type, code));
    if (type == SampleType::f16 && std::isinf(actual)) {
        constexpr double largest_half = 65504;
        return actual > 0 ? allowed.high > largest_half : allowed.low < -largest_half;
    }
    return allowed.low <= actual && actual <= allowed.high;
}

bool shows_bias(Range code) {
    return code.value > 0.5 && code.value < 254.5 && code.high - code.low < 16 &&
           std::abs(code.value - std::round(code.value)) < 0.4;
}

}  // namespace

Verdict judge(const Expectation& expected, const Bytes& frame) {
    const std::size_t width = bytes_per_sample(expected.type);
    std::ostringstream fault;
    if (frame.size() != expected.codes.size() * width) {
        fault << "the frame has " << frame.size() << " bytes, not "
              << expected.codes.size() * width;
        return {fault.str()};
    }
    Verdict verdict;
    for (std::size_t i = 0; i < expected.codes.size(); ++i) {
        const double actual = load_sample(frame, expected.type, i);
        const Range code = expected.codes[i];
        if (expected.copied[i]) {
            if (std::memcmp(&frame[i * width], &expected.input[i * width], width) == 0) continue;
            fault << "byte " << i * width << " holds " << actual << ", not a copy of the input's "
                  << load_sample(expected.input, expected.type, i);
            return {fault.str()};
        }
        if (!is_within(expected.type, code, actual)) {
            fault << "byte " << i * width << " holds " << actual << ", and the reference "
                  << code.value << " (" << code.low << " to " << code.high << ")";
            return {fault.str()};
        }
        if (expected.type == SampleType::u8 && shows_bias(code)) {
            verdict.bias += actual - std::round(code.value);
            ++verdict.counted;
        }
    }
    if (verdict.counted > 0) verdict.bias /= static_cast<double>(verdict.counted);
    return verdict;
}

}  // namespace framepass::reference
