// Crops, flips and quarter turns, which move whole pixels.

/// From output pixels, inside the output, to the source pixels that they are.
template <int Count>
FP_FN void through_placements(const Pass& pass, const std::byte* values, I (&x)[Count],
                              I (&y)[Count]) {
    for (int s = pass.step_count - 1; s >= 0; --s) {
        const Placing placing = value_at<Placing>(values, pass.steps[s].value);
        FP_UNROLL
        for (int i = 0; i < Count; ++i) {
            const I across = placing.transposes != 0 ? y[i] : x[i];
            const I down = placing.transposes != 0 ? x[i] : y[i];
            x[i] = splat(placing.x) + across * splat(placing.x_step);
            y[i] = splat(placing.y) + down * splat(placing.y_step);
        }
    }
}
