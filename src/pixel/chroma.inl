// Subsampled chroma, interpolated linearly. Edges repeat.

/// `Nearest` reads the same format with each chroma sample repeated.
template <class Nearest>
struct ReadLinearChroma {
    static constexpr int channels = 3;

    template <class Access>
    FP_FN static void read_run(const Access& access, const Pass& pass, const Input& source, int y,
                               Pixel* pixels) {
        typename Nearest::template Rows<Access, 1> row;
        row.load(access, pass, source, y);
        row.unpack(pass, 0, pixels);
    }

    /// The run's chroma samples and one either side, from the chroma row that pixel row `y` uses.
    template <class Access>
    FP_FN static void read_chroma(const Access& access, const Pass& pass, const Input& source,
                                  int y, Pixel (&sites)[Access::run / 2 + 2]) {
        constexpr int pairs = Access::run / 2;
        Pixel runs[3][Access::run];
        FP_UNROLL
        for (int side = 0; side < 3; ++side) {
            read_run(access.beside(side - 1), pass, source, y, runs[side]);
        }
        FP_UNROLL
        for (int i = 0; i < pairs + 2; ++i) {
            sites[i] = runs[(i + pairs - 1) / pairs][(i + pairs - 1) % pairs * 2];
        }
        if (Access::is_interior) return;
        FP_UNROLL
        for (int c = 1; c < 3; ++c) {
            sites[0].c[c] = select(access.x() == splat(0), sites[1].c[c], sites[0].c[c]);
            FP_UNROLL
            for (int i = 1; i <= pairs; ++i) {
                sites[i + 1].c[c] = select(access.x() < splat(source.width - 2 * i),
                                           sites[i + 1].c[c], sites[i].c[c]);
            }
        }
    }

    FP_FN static F toward(F near, F far, float share) {
        return fma(far - near, splat(share), near);
    }

    template <class Access, int Count>
    struct Rows {
        Pixel runs[Count][Access::run];

        FP_FN void load(const Access& access, const Pass& pass, const Input& source, int y) {
            const bool is_centered = pass.stencil == Stencil::chroma_center;
            FP_UNROLL
            for (int r = 0; r < Count; ++r) {
                const int row = held_row(source, y + r);
                read_run(access, pass, source, row, runs[r]);
                Pixel sites[Access::run / 2 + 2];
                read_chroma(access, pass, source, row, sites);
                if (pass.source.chroma_shift_y != 0) {
                    Pixel others[Access::run / 2 + 2];
                    read_chroma(access, pass, source,
                                (row & 1) != 0 ? held_row(source, row + 1) : std::max(row - 1, 0),
                                others);
                    FP_UNROLL
                    for (int i = 0; i < Access::run + 4; ++i) {
                        F& sample = sites[i / 2].c[1 + i % 2];
                        sample = toward(sample, others[i / 2].c[1 + i % 2], 0.25F);
                    }
                }
                FP_UNROLL
                for (int i = 0; i < 2 * Access::run; ++i) {
                    const int x = i / 2;
                    const int c = 1 + i % 2;
                    const float left_sited = x % 2 == 0 ? 0.0F : 0.5F;
                    runs[r][x].c[c] = toward(sites[x / 2 + 1].c[c], sites[x / 2 + x % 2 * 2].c[c],
                                             is_centered ? 0.25F : left_sited);
                }
            }
        }

        FP_FN void unpack(const Pass& /*pass*/, int r, Pixel* pixels) const {
            FP_UNROLL
            for (int i = 0; i < Access::run; ++i) pixels[i] = runs[r][i];
        }
    };
};
