#pragma once

#include "cuda/pass_kernel.cuh"

namespace framepass::cuda {

/// A source whose pixels come from the same position, through one reader.
template <class Reader, int Run, bool Tidy, int Blocks = 8>
struct Direct {
    using Access = cuda::Access<Run, Tidy>;
    static constexpr int stage_bytes = warp_lanes * Run * 4;
    static constexpr int blocks_per_multiprocessor = Blocks;
    typename Reader::template Rows<Access, 2> rows;

    static bool matches(const Pass& pass, Shape /*shape*/) { return reads_with<Reader>(pass); }
    FP_FN static int ops_before(const Pass& /*pass*/) { return 0; }

    FP_FN void load(const Access& access, const Pass& pass, const ItemContext& item, int y) {
        rows.load(access, pass, item.frame.source, y);
    }

    FP_FN void unpack(const Access& /*access*/, const Pass& pass, int r, Pixel* pixels) const {
        rows.unpack(pass, r, pixels);
    }
};

/// The kernel that is fixed for this demosaicing pass, if there is one.
Kernel bayer_kernel(const Pass& pass, Shape shape);

}  // namespace framepass::cuda
