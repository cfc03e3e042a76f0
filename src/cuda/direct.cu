// Kernels whose pixels come from the same position in the source.
#include "cuda/direct.cuh"

namespace framepass::cuda {
namespace {

template <bool Tidy>
struct AnyDirect {
    using Access = cuda::Access<4, Tidy>;
    static constexpr int stage_bytes = warp_lanes * 4 * 16;
    static constexpr int blocks_per_multiprocessor = 6;
    Pixel tile[2][4];

    static bool matches(const Pass& /*pass*/, Shape /*shape*/) { return true; }
    FP_FN static int ops_before(const Pass& /*pass*/) { return 0; }

    FP_FN void load(const Access& access, const Pass& pass, const ItemContext& item, int y) {
        visit_reader(pass, [&]<class Reader>(Reader /*tag*/) {
            typename Reader::template Rows<Access, 2> rows;
            rows.load(access, pass, item.frame.source, y);
            rows.unpack(pass, 0, tile[0]);
            rows.unpack(pass, 1, tile[1]);
        });
    }

    FP_FN void unpack(const Access& /*access*/, const Pass& /*pass*/, int r, Pixel* pixels) const {
        FP_UNROLL
        for (int i = 0; i < 4; ++i) pixels[i] = tile[r][i];
    }
};

using Matrix = FixedOps<OpKind::matrix>;

using Paint = FixedOps<OpKind::paint>;
using ToRgb8 = WriteSink<WriteRgb8>;

template <bool Tidy>
Kernel kernel_for(const Pass& pass, Shape shape) {
    return first_match<PassKernel<Direct<ReadPackedYuv, 8, Tidy>, Matrix, ToRgb8>,
                       PassKernel<Direct<ReadNv12, 8, Tidy>, Matrix, ToRgb8>,

                       PassKernel<Direct<ReadRgb8, 4, Tidy>, Paint, ToRgb8>,
                       PassKernel<AnyDirect<Tidy>, ListedOps, AnyWriteSink>,
                       PassKernel<AnyDirect<false>, ListedOps, MeterSink<false>>>(pass, shape);
}

}  // namespace

Kernel direct_kernel(const Pass& pass, Shape shape) {
    if (shape.over_bus) {
        return PassKernel<AnyDirect<false>, ListedOps, AnyWriteSink, true>::kernel(shape);
    }
    if (const Kernel bayer = bayer_kernel(pass, shape); bayer.function) return bayer;
    return shape.tidy ? kernel_for<true>(pass, shape) : kernel_for<false>(pass, shape);
}

}  // namespace framepass::cuda
