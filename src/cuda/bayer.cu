// The hottest kernels that demosaic. A fixed phase spares them a tenth of their instructions.
#include "cuda/direct.cuh"
#include "cuda/tabled_tone.cuh"

namespace framepass::cuda {
namespace {

template <int Phase>
Kernel kernel_for(const Pass& pass, Shape shape) {
    constexpr bool tidy = Phase >= 0;
    using Source = Direct<ReadBayer<Bilinear, ByteSites, Phase>, 8, tidy>;
    using ToRgb8 = WriteSink<WriteRgb8>;
    return first_match<
        PassKernel<Source, FixedOps<>, ToRgb8>, PassKernel<Source, FixedOps<>, MeterSink<true>>,
        PassKernel<Source, TabledTone, ToRgb8>,
        PassKernel<Source, TabledTone, WriteSink<WriteRgbx8>>,
        PassKernel<Direct<ReadBayer<Malvar, ByteSites, Phase>, 8, tidy, 6>, FixedOps<>, ToRgb8>>(
        pass, shape);
}

}  // namespace

Kernel bayer_kernel(const Pass& pass, Shape shape) {
    constexpr decltype(&kernel_for<0>) by_phase[] = {kernel_for<0>, kernel_for<1>, kernel_for<2>,
                                                     kernel_for<3>};
    return shape.tidy ? by_phase[pass.source.red_x + 2 * pass.source.red_y](pass, shape)
                      : kernel_for<-1>(pass, shape);
}

}  // namespace framepass::cuda
