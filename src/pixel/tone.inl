// enhance: the global step of adaptive Retinex tone mapping (Ahn, Keum, Kim and Lee, 2013).

/// min(V' / V, 1 / V, max_gain), where `scale` is 1 over white.
FP_FN F tone_gain(F brightness, float scale, ToneCurve curve, float max_gain) {
    // 1 + V / A, kept a hair above 1 so that black takes the limit.
    const F lifted = min(fma(brightness, splat(scale * curve.inverse_average), splat(1 + 0x1p-20F)),
                         splat(1 + curve.inverse_average));
    const F toned = min(log2(lifted) * splat(curve.slope), splat(curve.inverse_average));
    return min(toned * reciprocal(lifted - splat(1.0F)), splat(max_gain));
}
