// Kernels for the readers that look at neighbours, and for raw formats.
#include "cuda/direct.cuh"

namespace framepass::cuda {

Kernel stencil_kernel(const Pass& pass, Shape shape) {
    using Raw12 = Direct<ReadBayer<Malvar, RawSites<true>>, 8, true, 4>;
    using Any = AnyDirect<false, true>;
    return first_match<PassKernel<Raw12, DevelopTo<OpKind::scale>, WriteSink<WriteRgb8>>,
                       PassKernel<Raw12, DevelopTo<OpKind::matrix>, WriteSink<WritePlanarYuv<1>>>,
                       PassKernel<Any, ListedOps, AnyWriteSink>,
                       PassKernel<Any, ListedOps, MeterSink<false>>>(pass, shape);
}

}  // namespace framepass::cuda
