// Elementary functions. The coefficients are minimax fits for relative error.

FP_FN F clamp(F x, float low, float high) { return min(max(x, splat(low)), splat(high)); }

FP_FN F zero_nan(F x) { return select(is_nan(x), splat(0.0F), x); }

/// Coefficients from the constant term up.
template <class... Rest>
FP_FN F polynomial(F x, float first, Rest... rest) {
    if constexpr (sizeof...(rest) == 0) {
        return splat(first);
    } else {
        return fma(polynomial(x, rest...), x, splat(first));
    }
}

/// For normal x > 0. Within 4e-6, and within 8e-6 relatively near 1.
FP_FN F log2(F x) {
    // x = 2^exponent * (1 + f), with 1 + f between the square roots of 1/2 and 2.
    const I exponent = (bits_of(x) - splat(0x3F3504F3)) & splat(-0x800000);
    const F f = from_bits(bits_of(x) - exponent) - splat(1.0F);
    const F ratio = polynomial(f, 1.44270162F, -0.721206389F, 0.479811858F, -0.366491717F,
                               0.318199878F, -0.206190952F);
    return fma(to_float(exponent), splat(0x1p-23F), f * ratio);
}

/// Within 3e-7 relatively. Saturates at 2^-125 and 2^127.
FP_FN F exp2(F x) {
    const F held = clamp(x, -125.0F, 127.0F);
    const F shifted = held + splat(0x1.8p23F);  // its low bits are the nearest integer
    const F f = held - (shifted - splat(0x1.8p23F));
    const F power = polynomial(f, 1.0F, 0.693147144F, 0.240223513F, 0.0555050021F, 0.00966624542F,
                               0.00133335385F);
    return from_bits(bits_of(power) + shift_left(bits_of(shifted), 23));
}

/// x ^ exponent for x held to at most `high`, or 0 for x below `low`, which is a normal number.
FP_FN F power(F x, float exponent, float low, float high) {
    const F smallest = splat(low);
    const F result = exp2(log2(min(max(x, smallest), splat(high))) * splat(exponent));
    return select(smallest <= x, result, splat(0.0F));
}

/// For normal x > 0. Within 7e-6 relatively, at half the cost of a division.
FP_FN F reciprocal(F x) {
    F guess = from_bits(splat(0x7EF311C7) - bits_of(x));
    FP_UNROLL
    for (int i = 0; i < 2; ++i) guess = guess * fnma(x, guess, splat(2.0F));
    return guess;
}

/// The angle whose tangent is x > 0, given 1 / x too.
FP_FN F atan(F x, F inverse) {
    const F small = min(x, inverse);
    const F angle =
        small * polynomial(small * small, 0.999999901F, -0.333319907F, 0.199697239F, -0.140194806F,
                           0.0991429207F, -0.0594863819F, 0.0242523948F, -0.00469327364F);
    return select(inverse < x, splat(0x1.921FB6p0F) - angle, angle);
}

/// Filters add their taps in ascending order to this, which changes no first term, not even a zero.
FP_FN F empty_sum() { return splat(-0.0F); }
FP_FN F add_tap(F sum, F weight, F sample) { return fma(weight, sample, sum); }
