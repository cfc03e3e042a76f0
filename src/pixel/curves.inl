// Transfer curves on the 0 to 1 scale.

/// IEC 61966-2-1, given 1.055 x^(1 / 2.4).
FP_FN F srgb_from(F x, F scaled_power) {
    return select(splat(0.0031308F) < x, scaled_power - splat(0.055F),
                  max(x, splat(-std::numeric_limits<float>::max())) * splat(12.92F));
}

FP_FN F srgb(F x) {
    return srgb_from(
        x, power(x, 1 / 2.4F, 0x1p-10F, std::numeric_limits<float>::max()) * splat(1.055F));
}

/// For x from 0 to 1, within 1.3e-4, in two thirds of the steps: the power of x's significand times
/// that of its exponent, of which there are only ten.
FP_FN F coarse_srgb(F x) {
    const F significand = from_bits((bits_of(x) & splat(0x7FFFFF)) | splat(0x3F800000));
    const F exponent = to_float(shift_right(bits_of(x), 23) - splat(127));
    return srgb_from(
        x, polynomial(significand, 0.457816673F, 0.695528956F, -0.178060113F, 0.0247879781F) *
               polynomial(exponent, 1.05494844F, 0.304123847F, 0.0432152263F, 0.00383363333F,
                          0.000207559146F, 5.19877092e-06F));
}

/// Through `segments` + 1 evenly spaced values.
FP_FN F piecewise_linear(F x, const float* values, float segments) {
    const F position = clamp(x, 0.0F, 1.0F) * splat(segments);
    const I segment = round_to_int(min(position - splat(0.5F), splat(segments - 1)));
    const F start = look_up(values, segment);
    return fma(position - to_float(segment), look_up(values + 1, segment) - start, start);
}
