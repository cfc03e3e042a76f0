// How the lanes of a vector reach their runs. A block is one run of four pixels for each lane.

inline constexpr int block_pixels = 4 * lanes;
using Block = Pixel[4];

/// From `Count` vectors in memory order to `Count` words for each lane.
template <int Count>
FP_FN void deal(I* words) {
    if constexpr (Count == 3) {
        unzip_three(words);
    } else if constexpr (Count > 1) {
        I halves[2][Count / 2];
        FP_UNROLL
        for (std::ptrdiff_t i = 0; i < Count / 2; ++i)
            unzip(words[2 * i], words[2 * i + 1], halves[0][i], halves[1][i]);
        deal<Count / 2>(halves[0]);
        deal<Count / 2>(halves[1]);
        FP_UNROLL
        for (int i = 0; i < Count; ++i) words[i] = halves[i % 2][i / 2];
    }
}

/// And back.
template <int Count>
FP_FN void collect(I* words) {
    if constexpr (Count == 3) {
        zip_three(words);
    } else if constexpr (Count > 1) {
        I halves[2][Count / 2];
        FP_UNROLL
        for (int i = 0; i < Count; ++i) halves[i % 2][i / 2] = words[i];
        collect<Count / 2>(halves[0]);
        collect<Count / 2>(halves[1]);
        FP_UNROLL
        for (std::ptrdiff_t i = 0; i < Count / 2; ++i)
            zip(halves[0][i], halves[1][i], words[2 * i], words[2 * i + 1]);
    }
}

/// Turns channel `c` of four vectors of neighbouring pixels into a block's runs.
FP_FN void deal_channel(Block& pixels, int c) {
    I words[4];
    FP_UNROLL
    for (int i = 0; i < 4; ++i) words[i] = bits_of(pixels[i].c[c]);
    deal<4>(words);
    FP_UNROLL
    for (int i = 0; i < 4; ++i) pixels[i].c[c] = from_bits(words[i]);
}

/// A block that starts at pixel `left`. With `Inside`, it and four pixels either side are in the
/// row.
template <bool Inside>
struct Access {
    static constexpr int run = 4;
    static constexpr bool whole = Inside;
    int left;

    [[nodiscard]] FP_FN I x() const { return splat(left) + shift_left(lane_index(), 2); }

    template <int Bytes>
    FP_FN void load(Row row, I* words) const {
        const int offset = (left >> 2) * Bytes;
        const std::uint8_t* from = row.data + offset;
        std::uint8_t tail[Bytes * lanes];
        if (!Inside && row.bytes - offset < Bytes * lanes) {
            std::memset(tail, 0, sizeof tail);
            std::memcpy(tail, from, row.bytes - offset);
            from = tail;
        }
        if constexpr (Bytes == 2) {
            words[0] = load_shorts(from);
        } else {
            FP_UNROLL
            for (std::size_t i = 0; i < Bytes / 4; ++i) words[i] = load_ints(from + i * sizeof(I));
            deal<Bytes / 4>(words);
        }
    }

    template <int Bytes>
    FP_FN void store(Row row, I* words) const {
        const int offset = (left >> 2) * Bytes;
        const bool is_cut = !Inside && row.bytes - offset < Bytes * lanes;
        std::uint8_t tail[Bytes * lanes];
        std::uint8_t* to = is_cut ? tail : row.data + offset;
        if constexpr (Bytes == 2) {
            store_shorts(words[0], to);
        } else {
            collect<Bytes / 4>(words);
            FP_UNROLL
            for (std::size_t i = 0; i < Bytes / 4; ++i) store_ints(words[i], to + i * sizeof(I));
        }
        if (is_cut) std::memcpy(row.data + offset, tail, row.bytes - offset);
    }

    FP_FN void load_mosaic(Row row, I* words) const {
        const std::uint8_t* from = row.data + left;
        std::uint8_t padded[block_pixels + 12];
        if (!Inside && (left == 0 || left + block_pixels + 4 > row.bytes)) {
            pad_mosaic(row, padded + 4);
            from = padded + 4;
        }
        FP_UNROLL
        for (std::ptrdiff_t i = 0; i < 3; ++i) words[i] = load_ints(from + 4 * i - 4);
    }

    // Fills `to[-4 .. block_pixels + 7]`.
    void pad_mosaic(Row row, std::uint8_t* to) const {
        const int count = std::min(row.bytes - left, block_pixels + 2);
        std::memset(to - 4, 0, block_pixels + 12);
        std::memcpy(to, row.data + left, count);
        for (const int i : {-2, -1, count, count + 1})
            to[i] = row.data[mirrored(left + i, row.bytes)];
    }

    /// Element `x` of `Bytes` bytes in row `y`.
    template <int Bytes>
    FP_FN static void gather(const Surface& source, int plane, int row_bytes, I y, I x, I* words) {
        const std::int64_t extent = std::abs(std::int64_t{source.stride[plane]}) * source.height;
        if (row_bytes < 4 || extent > std::numeric_limits<std::int32_t>::max()) {
            gather_singly<Bytes>(source, plane, y, x, words);
            return;
        }
        const I row = y * splat(source.stride[plane]);
        FP_UNROLL
        for (int i = 0; i < Bytes; i += 4) {
            const I offset = x * splat(Bytes) + splat(i);
            if (i + 4 <= Bytes) {
                words[i / 4] = gather_words(source.data[plane], row + offset);
            } else {
                // The last word of a row is read from further left, so as to end within it.
                const I start = min(offset, splat(row_bytes - 4));
                words[i / 4] =
                    gather_words(source.data[plane], row + start) >> shift_left(offset - start, 3);
            }
        }
    }

    template <int Bytes>
    static void gather_singly(const Surface& source, int plane, I y, I x, I* words) {
        constexpr int count = (Bytes + 3) / 4;
        std::int32_t rows[lanes];
        std::int32_t columns[lanes];
        std::int32_t elements[lanes][count] = {};
        store_ints(y, rows);
        store_ints(x, columns);
        for (int i = 0; i < lanes; ++i) {
            std::memcpy(elements[i],
                        row_of(source, plane, rows[i], 0).data + std::ptrdiff_t{columns[i]} * Bytes,
                        Bytes);
        }
        for (int i = 0; i < count; ++i)
            words[i] = load_ints(reinterpret_cast<std::uint8_t*>(elements) + i * sizeof(I));
        deal<count>(words);
    }
};

using InsideAccess = Access<true>;
using EdgeAccess = Access<false>;
