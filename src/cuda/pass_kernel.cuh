// The one kernel of every pass but a lookup. Each warp takes tiles of two rows of 32 runs from a
// source, through the ops, to a sink.
//
// A source has `load` for a tile and `unpack` for each of its rows, and states its `Access`, the
// shared memory that a warp needs, and whether it `matches` a pass.
#pragma once

#include "cuda/access.cuh"
#include "cuda/painter.cuh"
#include "cuda/sinks.cuh"

namespace framepass::cuda {

template <class Ops>
inline constexpr bool may_paint =
    std::is_same_v<Ops, ListedOps> || std::is_same_v<Ops, FixedOps<OpKind::paint>>;

template <class Source, class Ops, class Sink>
FP_FN void run_tile(const Pass& pass, const ItemContext& item,
                    const typename Source::Access& access, int y, Sink& sink) {
    constexpr int run = Source::Access::run;
    const Surface& target = item.frame.target;
    const Painter<typename Source::Access> context{item, item.boxes, item.frame.box_count, access,
                                                   y};
    if (may_paint<Ops> && item.frame.sparse != 0 && !context.paints_any()) return;
    const Op* ops = pass.ops + Source::ops_before(pass);
    const int op_count = pass.op_count - Source::ops_before(pass);
    const bool has_second_row = y + 1 < target.height;

    Source source;
    source.load(access, pass, item, y);
    if constexpr (may_paint<Ops>) {
        // Looking up an op or a box costs the same for one row as for two.
        Pixel pixels[2 * run];
        source.unpack(access, pass, 0, pixels);
        source.unpack(access, pass, 1, pixels + run);
        Ops::apply(ops, op_count, context, pixels);
        if (!has_second_row) {
            FP_UNROLL
            for (int i = 0; i < run; ++i) pixels[run + i] = pixels[i];
        }
        sink.put(access, pass, target, y, pixels, pixels + run);
        if (has_second_row) sink.put(access, pass, target, y + 1, pixels + run, pixels + run);
    } else {
        FP_UNROLL
        for (int r = 0; r < 2; ++r) {
            Pixel pixels[run];
            source.unpack(access, pass, r, pixels);
            Ops::apply(ops, op_count, static_cast<const OpContext&>(item), pixels);
            if (r == 0 || has_second_row) sink.put(access, pass, target, y + r, pixels, pixels);
        }
    }
}

/// Without `Loops`, the grid must cover the frame. A loop's invariants cost registers.
template <class Source, class Ops, class Sink, bool Loops, int Capacity>
__global__ void __launch_bounds__(warp_lanes* block_warps, Source::blocks_per_multiprocessor)
    run_pass(const __grid_constant__ Launch<Capacity> launch) {
    __shared__ int4 stages[block_warps][Source::stage_bytes / 16 + 1];
    let_next_kernel_start();
    const LaunchHeader& header = launch.header;
    const ItemContext item = item_of(launch);
    const typename Source::Access access{static_cast<int>(blockIdx.x) * warp_lanes,
                                         reinterpret_cast<std::uint8_t*>(stages[threadIdx.y])};
    const int bottom =
        access.left() < item.frame.target.width ? min(header.bottom, item.frame.target.height) : 0;
    Sink sink;
    wait_for_earlier_work();
    for (int y = header.top + 2 * static_cast<int>(blockIdx.y * block_warps + threadIdx.y);
         y < bottom; y += 2 * block_warps * static_cast<int>(gridDim.y)) {
        run_tile<Source, Ops>(header.pass, item, access, y, sink);
        if (!Loops) break;
    }
    sink.finish(header);
}

template <class Source, class Ops, class Sink, bool Loops = Sink::has_setup>
struct PassKernel {
    static bool matches(const Pass& pass, Shape shape) {
        return (shape.tidy || !Source::Access::whole) && Source::matches(pass, shape) &&
               Sink::matches(pass) &&
               Ops::matches(pass.ops + pass.ops_before, pass.op_count - pass.ops_before);
    }

    static Kernel kernel() {
        constexpr int capacity = may_paint<Ops> ? large_capacity : small_capacity;
        return {reinterpret_cast<const void*>(run_pass<Source, Ops, Sink, Loops, capacity>),
                capacity,
                warp_lanes * block_warps,
                warp_lanes * Source::Access::run,
                2 * block_warps,
                Loops};
    }
};

template <class... Kernels>
Kernel first_match(const Pass& pass, Shape shape) {
    Kernel chosen;
    ((chosen = !chosen.function && Kernels::matches(pass, shape) ? Kernels::kernel() : chosen),
     ...);
    return chosen;
}

}  // namespace framepass::cuda
