// Readers give a format's codes as floats, in the order that its channels lie in memory.
//
//   Rows<Access, Count>   loads runs from `Count` rows at once; `unpack` then gives each row's
//   pixels.
//                         Two rows start at an even y. A row past the last repeats it.
//   fetch                 gives the pixel at each lane's own position, inside the frame.

FP_FN int held_row(const Surface& surface, int y) {
    return y < surface.height ? y : surface.height - 1;
}

template <SampleType Type, int Channels>
struct ReadInterleaved {
    static constexpr int pixel_bytes = sample_bytes<Type> * Channels;
    static constexpr int channels = Channels;

    FP_FN static Pixel pixel_at(const Pass& pass, const I* words, int index) {
        Pixel pixel{{splat(0.0F), splat(0.0F), splat(0.0F), splat(1.0F)}};
        FP_UNROLL
        for (int c = 0; c < Channels; ++c) {
            pixel.c[c] = decode<Type>(words, index * Channels + c);
            if (Type == SampleType::f32 && pass.scrub_in) pixel.c[c] = zero_nan(pixel.c[c]);
        }
        return pixel;
    }

    template <class Access, int Count>
    struct Rows {
        static constexpr int bytes = Access::run * pixel_bytes;
        Words<bytes> words[Count];

        FP_FN void load(const Access& access, const Pass& /*pass*/, const Surface& source, int y) {
            FP_UNROLL
            for (int r = 0; r < Count; ++r) {
                const Row row =
                    row_of(source, 0, held_row(source, y + r), source.width * pixel_bytes);
                access.template load<bytes>(row, words[r]);
            }
        }

        FP_FN void unpack(const Pass& pass, int r, Pixel* pixels) const {
            FP_UNROLL
            for (int i = 0; i < Access::run; ++i) pixels[i] = pixel_at(pass, words[r], i);
        }
    };

    template <class Access>
    FP_FN static Pixel fetch(const Pass& pass, const Surface& source, I x, I y) {
        Words<pixel_bytes> words;
        Access::template gather<pixel_bytes>(source, 0, source.width * pixel_bytes, y, x, words);
        return pixel_at(pass, words, 0);
    }
};

FP_FN Pixel yuv_pixel(F luma, F first, F second) { return {{luma, first, second, splat(1.0F)}}; }

/// A word holds two pixels. The luma bytes are 0 and 2, or 1 and 3.
struct ReadPackedYuv {
    static constexpr int channels = 3;

    FP_FN static Pixel pixel_at(const Pass& pass, I word, F luma) {
        const int chroma_byte = 1 - pass.source.luma_byte;
        return yuv_pixel(luma, byte_to_float(word, splat(chroma_byte)),
                         byte_to_float(word, splat(chroma_byte + 2)));
    }

    template <class Access, int Count>
    struct Rows {
        Words<Access::run * 2> words[Count];

        FP_FN void load(const Access& access, const Pass& /*pass*/, const Surface& source, int y) {
            FP_UNROLL
            for (int r = 0; r < Count; ++r) {
                const Row row = row_of(source, 0, held_row(source, y + r), pairs_in(source) * 4);
                access.template load<Access::run * 2>(row, words[r]);
            }
        }

        FP_FN void unpack(const Pass& pass, int r, Pixel* pixels) const {
            FP_UNROLL
            for (int i = 0; i < Access::run; ++i) {
                const I word = words[r][i / 2];
                pixels[i] = pixel_at(pass, word,
                                     byte_to_float(word, splat(pass.source.luma_byte + i % 2 * 2)));
            }
        }
    };

    template <class Access>
    FP_FN static Pixel fetch(const Pass& pass, const Surface& source, I x, I y) {
        Words<4> word;
        Access::template gather<4>(source, 0, pairs_in(source) * 4, y, shift_right(x, 1), word);
        const I luma_byte = shift_left(x & splat(1), 1) + splat(int{pass.source.luma_byte});
        return pixel_at(pass, word[0], byte_to_float(word[0], luma_byte));
    }
};

/// A luma plane, and chroma in one interleaved plane or two, `ShiftX` halvings narrower.
/// `SharedRows` promises 4:2:0, so that a pair of rows works its chroma out once.
template <int ChromaPlanes, int ShiftX, SampleType Type = SampleType::u8, bool SharedRows = false>
struct ReadPlanarYuv {
    using General = ReadPlanarYuv<ChromaPlanes, ShiftX, Type>;
    static bool suits(const Layout& layout) { return !SharedRows || layout.chroma_shift_y == 1; }
    static constexpr int channels = 3;
    static constexpr int luma_bytes = sample_bytes<Type>;
    static constexpr int site_samples = 2 / ChromaPlanes;
    static constexpr int site_bytes = site_samples * luma_bytes;

    /// Words hold 10 bits at their top.
    FP_FN static F code(const I* words, int index) {
        if (Type == SampleType::u8) return decode<SampleType::u8>(words, index);
        return to_float(shift_right(words[index / 2], 16 * (index % 2)) & splat(0xFFC0));
    }

    FP_FN static int chroma_row_bytes(const Surface& source) {
        return ((source.width + ShiftX) >> ShiftX) * site_bytes;
    }

    FP_FN static Pixel pixel_at(F luma, const I* first, const I* last, int site) {
        return yuv_pixel(luma, code(first, site * site_samples),
                         code(last, site * site_samples + site_samples - 1));
    }

    template <class Access, int Count>
    struct Rows {
        static constexpr int chroma_bytes = (Access::run >> ShiftX) * site_bytes;
        static constexpr int chroma_rows = SharedRows ? 1 : Count;
        Words<Access::run * luma_bytes> luma[Count];
        Words<chroma_bytes> chroma[chroma_rows][ChromaPlanes];

        FP_FN void load(const Access& access, const Pass& pass, const Surface& source, int y) {
            FP_UNROLL
            for (int r = 0; r < Count; ++r) {
                const int row = held_row(source, y + r);
                access.template load<Access::run * luma_bytes>(
                    row_of(source, 0, row, source.width * luma_bytes), luma[r]);
                if (r >= chroma_rows) continue;
                FP_UNROLL
                for (int p = 0; p < ChromaPlanes; ++p) {
                    access.template load<chroma_bytes>(
                        row_of(source, 1 + p, row >> pass.source.chroma_shift_y,
                               chroma_row_bytes(source)),
                        chroma[r % chroma_rows][p]);
                }
            }
        }

        FP_FN void unpack(const Pass& /*pass*/, int r, Pixel* pixels) const {
            const auto& planes = chroma[r % chroma_rows];
            FP_UNROLL
            for (int i = 0; i < Access::run; ++i) {
                pixels[i] =
                    pixel_at(code(luma[r], i), planes[0], planes[ChromaPlanes - 1], i >> ShiftX);
            }
        }
    };

    template <class Access>
    FP_FN static Pixel fetch(const Pass& pass, const Surface& source, I x, I y) {
        Words<1> luma;
        Words<site_bytes> chroma[ChromaPlanes];
        Access::template gather<luma_bytes>(source, 0, source.width * luma_bytes, y, x, luma);
        FP_UNROLL
        for (int p = 0; p < ChromaPlanes; ++p) {
            Access::template gather<site_bytes>(source, 1 + p, chroma_row_bytes(source),
                                                shift_right(y, pass.source.chroma_shift_y),
                                                shift_right(x, ShiftX), chroma[p]);
        }
        return pixel_at(code(luma, 0), chroma[0], chroma[ChromaPlanes - 1], 0);
    }
};
