// Where a kernel's pixels go. `put` takes one row's runs, and `finish` is called by every thread.
#pragma once

#include "cuda/item.cuh"

namespace framepass::cuda {

inline constexpr int block_warps = 4;

template <class Writer>
struct WriteSink {
    static constexpr bool has_setup = false;

    static bool matches(const Pass& pass) { return writes_with<Writer>(pass); }

    template <class Access>
    FP_FN void put(const Access& access, const Pass& pass, const Surface& target, int y,
                   const Pixel* pixels, const Pixel* below) {
        Writer::write(access, pass, target, y, pixels, below);
    }

    FP_FN void finish(const LaunchHeader& /*header*/) {}
};

struct AnyWriteSink : WriteSink<void> {
    static bool matches(const Pass& pass) { return !pass.meters; }

    template <class Access>
    FP_FN void put(const Access& access, const Pass& pass, const Surface& target, int y,
                   const Pixel* pixels, const Pixel* below) {
        visit_writer(pass, [&]<class Writer>(Writer /*tag*/) {
            Writer::write(access, pass, target, y, pixels, below);
        });
    }
};

/// With `Plain`, the frame is known to be in colour and to show no fill.
template <bool Plain>
struct MeterSink {
    static constexpr bool has_setup = true;  // so a block should take many tiles
    Totals totals{};

    static bool matches(const Pass& pass) {
        return pass.meters && (!Plain || (pass.color_after && !pass.fourth_out));
    }

    template <class Access>
    FP_FN void put(const Access& access, const Pass& pass, const Surface& target, int /*y*/,
                   const Pixel* pixels, const Pixel* /*below*/) {
        if (access.x() >= target.width) return;
        Tally tally = Tally::empty();
        tally.add(access, pass, target.width, pixels, Plain || pass.color_after,
                  !Plain && pass.fourth_out);
        add({tally.log_sum, static_cast<unsigned>(tally.count), bits_of(tally.brightest)});
    }

    FP_FN void add(const Totals& more) {
        totals = {totals.log_sum + more.log_sum, totals.count + more.count,
                  ::max(totals.brightest, more.brightest)};
    }

    FP_FN void finish(const LaunchHeader& header) {
        FP_UNROLL
        for (int distance = warp_lanes / 2; distance > 0; distance /= 2) {
            add({__shfl_down_sync(all_lanes, totals.log_sum, distance),
                 __shfl_down_sync(all_lanes, totals.count, distance),
                 __shfl_down_sync(all_lanes, totals.brightest, distance)});
        }
        __shared__ Totals of_warp[block_warps];
        if (threadIdx.x == 0) of_warp[threadIdx.y] = totals;
        __syncthreads();
        if (threadIdx.x != 0 || threadIdx.y != 0) return;
        for (int warp = 1; warp < block_warps; ++warp) add(of_warp[warp]);

        const unsigned index = blockIdx.z * header.meters_per_item + header.pass.meter;
        MeterState& state = header.meters[index];
        auto* log_sum = reinterpret_cast<unsigned long long*>(&state.totals.log_sum);
        atomicAdd(log_sum, static_cast<unsigned long long>(totals.log_sum));
        atomicAdd(&state.totals.count, totals.count);
        atomicMax(&state.totals.brightest, totals.brightest);
        __threadfence();
        const unsigned last = gridDim.x * gridDim.y - 1;
        if (atomicInc(&state.finished_blocks, last) != last) return;
        __threadfence();
        header.curves[index] = tone_curve({static_cast<long long>(atomicExch(log_sum, 0)),
                                           atomicExch(&state.totals.count, 0),
                                           atomicExch(&state.totals.brightest, 0)});
    }
};

}  // namespace framepass::cuda
