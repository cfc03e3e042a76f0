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

/// Ops that the whole block sets up from a meter's results, so no warp may leave early. A meter
/// lets the next kernel start only once their source is ready, so they can load it while the meter
/// ends.
template <class Ops>
inline constexpr bool follows_meter = requires(LaunchHeader header) { Ops::set_up(header); };

/// A source that the whole block sets up, likewise.
template <class Source>
inline constexpr bool is_block_wide = requires { &Source::set_up; };

template <class Source, class Ops, class Sink>
FP_FN void run_tile(const LaunchHeader& header, const ItemContext& item,
                    const typename Source::Access& access, int y, bool is_real, Sink& sink) {
    constexpr int run = Source::Access::run;
    const Pass& pass = header.pass;
    const Surface& target = item.frame.target;
    const Painter<typename Source::Access> context(item, access, y, may_paint<Ops>);
    if (may_paint<Ops> && item.frame.sparse != 0 && !context.may_paint_any()) return;
    const Op* ops = pass.ops + Source::ops_before(pass);
    const int op_count = pass.op_count - Source::ops_before(pass);
    const bool has_second_row = y + 1 < target.height;

    Source source;
    if (may_paint<Ops>) wait_for_earlier_work();
    if constexpr (is_block_wide<Source>) {
        source.set_up(access, pass, item,
                      header.top + 2 * block_warps * static_cast<int>(blockIdx.y));
        if (!is_real) return;
    }
    source.load(access, pass, item, y);
    if constexpr (follows_meter<Ops>) {
        wait_for_earlier_work();
        Ops::set_up(header);
        if (!is_real) return;
    }
    if constexpr (may_paint<Ops> || std::is_same_v<Sink, WriteSink<WritePlanarYuv<1>>>) {
        // Looking up an op or a box costs the same for one row as for two, and chroma needs both.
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
__global__ void __launch_bounds__(block_threads, Source::blocks_per_multiprocessor)
    run_pass(const __grid_constant__ Launch<Capacity> launch) {
    __shared__ int4 stages[block_warps][Source::stage_bytes / 16 + 1];
    if (!Sink::is_meter) let_next_kernel_start();
    const LaunchHeader& header = launch.header;
    const ItemContext item = item_of(launch);
    // The shuffle tells the compiler that a warp's threads agree, and so stay converged.
    const int warp = __shfl_sync(all_lanes, static_cast<int>(threadIdx.y), 0);
    const typename Source::Access access{static_cast<int>(blockIdx.x) * warp_lanes,
                                         reinterpret_cast<std::uint8_t*>(stages[warp])};
    const int bottom =
        access.left() < item.frame.target.width ? min(header.bottom, item.frame.target.height) : 0;
    Sink sink;
    int y = header.top + 2 * (static_cast<int>(blockIdx.y) * block_warps + warp);
    // A painter looks for its boxes first, since those are not the earlier kernel's to write.
    if (Sink::is_meter || (!may_paint<Ops> && !follows_meter<Ops>)) wait_for_earlier_work();
    if (Sink::is_meter) let_next_kernel_start();
    if constexpr (Loops) {
        for (; y < bottom; y += 2 * block_warps * static_cast<int>(gridDim.y)) {
            run_tile<Source, Ops>(header, item, access, y, true, sink);
        }
    } else if (y < bottom || follows_meter<Ops> || is_block_wide<Source>) {
        run_tile<Source, Ops>(header, item, access, y < bottom ? y : 0, y < bottom, sink);
    }
    if (may_paint<Ops>) wait_for_earlier_work();
    sink.finish(header, item);
}

template <class Source, class Ops, class Sink, bool Loops = Sink::is_meter>
struct PassKernel {
    static bool matches(const Pass& pass, Shape shape) {
        return (shape.tidy || !Source::Access::whole) && Source::matches(pass, shape) &&
               Sink::matches(pass) &&
               Ops::matches(pass.ops + pass.ops_before, pass.op_count - pass.ops_before);
    }

    static Kernel kernel(Shape /*shape*/) {
        return with_capacity<may_paint<Ops> ? boxes_capacity : small_capacity>();
    }

    template <int Capacity>
    static Kernel with_capacity() {
        return {reinterpret_cast<const void*>(run_pass<Source, Ops, Sink, Loops, Capacity>),
                Capacity,
                block_threads,
                warp_lanes * Source::Access::run,
                2 * block_warps,
                Loops};
    }
};

/// The same, with room among its parameters for a large batch.
template <class Source, class Ops, class Sink>
struct BatchKernel : PassKernel<Source, Ops, Sink> {
    static Kernel kernel(Shape shape) {
        return shape.is_large ? BatchKernel::template with_capacity<batch_capacity>()
                              : PassKernel<Source, Ops, Sink>::kernel(shape);
    }
};

template <class... Kernels>
Kernel first_match(const Pass& pass, Shape shape) {
    Kernel chosen;
    ((chosen = !chosen.function && Kernels::matches(pass, shape) ? Kernels::kernel(shape) : chosen),
     ...);
    return chosen;
}

}  // namespace framepass::cuda
