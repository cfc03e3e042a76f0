// A stencil wants each raw site many times, so its rows are unpacked once, into a ring of eight. A
// cached row is four planes, one for each place in a run, so that neighbours are plain loads.

struct CachedSites : MappedSites {
    using General = RawSites<>;
    static bool suits(const Layout& /*layout*/) { return true; }

    /// Site `x` of row `y`, from -4 on.
    FP_FN static float* site(const Surface& cache, int y, int x) {
        const std::ptrdiff_t plane = cache.stride[0] / std::ptrdiff_t{4 * sizeof(float)};
        return reinterpret_cast<float*>(row_of(cache, 0, y & 7, 0).data) + (x & 3) * plane + 16 +
               (x >> 2);
    }

    template <int Reach, class Access>
    FP_FN static void load(const Access& access, const Pass& /*pass*/, const Input& cache, int y,
                           F* sites) {
        FP_UNROLL
        for (int i = 0; i < 4 + 2 * Reach; ++i) {
            sites[i] = from_bits(load_ints(site(cache, y, i - Reach) + (access.left >> 2)));
        }
    }
};

template <class Reader>
struct Cached {
    using Type = Reader;
};

template <class Method>
struct Cached<ReadBayer<Method, RawSites<>>> {
    using Type = ReadBayer<Method, CachedSites>;
};

inline bool wants_cache(const Pass& pass) {
    return pass.source.packing == Packing::raw && pass.stencil != Stencil::none;
}

template <class Sites, class Access>
FP_FN void cache_block(const Access& access, const Pass& pass, const Input& source,
                       const Surface& cache, int y) {
    F sites[4];
    Sites::template load<0>(access, pass, source, y, sites);
    FP_UNROLL
    for (int i = 0; i < 4; ++i) {
        store_ints(bits_of(sites[i]), CachedSites::site(cache, y, i) + (access.left >> 2));
    }
}

template <class Sites>
void cache_row(const Job& job, const Surface& cache, int y) {
    const Input source{job.frame.source, {job.values, job.readings}};
    int x = 0;
    for (; x + block_pixels <= source.width; x += block_pixels) {
        cache_block<Sites>(InsideAccess{x}, *job.pass, source, cache, y);
    }
    if (x < source.width) cache_block<Sites>(EdgeAccess{x}, *job.pass, source, cache, y);
    for (const int outside : {-2, -1, source.width, source.width + 1}) {
        *CachedSites::site(cache, y, outside) =
            *CachedSites::site(cache, y, mirrored(outside, source.width));
    }
}

/// Runs `kernel` on each pair of rows, with the cache as its source.
inline void run_cached(Kernel kernel, const Job& job, int top, int bottom) {
    Job cached = job;
    Surface& cache = cached.frame.source;
    cache.data[0] = reinterpret_cast<std::uint8_t*>(job.rows);
    cache.stride[0] = static_cast<std::int32_t>(site_cache_floats(cache.width) / 8 * sizeof(float));
    const auto fill =
        RawSites<true>::suits(job.pass->source) ? cache_row<RawSites<true>> : cache_row<RawSites<>>;
    int next = std::max(top - 2, 0);
    for (int y = top; y < bottom; y += 2) {
        for (; next < std::min(y + 4, cache.height); ++next) fill(job, cache, next);
        kernel(cached, y, std::min(y + 2, bottom));
    }
}

template <Kernel Inner>
void with_cache(const Job& job, int top, int bottom) {
    run_cached(Inner, job, top, bottom);
}
