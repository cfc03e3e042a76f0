// Warps: each vector of neighbouring output pixels is traced back to the source and gathered.

using FetchTaps = void (*)(const Job& job, const TapPair& columns, const TapPair& rows,
                           Pixel (&taps)[4]);

template <class Reader>
FP_FN void fetch_taps_inline(const Job& job, const TapPair& columns, const TapPair& rows,
                             Pixel (&taps)[4]) {
    FP_UNROLL
    for (int i = 0; i < 4; ++i) {
        taps[i] = Reader::template fetch<InsideAccess>(*job.pass, job.frame.source,
                                                       i % 2 == 0 ? columns.first : columns.second,
                                                       i < 2 ? rows.first : rows.second);
    }
}

template <class Reader>
void fetch_taps(const Job& job, const TapPair& columns, const TapPair& rows, Pixel (&taps)[4]) {
    fetch_taps_inline<Reader>(job, columns, rows, taps);
}

/// With `Fixed`, the pass is one lens on four-byte pixels, with no ops before it and no fourth
/// channel.
template <bool Fixed>
void warp_strip(const Job& job, Span span, Block* blocks) {
    const Pass& pass = *job.pass;
    FetchTaps fetch = nullptr;
    if (!Fixed)
        visit_fetcher(pass, [&]<class Reader>(Reader /*tag*/) { fetch = fetch_taps<Reader>; });
    const int channels = !Fixed && pass.fourth_out ? 4 : 3;
    for (int x = span.left; x < span.right; x += block_pixels, ++blocks) {
        Trace<4> trace;
        FP_UNROLL
        for (int i = 0; i < 4; ++i) {
            trace.points[i] = {to_float(splat(x + i * lanes) + lane_index()),
                               splat(static_cast<float>(span.y))};
        }
        trace.template follow<Fixed>(pass, job.values);

        for (int i = 0; i < 4; ++i) {
            const TapPair columns = TapPair::around(trace.points[i].x, job.frame.source.width);
            const TapPair rows = TapPair::around(trace.points[i].y, job.frame.source.height);
            Pixel taps[4];
            if constexpr (Fixed) {
                fetch_taps_inline<ReadRgba8>(job, columns, rows, taps);
            } else {
                fetch(job, columns, rows, taps);
                prepare_taps<ListedOps>(pass, {job.values, job.curves}, taps);
            }
            const Pixel sample =
                bilinear(taps, columns.fraction, rows.fraction, trace.share[i], trace.fill[i]);
            FP_UNROLL
            for (int c = 0; c < (Fixed ? 3 : 4); ++c) (*blocks)[i].c[c] = sample.c[c];
        }
        for (int c = 0; c < channels; ++c) deal_channel(*blocks, c);
    }
}

template <bool Fixed>
void run_warp(const Job& job, int top, int bottom) {
    StripRunner(job, warp_strip<Fixed>).run_rows(0, job.frame.target.width, top, bottom);
}

inline Kernel warp_kernel(const Pass& pass) {
    const bool fixed = pass.step_count == 1 && reads_with<ReadRgba8>(pass) &&
                       pass.ops_before == 0 && !pass.fourth_out;
    return fixed ? run_warp<true> : run_warp<false>;
}
