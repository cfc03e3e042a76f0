// Bayer to RGB. On codes of up to 16 bits every sum here is exact, whatever its order.

/// A site's sample, and sums of its neighbours'.
struct Neighbours {
    F center;
    F across;  // left + right
    F along;   // up + down
    F diagonals;
    F far_across;  // two sites away
    F far_along;
};

/// At a red or blue site: `green`, and `opposite` for the other of the two. At a green site:
/// `from_row` for the colour to its left and right, and `from_column` for the one above and below.
struct Bilinear {
    static constexpr int reach = 1;

    FP_FN static F green(const Neighbours& n) { return (n.across + n.along) * splat(0.25F); }
    FP_FN static F opposite(const Neighbours& n) { return n.diagonals * splat(0.25F); }
    FP_FN static F from_row(const Neighbours& n) { return n.across * splat(0.5F); }
    FP_FN static F from_column(const Neighbours& n) { return n.along * splat(0.5F); }
};

/// Malvar, He and Cutler, 2004: bilinear, corrected by the Laplacian of the site's own colour.
struct Malvar {
    static constexpr int reach = 2;

    FP_FN static F laplacian(const Neighbours& n) {
        return fma(n.center, splat(-4.0F), n.far_across + n.far_along);
    }
    FP_FN static F green(const Neighbours& n) {
        return fma(laplacian(n), splat(-2.0F / 16), Bilinear::green(n));
    }
    FP_FN static F opposite(const Neighbours& n) {
        return fma(laplacian(n), splat(-3.0F / 16), Bilinear::opposite(n));
    }
    FP_FN static F at_green(const Neighbours& n, F near, F far, F far_crossing) {
        const F shared = fma(n.diagonals, splat(-2.0F / 16), n.center * splat(10.0F / 16));
        return fma(near, splat(8.0F / 16),
                   fma(far, splat(-2.0F / 16), fma(far_crossing, splat(1.0F / 16), shared)));
    }
    FP_FN static F from_row(const Neighbours& n) {
        return at_green(n, n.across, n.far_across, n.far_along);
    }
    FP_FN static F from_column(const Neighbours& n) {
        return at_green(n, n.along, n.far_along, n.far_across);
    }
};

/// Reflects without repeating the edge, which keeps a site's colour. Right to two past either end.
FP_FN int mirrored_at_end(int index, int size) {
    return std::abs(std::min(index, 2 * size - 2 - index));
}
FP_FN int mirrored(int index, int size) { return mirrored_at_end(std::abs(index), size); }

/// `Phase` is red_x + 2 red_y where that is known when compiling.
template <class Method, int Phase = -1>
struct ReadBayer {
    using General = ReadBayer<Method>;
    static bool suits(const Layout& layout) {
        return Phase < 0 || Phase == layout.red_x + 2 * layout.red_y;
    }
    static constexpr int channels = 3;
    static constexpr int reach = Method::reach;

    template <class Access, int Count>
    struct Rows {
        F sites[Count + 2 * reach][Access::run + 2 * reach];
        int first_row;

        FP_FN void load(const Access& access, const Pass& /*pass*/, const Surface& source, int y) {
            first_row = y;
            Words<Access::run + 8> words[Count + 2 * reach];
            FP_UNROLL
            for (int r = 0; r < Count + 2 * reach; ++r) {
                // Row y is in the frame, so only some of the others can be outside each end.
                const int wanted = y + r - reach;
                int row = r < reach ? std::abs(wanted) : wanted;
                if (r > reach || r == reach - 2) row = mirrored_at_end(row, source.height);
                access.load_mosaic(row_of(source, 0, row, source.width), words[r]);
            }
            FP_UNROLL
            for (int r = 0; r < Count + 2 * reach; ++r) {
                FP_UNROLL
                for (int i = 0; i < Access::run + 2 * reach; ++i) {
                    sites[r][i] = decode<SampleType::u8>(words[r], 4 - reach + i);
                }
            }
        }

        [[nodiscard]] FP_FN F column_sum(int r, int i, int distance) const {
            return sites[r - distance][i] + sites[r + distance][i];
        }

        [[nodiscard]] FP_FN Neighbours neighbours(int r, int i) const {
            return {sites[r][i],
                    sites[r][i - 1] + sites[r][i + 1],
                    column_sum(r, i, 1),
                    column_sum(r, i - 1, 1) + column_sum(r, i + 1, 1),
                    sites[r][i - reach] + sites[r][i + reach],
                    column_sum(r, i, reach)};
        }

        // The row holds green and channel `Own`, the latter at columns of parity `OwnX`.
        template <int Own, int OwnX>
        FP_FN void interpolate(int r, Pixel* pixels) const {
            FP_UNROLL
            for (int i = 0; i < Access::run; ++i) {
                const Neighbours n = neighbours(r + reach, i + reach);
                const bool is_own = i % 2 == OwnX;
                pixels[i].c[Own] = is_own ? n.center : Method::from_row(n);
                pixels[i].c[1] = is_own ? Method::green(n) : n.center;
                pixels[i].c[2 - Own] = is_own ? Method::opposite(n) : Method::from_column(n);
                pixels[i].c[3] = splat(1.0F);
            }
        }

        FP_FN void unpack(const Pass& pass, int r, Pixel* pixels) const {
            const int y = Count == 2 ? r : first_row;
            const int red_x = Phase < 0 ? pass.source.red_x : Phase % 2;
            const int red_y = Phase < 0 ? pass.source.red_y : Phase / 2;
            if (((y ^ red_y) & 1) == 0) {
                if (red_x == 0) {
                    interpolate<0, 0>(r, pixels);
                } else {
                    interpolate<0, 1>(r, pixels);
                }
            } else if (red_x == 0) {
                interpolate<2, 1>(r, pixels);
            } else {
                interpolate<2, 0>(r, pixels);
            }
        }
    };
};
