// enhance: the global step of adaptive Retinex tone mapping (Ahn, Keum, Kim and Lee, 2013).

/// V in the registers' units: the largest of the channels, and of `first`, which stands for c[0].
FP_FN F brightness(const Pixel& pixel, bool color, F first) {
    return color ? max(pixel.c[2], max(pixel.c[1], first)) : first;
}

/// A lane's share of the Totals. It holds 512 runs of four pixels without overflow.
struct Tally {
    I log_sum;
    I count;
    F brightest;

    FP_FN static Tally empty() { return {splat(0), splat(0), splat(0.0F)}; }

    /// The pixels lie between black and white. One logarithm serves four, through their product.
    template <class Access>
    FP_FN void add(const Access& access, const Pass& pass, int width, const Pixel* pixels,
                   bool color, bool skips_fill) {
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
                    M counts = access.x() < splat(width - i);
                    if (skips_fill) counts = both(counts, splat(0.99F) <= pixels[i].c[3]);
                    level = select(counts, level, splat(0.0F));
                    factor = select(counts, factor, splat(1.0F));
                    weight = select(counts, weight, splat(0.0F));
                }
                brightest = max(level, brightest);
                product = product * factor;
                counted = counted + weight;
            }
            log_sum = log_sum + round_to_int(log2(product) * splat(0x1p16F));
            count = count + round_to_int(counted);
        }
    }
};

/// min(V' / V, 1 / V, max_gain), where `scale` is 1 over white.
FP_FN F tone_gain(F brightness, float scale, ToneCurve curve, float max_gain) {
    // 1 + V / A, kept a hair above 1 so that black takes the limit.
    const F lifted = min(fma(brightness, splat(scale * curve.inverse_average), splat(1 + 0x1p-20F)),
                         splat(1 + curve.inverse_average));
    const F toned = min(log2(lifted) * splat(curve.slope), splat(curve.inverse_average));
    return min(toned * reciprocal(lifted - splat(1.0F)), splat(max_gain));
}
