// Menon's demosaicing: a block runs its steps on the block's tile and a margin, in shared memory.
#include "cuda/direct.cuh"

namespace framepass::cuda {
namespace {

constexpr int tile_pairs = 2 * warp_lanes + menon::reach;
constexpr int tile_rows = 2 * block_warps + 2 * menon::reach;

struct TileSite {
    float* pair;
    int parity;

    [[nodiscard]] FP_FN F at(menon::Plane plane, int dx, int dy) const {
        return pair[(plane * tile_rows + dy) * tile_pairs + ((parity + dx) >> 1)];
    }
    FP_FN void put(menon::Plane plane, F value) const {
        pair[plane * tile_rows * tile_pairs] = value;
    }
};

struct MenonSource {
    using Access = cuda::Access<4, false>;
    static constexpr int stage_bytes = warp_lanes * 4 * 16;
    static constexpr int blocks_per_multiprocessor = 5;
    int phase;

    static bool matches(const Pass& /*pass*/, Shape /*shape*/) { return true; }
    FP_FN static int ops_before(const Pass& /*pass*/) { return 0; }

    /// `row` and `pair` count from the corner of the margin.
    FP_FN static TileSite site_at(int row, int pair, int parity) {
        __shared__ float planes[menon::planes * tile_rows * tile_pairs];
        return {planes + row * tile_pairs + pair, parity};
    }

    /// Every thread of the block calls this first. `top` is even.
    FP_FN void set_up(const Access& access, const Pass& pass, const ItemContext& item, int top) {
        const Surface& source = item.frame.source;
        phase = value_at<SiteMap>(item.values, pass.site_map).phase;
#pragma unroll 7
        for (int i = thread_in_block(); i < tile_rows * tile_pairs; i += block_threads) {
            const int row = i / tile_pairs;
            const int x = access.left() - menon::reach + i % tile_pairs * 2;
            const int parity = menon::color_parity(phase, row);
            std::uint8_t* data = in_global(
                row_of(source, 0, menon::reflected(top - menon::reach + row, source.height), 0)
                    .data);
            site_at(0, i, 0).put(menon::color,
                                 at<float>(data, menon::reflected(x + parity, source.width)));
            site_at(0, i, 0).put(menon::green,
                                 at<float>(data, menon::reflected(x + 1 - parity, source.width)));
        }
        FP_UNROLL
        for (int step = 0; step < menon::steps; ++step) {
            __syncthreads();
            const int inset = step + 1;  // in pairs, and in pairs of rows
            const int pairs = tile_pairs - 2 * inset;
            for (int i = thread_in_block(); i < (tile_rows - 4 * inset) * pairs;
                 i += block_threads) {
                const int row = 2 * inset + i / pairs;
                menon::run_step(step,
                                site_at(row, inset + i % pairs, menon::color_parity(phase, row)));
            }
        }
        __syncthreads();
    }

    FP_FN void load(const Access& /*access*/, const Pass& /*pass*/, const ItemContext& /*item*/,
                    int /*y*/) {}

    FP_FN void unpack(const Access& /*access*/, const Pass& /*pass*/, int r, Pixel* pixels) const {
        const int row = menon::reach + 2 * static_cast<int>(threadIdx.y) + r;
        FP_UNROLL
        for (int i = 0; i < 4; ++i) {
            pixels[i] = menon::pixel_at(
                site_at(row, menon::reach / 2 + 2 * Access::lane() + i / 2, i % 2),
                i % 2 != menon::color_parity(phase, r), menon::is_first_in_row(phase, r));
        }
    }
};

}  // namespace

Kernel menon_kernel(const Pass& pass, Shape shape) {
    return first_match<PassKernel<MenonSource, ListedOps, AnyWriteSink>>(pass, shape);
}

}  // namespace framepass::cuda
