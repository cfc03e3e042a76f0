// Kernels for a bilinear sample through lenses.
#include "cuda/resampled.cuh"

namespace framepass::cuda {
namespace {

/// A fixed reader implies one lens, and traces a row's four samples at once.
template <class Reader, class Before, bool Tidy>
struct Warp : Resampled<Reader, Before, Tidy> {
    using Base = Resampled<Reader, Before, Tidy>;
    using typename Base::Access;
    static constexpr int blocks_per_multiprocessor = 6;
    static constexpr int at_once = Base::is_fixed ? 4 : 1;

    static bool matches(const Pass& pass, Shape /*shape*/) {
        return Base::reads(pass) && (!Base::is_fixed || pass.step_count == 1);
    }

    FP_FN void load(const Access& access, const Pass& pass, const ItemContext& item, int y) {
        const Surface& source = item.frame.source;
        __syncwarp();
#pragma unroll 1
        for (int first = 0; first < 8; first += at_once) {
            Trace<at_once> trace;
            FP_UNROLL
            for (int i = 0; i < at_once; ++i) {
                trace.points[i] = {to_float(Base::column(access, first % 4)) + i * warp_lanes,
                                   to_float(y + first / 4)};
            }
            trace.template follow<Base::is_fixed>(pass, item.values);
            FP_UNROLL
            for (int i = 0; i < at_once; ++i) {
                const TapPair columns = TapPair::around(trace.points[i].x, source.width);
                const TapPair rows = TapPair::around(trace.points[i].y, source.height);
                Pixel taps[4];
                Base::fetch(pass, item,
                            {columns.first, columns.second, columns.first, columns.second},
                            {rows.first, rows.first, rows.second, rows.second}, taps);
                Base::keep(
                    access, first / 4, first % 4 + i,
                    bilinear(taps, columns.fraction, rows.fraction, trace.share[i], trace.fill[i]));
            }
        }
    }
};

}  // namespace

Kernel warp_kernel(const Pass& pass, Shape shape) {
    using Any = Warp<AnyReader, ListedOps, false>;
    return first_match<
        PassKernel<Warp<ReadRgba8, FixedOps<>, true>, FixedOps<>, WriteSink<WriteRgb8>>,
        PassKernel<Warp<ReadRgb8, FixedOps<>, true>, FixedOps<>, WriteSink<WriteRgb8>>,
        PassKernel<Any, ListedOps, AnyWriteSink>, PassKernel<Any, ListedOps, MeterSink<false>>>(
        pass, shape);
}

}  // namespace framepass::cuda
