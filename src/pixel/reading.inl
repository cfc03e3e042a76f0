// For scalar lanes only, after pixel.inl: what a meter has found is worked out once for each frame.

FP_FN ToneCurve tone_curve(const Totals& totals, float meter_scale) {
    if (totals.counts[0] == 0) return {1, 1};
    const double mean_log = static_cast<double>(totals.sums[0]) / totals.counts[0] * 0x1p-16;
    const float inverse_average = exp2(static_cast<float>(-mean_log));
    const float brightest = max(from_bits(totals.brightest) * meter_scale, 1.0F / 255);
    return {inverse_average, inverse_average / log2(fma(brightest, inverse_average, 1.0F))};
}

FP_FN float mean_of(const Totals& totals, int c) {
    return totals.counts[c] == 0 ? 0
                                 : static_cast<float>(totals.sums[c]) /
                                       static_cast<float>(totals.counts[c]) * 0x1p-19F;
}

FP_FN float gray_world_gain(const Totals& totals, int c) {
    return min(mean_of(totals, c), mean_of(totals, 1)) < 1e-6F
               ? 1
               : mean_of(totals, 1) / mean_of(totals, c);
}

FP_FN Reading reading_of(const Totals& totals, MeterKind kind, float meter_scale) {
    if (kind == MeterKind::brightness) return {tone_curve(totals, meter_scale), {}};
    return {{}, {gray_world_gain(totals, 0), gray_world_gain(totals, 2)}};
}
