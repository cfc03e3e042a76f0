// Kernels whose pixels come from the same position in the source.
#include "cuda/direct.cuh"

namespace framepass::cuda {
namespace {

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
    if (pass.stencil == Stencil::menon) return menon_kernel(pass, shape);
    if (has_stencil(pass)) {
        const Kernel bayer = bayer_kernel(pass, shape);
        return bayer.function ? bayer : stencil_kernel(pass, shape);
    }
    if (shape.over_bus) {
        return PassKernel<AnyDirect<false>, ListedOps, AnyWriteSink, true>::kernel(shape);
    }

    return shape.tidy ? kernel_for<true>(pass, shape) : kernel_for<false>(pass, shape);
}

}  // namespace framepass::cuda
