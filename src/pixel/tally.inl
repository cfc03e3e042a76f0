// What meters add up. The pixels lie between black and white, or above it if they are clipped.

/// V in the registers' units: the largest of the channels, and of `first`, which stands for c[0].
FP_FN F brightness(const Pixel& pixel, bool color, F first) {
    return color ? max(pixel.c[2], max(pixel.c[1], first)) : first;
}

/// A lane's share of the Totals. It holds 512 runs of four pixels without overflow.
struct Tally {
    I sums[3];
    I counts[3];
    F brightest;

    FP_FN static Tally empty() {
        return {{splat(0), splat(0), splat(0)}, {splat(0), splat(0), splat(0)}, splat(0.0F)};
    }

    template <class Access>
    FP_FN static M is_metered(const Access& access, int width, const Pixel* pixels, int i,
                              bool skips_fill) {
        const M is_in_row = access.x() < splat(width - i);
        return skips_fill ? both(is_in_row, splat(0.99F) <= pixels[i].c[3]) : is_in_row;
    }

    /// One logarithm serves four pixels, through their product.
    template <class Access>
    FP_FN void add_brightness(const Access& access, const Pass& pass, int width,
                              const Pixel* pixels, bool color, bool skips_fill) {
        FP_UNROLL
        for (int first = 0; first < Access::run; first += 4) {
            F product = splat(1.0F);
            F counted = splat(0.0F);
            FP_UNROLL
            for (int i = first; i < first + 4; ++i) {
                F level = brightness(pixels[i], color, pixels[i].c[0]);
                F factor = fma(level, splat(pass.meter_scale), splat(0.001F));
                F weight = splat(1.0F);
                if (!Access::whole || skips_fill) {
                    const M metered = is_metered(access, width, pixels, i, skips_fill);
                    level = select(metered, level, splat(0.0F));
                    factor = select(metered, factor, splat(1.0F));
                    weight = select(metered, weight, splat(0.0F));
                }
                brightest = max(level, brightest);
                product = product * factor;
                counted = counted + weight;
            }
            sums[0] = sums[0] + round_to_int(log2(product) * splat(0x1p16F));
            counts[0] = counts[0] + round_to_int(counted);
        }
    }

    template <class Access>
    FP_FN void add_means(const Access& access, const Pass& pass, int width, const Pixel* pixels) {
        FP_UNROLL
        for (int i = 0; i < Access::run; ++i) {
            const M metered = is_metered(access, width, pixels, i, pass.fourth_out);
            const F largest = brightness(pixels[i], true, pixels[i].c[0]);
            FP_UNROLL
            for (int c = 0; c < 3; ++c) {
                const F judged =
                    pass.meter_kind == MeterKind::site_means ? pixels[i].c[c] : largest;
                const M counted = both(metered, judged * splat(pass.meter_scale) < splat(0.98F));
                sums[c] = sums[c] + round_to_int(select(
                                        counted, pixels[i].c[c] * splat(pass.meter_scale * 0x1p19F),
                                        splat(0.0F)));
                counts[c] = counts[c] + round_to_int(select(counted, splat(1.0F), splat(0.0F)));
            }
        }
    }

    template <class Access>
    FP_FN void add(const Access& access, const Pass& pass, int width, const Pixel* pixels) {
        if (pass.meter_kind != MeterKind::brightness) return add_means(access, pass, width, pixels);
        add_brightness(access, pass, width, pixels, pass.color_after, pass.fourth_out);
    }
};
