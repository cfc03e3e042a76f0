// Kernels for a bilinear sample through lenses.
#include "cuda/resampled.cuh"

namespace framepass::cuda {
namespace {

/// A fixed reader implies one lens, on interleaved bytes.
template <class Reader, class Before, bool Tidy>
struct Warped : Resampled<Reader, Before, Tidy> {
    using Base = Resampled<Reader, Before, Tidy>;
    using typename Base::Access;
    static constexpr int blocks_per_multiprocessor = 6;

    static bool matches(const Pass& pass, Shape /*shape*/) {
        return Base::reads(pass) && (!Base::is_fixed || pass.step_count == 1);
    }

    FP_FN static void sample_row(const Access& access, const Pass& pass, const ItemContext& item,
                                 int y, int r) {
        const Surface& source = item.frame.source;
#pragma unroll 1
        for (int i = 0; i < 4 && access.left() + i * warp_lanes < item.frame.target.width; ++i) {
            Trace<1> trace;
            trace.points[0] = {to_float(Base::column(access, i)), to_float(y + r)};
            trace.follow(pass, item.values);
            const TapPair columns = TapPair::around(trace.points[0].x, source.width);
            const TapPair rows = TapPair::around(trace.points[0].y, source.height);
            Pixel taps[4];
            Base::fetch(pass, item, {columns.first, columns.second, columns.first, columns.second},
                        {rows.first, rows.first, rows.second, rows.second}, taps);
            Base::keep(
                access, r, i,
                bilinear(taps, columns.fraction, rows.fraction, trace.share[0], trace.fill[0]));
        }
    }

    /// False if a tap is outside the source. Columns past the target's last repeat it.
    FP_FN static bool sample_interior(const Access& access, const ItemContext& item,
                                      const Lens& lens, int y, int r) {
        const Surface& source = item.frame.source;
        Point points[4];
        FP_UNROLL
        for (int i = 0; i < 4; ++i) {
            points[i] = {to_float(min(Base::column(access, i), item.frame.target.width - 1)),
                         to_float(y + r)};
        }
        through_lens(lens, points);
        InteriorTaps places[4];
        bool inside = true;
        FP_UNROLL
        for (int i = 0; i < 4; ++i) inside &= places[i].place(points[i], source);
        if (!inside) return false;
        constexpr int bytes = Reader::pixel_bytes;
        constexpr int unit = unit_bytes<bytes>;
        std::uint8_t* second_row = source.data[0] + source.stride[0];
        FP_UNROLL
        for (int i = 0; i < 4; ++i) {
            const int index = places[i].y * (source.stride[0] >> (unit == 4 ? 2 : 0)) +
                              places[i].x * (bytes / unit);
            Pixel taps[4];
            FP_UNROLL
            for (int t = 0; t < 4; ++t) {
                Words<bytes> words;
                load_units<bytes>(in_global(t < 2 ? source.data[0] : second_row) +
                                      std::ptrdiff_t{index} * unit + t % 2 * bytes,
                                  words);
                FP_UNROLL
                for (int c = 0; c < 3; ++c) {
                    taps[t].c[c] = from_bits(static_cast<I>(__byte_perm(words[0], 0, 0x4440 + c)));
                }
                taps[t].c[3] = 0;
            }
            // A byte's bits, as a float, are its value times 2^-149, which needs no conversion.
            // Scaling by powers of two changes no rounding.
            Pixel sample = bilinear(taps, places[i].right, places[i].down, 0x1p126F, {});
            FP_UNROLL
            for (int c = 0; c < 3; ++c) sample.c[c] *= 0x1p23F;
            Base::keep(access, r, i, sample);
        }
        return true;
    }

    /// Returns a bit for each row that is still to do.
    FP_FN static unsigned sample_interior_rows(const Access& access, const Pass& pass,
                                               const ItemContext& item, int y) {
        const Surface& source = item.frame.source;
        const Lens& lens = value_at<Lens>(item.values, pass.steps[0].value);
        unsigned rows_left = 3;
        // Offsets must fit 32 bits, and a sliver of a tile is cheaper one sample at a time.
        if (__mulhi(2 * source.height, ::abs(source.stride[0])) != 0 ||
            access.left() + warp_lanes >= item.frame.target.width) {
            return rows_left;
        }
        // Most lenses have none of the rarer terms, and then fit in registers.
        if (Lens plain = lens; plain.flags == 0) {
            FP_UNROLL
            for (int r = 0; r < 2; ++r) {
                rows_left -= sample_interior(access, item, plain, y, r) ? 1 << r : 0;
            }
        } else {
#pragma unroll 1
            for (int r = 0; r < 2; ++r) {
                rows_left -= sample_interior(access, item, lens, y, r) ? 1 << r : 0;
            }
        }
        return rows_left;
    }

    FP_FN void load(const Access& access, const Pass& pass, const ItemContext& item, int y) {
        __syncwarp();
        unsigned rows_left = 3;
        if constexpr (Base::is_fixed) {
            rows_left = sample_interior_rows(access, pass, item, y);
        }
#pragma unroll 1
        for (int r = 0; r < 2; ++r) {
            if ((rows_left >> r & 1) != 0) sample_row(access, pass, item, y, r);
        }
    }
};

/// Each block takes two tiles, which halves the cost of finding its frame.
template <class Source, class Ops, class Sink>
struct TallKernel : PassKernel<Source, Ops, Sink, true> {
    static Kernel kernel(Shape shape) {
        Kernel tall = PassKernel<Source, Ops, Sink, true>::kernel(shape);
        tall.tile_height *= 2;
        return tall;
    }
};

}  // namespace

Kernel warp_kernel(const Pass& pass, Shape shape) {
    using Any = Warped<AnyReader, ListedOps, false>;
    return first_match<
        TallKernel<Warped<ReadRgba8, FixedOps<>, true>, FixedOps<>, WriteSink<WriteRgb8>>,
        PassKernel<Warped<ReadRgb8, FixedOps<>, true>, FixedOps<>, WriteSink<WriteRgb8>>,
        PassKernel<Any, ListedOps, AnyWriteSink>, PassKernel<Any, ListedOps, MeterSink<false>>>(
        pass, shape);
}

}  // namespace framepass::cuda
