#include "reference/storage.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace framepass::reference {
namespace {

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

/// Where bit `bit` of pixel `x` lies in a packed row, counting each byte from its lowest bit.
int position_in_row(const Layout& layout, int x, int bit) {
    if (layout.packing == Packing::pfnc) return x * layout.depth + bit;
    const int low_bits = layout.depth - 8;
    const int group = group_pixels(layout);
    const int i = x % group;
    if (layout.packing == Packing::gige)
        return x / 2 * 24 + (bit < low_bits ? 8 + 4 * i + bit : 16 * i + bit - low_bits);
    return (x - i) * layout.depth +
           (bit < low_bits ? 8 * group + i * low_bits + bit : 8 * i + bit - low_bits);
}

/// Calls `visit(sample, bit of its code, byte, bit of that byte)` for all of a packed frame.
template <typename Visit>
void for_each_packed_bit(const Layout& layout, Size size, const Visit& visit) {
    const std::size_t row_bytes = planes_of(layout, size).front().row_bytes;
    std::size_t sample = 0;
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x, ++sample) {
            for (int bit = 0; bit < layout.depth; ++bit) {
                const unsigned position = position_in_row(layout, x, bit);
                visit(sample, static_cast<unsigned>(bit), y * row_bytes + position / 8,
                      position % 8);
            }
        }
    }
}

unsigned ordered(const Layout& layout, unsigned word) {
    return layout.big_endian ? word % 256 * 256 + word / 256 : word;
}

}  // namespace

double load_sample(const Bytes& frame, SampleType type, std::size_t index) {
    switch (type) {
        case SampleType::u8: return load<std::uint8_t>(frame, index);
        case SampleType::i8: return load<std::int8_t>(frame, index);
        case SampleType::u16: return load<std::uint16_t>(frame, index);
        case SampleType::f16: return half_value(load<std::uint16_t>(frame, index));
        case SampleType::bf16:
            return std::bit_cast<float>(std::uint32_t{load<std::uint16_t>(frame, index)} << 16U);
        case SampleType::f32: break;
    }
    return load<float>(frame, index);
}

std::vector<double> unpack(const Layout& layout, Size size, const Bytes& frame) {
    std::vector<double> codes(sample_count(layout, size));
    if (layout.packing != Packing::none) {
        for_each_packed_bit(layout, size, [&](auto sample, auto bit, auto byte, auto place) {
            codes[sample] += (frame.at(byte) >> place) % 2U << bit;
        });
    } else if (layout.type == SampleType::u16) {
        for (std::size_t i = 0; i < codes.size(); ++i) {
            const unsigned word = ordered(layout, load<std::uint16_t>(frame, i));
            codes[i] = (word >> layout.shift) % (1U << layout.bits());
        }
    } else {
        for (std::size_t i = 0; i < codes.size(); ++i)
            codes[i] = load_sample(frame, layout.type, i);
    }
    return codes;
}

Bytes pack(const Layout& layout, Size size, std::span<const double> codes) {
    Bytes frame(byte_count(layout, size));
    const auto code = [&](std::size_t i) {
        return static_cast<unsigned>(static_cast<int>(codes[i]));
    };
    if (layout.packing != Packing::none) {
        for_each_packed_bit(layout, size, [&](auto sample, auto bit, auto byte, auto place) {
            frame.at(byte) |= static_cast<std::uint8_t>((code(sample) >> bit) % 2U << place);
        });
        return frame;
    }
    const std::size_t width = bytes_per_sample(layout.type);
    for (std::size_t i = 0; i < codes.size(); ++i) {
        const unsigned word = ordered(layout, code(i) << layout.shift);
        std::memcpy(&frame.at(i * width), &word, width);
    }
    return frame;
}

}  // namespace framepass::reference
