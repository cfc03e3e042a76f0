// Every raw depth and packing, as data: where the bits of four neighbouring samples lie.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace framepass {

/// Bits of a little-endian stream. A field does not cross a multiple of 32.
struct BitField {
    std::uint8_t first = 0;
    std::uint8_t count = 0;

    friend bool operator==(const BitField&, const BitField&) = default;
};

/// Sample i is its `high` field followed by its `low` one.
struct BitFields {
    std::uint8_t bits = 0;
    std::uint8_t run_bytes = 0;     // of four samples
    std::uint8_t group_pixels = 1;  // a row holds whole groups
    BitField high[4]{};
    BitField low[4]{};

    friend bool operator==(const BitFields&, const BitFields&) = default;
};

constexpr BitField bit_field(int first, int count) {
    return {static_cast<std::uint8_t>(count > 0 ? first : 0), static_cast<std::uint8_t>(count)};
}

constexpr BitFields bit_stream(int bits) {
    BitFields fields{static_cast<std::uint8_t>(bits), static_cast<std::uint8_t>(bits / 2)};
    for (int i = 0; i < 4; ++i) {
        const int low_count = std::min(bits, 32 - i * bits % 32);
        fields.low[i] = bit_field(i * bits, low_count);
        fields.high[i] = bit_field(32, bits - low_count);
    }
    return fields;
}

/// Each sample in a 16-bit word, above `shift` spare bits. `bits` is over 8.
constexpr BitFields in_words(int bits, int shift = 0, bool big_endian = false) {
    BitFields fields{static_cast<std::uint8_t>(bits), 8};
    for (int i = 0; i < 4; ++i) {
        fields.low[i] =
            big_endian ? bit_field(16 * i + 8 + shift, 8 - shift) : bit_field(16 * i + shift, bits);
        fields.high[i] = bit_field(16 * i, bits - fields.low[i].count);
    }
    return fields;
}

/// Each sample's top 8 bits are a byte of their own, and the rest lie elsewhere.
constexpr BitFields split_bytes(int bits, int group_pixels, std::array<int, 4> high,
                                std::array<int, 4> low) {
    BitFields fields{static_cast<std::uint8_t>(bits),
                     static_cast<std::uint8_t>(std::max(high[3], low[3]) / 8 + 1),
                     static_cast<std::uint8_t>(group_pixels)};
    for (int i = 0; i < 4; ++i) {
        fields.high[i] = bit_field(high[i], 8);
        fields.low[i] = bit_field(low[i], bits - 8);
    }
    return fields;
}

inline constexpr BitFields mipi12_fields = split_bytes(12, 2, {0, 8, 24, 32}, {16, 20, 40, 44});

constexpr int packed_row_bytes(const BitFields& fields, int width) {
    const int pixels = (width + fields.group_pixels - 1) & -fields.group_pixels;
    return (pixels * fields.run_bytes + 3) / 4;
}

}  // namespace framepass
