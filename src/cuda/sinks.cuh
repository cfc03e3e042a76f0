// Where a kernel's pixels go. `put` takes one row's runs, and `finish` is called by every thread.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "cuda/item.cuh"

namespace framepass::cuda {

inline constexpr int block_warps = 4;
inline constexpr int block_threads = block_warps * warp_lanes;

FP_FN int thread_in_block() { return static_cast<int>(threadIdx.y * warp_lanes + threadIdx.x); }

FP_FN auto this_warp() {
    return cooperative_groups::tiled_partition<warp_lanes>(cooperative_groups::this_thread_block());
}

FP_FN int warp_sum(int value) {
    return cooperative_groups::reduce(this_warp(), value, cooperative_groups::plus<int>());
}

template <class Writer>
struct WriteSink {
    static constexpr bool is_meter = false;

    static bool matches(const Pass& pass) { return writes_with<Writer>(pass); }

    template <class Access>
    FP_FN void put(const Access& access, const Pass& pass, const Surface& target, int y,
                   const Pixel* pixels, const Pixel* below) {
        Writer::write(access, pass, target, y, pixels, below);
    }

    FP_FN void finish(const LaunchHeader& /*header*/, const OpContext& /*item*/) {}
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

/// With `Plain`, it is enhance's, straight from demosaicing, and leaves a GainTable.
template <bool Plain>
struct MeterSink {
    static constexpr bool is_meter = true;
    static constexpr int channels = Plain ? 1 : 3;
    Totals totals{};

    static bool matches(const Pass& pass) {
        return pass.meters &&
               (!Plain || (pass.meter_kind == MeterKind::brightness && !pass.fourth_out));
    }

    template <class Access>
    FP_FN void put(const Access& access, const Pass& pass, const Surface& target, int /*y*/,
                   const Pixel* pixels, const Pixel* /*below*/) {
        if (access.x() >= target.width) return;
        Tally tally = Tally::empty();
        Plain ? tally.add_brightness(access, pass, target.width, pixels, true, false)
              : tally.add(access, pass, target.width, pixels);
        add(tally, bits_of(tally.brightest));
    }

    template <class Sums>
    FP_FN void add(const Sums& more, int brightest) {
        FP_UNROLL
        for (int c = 0; c < channels; ++c) {
            totals.sums[c] += more.sums[c];
            totals.counts[c] += more.counts[c];
        }
        totals.brightest = ::max(totals.brightest, brightest);
    }

    FP_FN void add_lanes() {
        FP_UNROLL
        for (int c = 0; c < channels; ++c) {
            totals.sums[c] = warp_sum(static_cast<int>(totals.sums[c] >> 16)) * 65536LL +
                             warp_sum(static_cast<int>(totals.sums[c] & 65535));
            totals.counts[c] = warp_sum(static_cast<int>(totals.counts[c]));
        }
        totals.brightest = cooperative_groups::reduce(this_warp(), totals.brightest,
                                                      cooperative_groups::greater<int>());
    }

    /// Adds the block's totals to the item's. For the last block, they become the item's, which are
    /// zeroed.
    FP_FN bool is_last_to_add(MeterState& state) {
        FP_UNROLL
        for (int c = 0; c < channels; ++c) {
            atomicAdd(&state.sums[c].value, static_cast<unsigned long long>(totals.sums[c]));
            if (c > 0) atomicAdd(&state.counts[c].value, totals.counts[c]);
        }
        atomicMax(&state.brightest, totals.brightest);
        const unsigned long long share = (1ULL << 32) + totals.counts[0];
        unsigned long long before = 0;
        asm volatile("atom.acq_rel.gpu.global.add.u64 %0, [%1], %2;"
                     : "=l"(before)
                     : "l"(&state.counts[0].value), "l"(share)
                     : "memory");
        if ((before + share) >> 32 != gridDim.x * gridDim.y) return false;
        FP_UNROLL
        for (int c = 0; c < channels; ++c) {
            totals.sums[c] = static_cast<long long>(atomicExch(&state.sums[c].value, 0));
            totals.counts[c] = static_cast<unsigned>(atomicExch(&state.counts[c].value, 0));
        }
        totals.brightest = atomicExch(&state.brightest, 0);
        return true;
    }

    FP_FN void finish(const LaunchHeader& header, const OpContext& item) {
        __shared__ Totals of_warp[block_warps];
        __shared__ Reading reading;
        const Pass& pass = header.pass;
        const float max_gain = Plain ? value_at<float>(item.values, pass.meter_value) : 0;
        add_lanes();
        if (threadIdx.x == 0) of_warp[threadIdx.y] = totals;
        __syncthreads();
        bool is_last = false;
        if (thread_in_block() == 0) {
            for (int warp = 1; warp < block_warps; ++warp) {
                add(of_warp[warp], of_warp[warp].brightest);
            }
            const unsigned index = blockIdx.z * header.meters_per_item + pass.meter;
            is_last = is_last_to_add(header.meters[index]);
            if (is_last) {
                header.readings[index] = reading = reading_of(
                    totals, Plain ? MeterKind::brightness : pass.meter_kind, pass.meter_scale);
            }
        }
        if (Plain && __syncthreads_or(is_last) != 0) {
            fill_table(header.gain_tables[blockIdx.z], pass, reading.curve, max_gain);
        }
    }

    FP_FN static void fill_table(GainTable& table, const Pass& pass, ToneCurve curve,
                                 float max_gain) {
        FP_UNROLL
        for (int first = 0; first < GainTable::entries; first += block_threads) {
            const int entry = first + thread_in_block();
            table.gains[entry] =
                tone_gain(to_float(entry) * 0.25F, pass.meter_scale, curve, max_gain);
        }
    }
};

}  // namespace framepass::cuda
