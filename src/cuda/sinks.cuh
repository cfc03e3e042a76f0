// Where a kernel's pixels go. `put` takes one row's runs, and `finish` is called by every thread.
#pragma once

#include "cuda/item.cuh"

namespace framepass::cuda {

inline constexpr int block_warps = 4;
inline constexpr int block_threads = block_warps * warp_lanes;

FP_FN int thread_in_block() { return static_cast<int>(threadIdx.y * warp_lanes + threadIdx.x); }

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

/// With `Plain`, the frame comes straight from bilinear demosaicing, and gets a GainTable.
template <bool Plain>
struct MeterSink {
    static constexpr bool is_meter = true;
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

    FP_FN void add_lanes() {
#if __CUDA_ARCH__ >= 800
        const auto high = __reduce_add_sync(all_lanes, static_cast<int>(totals.log_sum >> 16));
        totals = {
            high * 65536LL + __reduce_add_sync(all_lanes, static_cast<int>(totals.log_sum & 65535)),
            __reduce_add_sync(all_lanes, totals.count),
            __reduce_max_sync(all_lanes, totals.brightest)};
#else
        for (int distance = warp_lanes / 2; distance > 0; distance /= 2) {
            add({__shfl_down_sync(all_lanes, totals.log_sum, distance),
                 __shfl_down_sync(all_lanes, totals.count, distance),
                 __shfl_down_sync(all_lanes, totals.brightest, distance)});
        }
#endif
    }

    /// Adds the block's totals to the item's. For the last block, they become the item's, which are
    /// zeroed.
    FP_FN bool is_last_to_add(MeterState& state) {
        atomicAdd(&state.log_sum, static_cast<unsigned long long>(totals.log_sum));
        atomicMax(&state.brightest, totals.brightest);
        const unsigned long long share = (1ULL << 32) + totals.count;
        unsigned long long before = 0;
        asm volatile("atom.acq_rel.gpu.global.add.u64 %0, [%1], %2;"
                     : "=l"(before)
                     : "l"(&state.blocks_and_count), "l"(share)
                     : "memory");
        if ((before + share) >> 32 != gridDim.x * gridDim.y) return false;
        totals = {static_cast<long long>(atomicExch(&state.log_sum, 0)),
                  static_cast<unsigned>(before + share), atomicExch(&state.brightest, 0)};
        state.blocks_and_count = 0;
        return true;
    }

    FP_FN void finish(const LaunchHeader& header, const OpContext& item) {
        __shared__ Totals of_warp[block_warps];
        __shared__ ToneCurve curve;
        const Pass& pass = header.pass;
        const float max_gain = value_at<float>(item.values, pass.meter_value);
        add_lanes();
        if (threadIdx.x == 0) of_warp[threadIdx.y] = totals;
        __syncthreads();
        bool is_last = false;
        if (thread_in_block() == 0) {
            for (int warp = 1; warp < block_warps; ++warp) add(of_warp[warp]);
            const unsigned index = blockIdx.z * header.meters_per_item + pass.meter;
            is_last = is_last_to_add(header.meters[index]);
            if (is_last) header.curves[index] = curve = tone_curve(totals, pass.meter_scale);
        }
        if (Plain && __syncthreads_or(is_last) != 0) {
            fill_table(header.gain_tables[blockIdx.z], pass, curve, max_gain);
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
