// For scalar lanes only, after pixel.inl: a frame's curve is worked out once.

FP_FN ToneCurve tone_curve(const Totals& totals, float meter_scale) {
    if (totals.count == 0) return {1, 1};
    const double mean_log = static_cast<double>(totals.log_sum) / totals.count * 0x1p-16;
    const float inverse_average = exp2(static_cast<float>(-mean_log));
    const float brightest = max(from_bits(totals.brightest) * meter_scale, 1.0F / 255);
    return {inverse_average, inverse_average / log2(fma(brightest, inverse_average, 1.0F))};
}
