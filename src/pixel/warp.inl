// One bilinear sample through a pass's steps, each with its own bounds and fill.

/// Output pixels on their way back to the source. Each is `share` * its sample + `fill`.
template <int Count>
struct Trace {
    Point points[Count];
    F share[Count];
    Pixel fill[Count];

    /// Holds the points to 0 .. last. Up to a pixel beyond that they fade into the step's fill,
    /// just as if the taps out there read it.
    FP_FN void bound(const Step& step, float last_x, float last_y) {
        const F one = splat(1.0F);
        const F zero = splat(0.0F);
        FP_UNROLL
        for (int i = 0; i < Count; ++i) {
            const Point held{clamp(points[i].x, 0.0F, last_x), clamp(points[i].y, 0.0F, last_y)};
            const F beyond_x = abs(points[i].x - held.x);
            const F beyond_y = abs(points[i].y - held.y);
            points[i] = held;
            // Coordinates are used to 1/256 of a pixel, so less than half of that is not outside.
            const M inside = beyond_x + beyond_y <= splat(0x1p-9F);
            if (all(inside)) continue;
            const F kept =
                select(inside, one, max(one - beyond_x, zero) * max(one - beyond_y, zero));
            const F lost = share[i] * (one - kept);
            share[i] = share[i] * kept;
            FP_UNROLL
            for (int c = 0; c < 4; ++c) fill[i].c[c] = fma(lost, splat(step.fill[c]), fill[i].c[c]);
        }
    }

    FP_FN static F unscaled(const Axis& axis, F position) {
        return clamp(fma(position + splat(0.5F), splat(axis.ratio), splat(-0.5F)), 0.0F,
                     static_cast<float>(axis.source - 1));
    }

    FP_FN void through(const Step& step, const Axes& axes) {
        FP_UNROLL
        for (Point& p : points) {
            p = {p.x - to_float(splat(axes.x.before)), p.y - to_float(splat(axes.y.before))};
        }
        bound(step, static_cast<float>(axes.x.picture - 1), static_cast<float>(axes.y.picture - 1));
        FP_UNROLL
        for (Point& p : points) p = {unscaled(axes.x, p.x), unscaled(axes.y, p.y)};
    }

    FP_FN void through(const Step& step, const Lens& lens) {
        through_lens(lens, points);
        bound(step, lens.last[0], lens.last[1]);
    }

    /// From `points` in the output.
    FP_FN void follow(const Pass& pass, const std::byte* values) {
        FP_UNROLL
        for (int i = 0; i < Count; ++i) {
            share[i] = splat(1.0F);
            fill[i] = {{splat(0.0F), splat(0.0F), splat(0.0F), splat(0.0F)}};
        }
        for (int s = pass.step_count - 1; s >= 0; --s) {
            const Step& step = pass.steps[s];
            if (step.kind == StepKind::lens) {
                through(step, value_at<Lens>(values, step.value));
            } else {
                through(step, value_at<Axes>(values, step.value));
            }
        }
    }
};

/// The two taps around a position from 0 to `size` - 1, which is rounded to 1/256 of a pixel.
struct TapPair {
    I first;
    I second;
    F fraction;

    FP_FN static TapPair around(F position, int size) {
        const F fixed = position + splat(0x1p15F);  // its low bits are the position, times 256
        const I first = shift_right(bits_of(fixed), 8) & splat(0x7FFF);
        return {first, min(first + splat(1), splat(size - 1)),
                fixed - from_bits(bits_of(fixed) & splat(-256))};
    }
};

/// Most samples through one lens have all four taps inside the source. These then give what a Trace
/// and two TapPairs would, in half the steps.
struct InteriorTaps {
    I x;  // of the top left tap
    I y;
    F right;
    F down;

    /// Returns whether the taps are all inside.
    FP_FN M place(Point point, const Surface& source) {
        const F fixed_x = point.x + splat(0x1p15F);
        const F fixed_y = point.y + splat(0x1p15F);
        const I whole_x = bits_of(fixed_x) & splat(-256);
        const I whole_y = bits_of(fixed_y) & splat(-256);
        right = fixed_x - from_bits(whole_x);
        down = fixed_y - from_bits(whole_y);
        x = shift_right(whole_x, 8) - splat(0x470000);
        y = shift_right(whole_y, 8) - splat(0x470000);
        return both(is_below(x, source.width - 1), is_below(y, source.height - 1));
    }
};

/// `taps` are top left, top right, bottom left and bottom right.
FP_FN Pixel bilinear(const Pixel (&taps)[4], F right, F down, F share, const Pixel& fill) {
    const F right_share = share * right;
    const F left_share = share - right_share;
    const F weights[4] = {fnma(left_share, down, left_share), fnma(right_share, down, right_share),
                          left_share * down, right_share * down};
    Pixel result = fill;
    FP_UNROLL
    for (int i = 0; i < 16; ++i) {
        result.c[i % 4] = add_tap(result.c[i % 4], weights[i / 4], taps[i / 4].c[i % 4]);
    }
    return result;
}

/// What every resampler does to the taps that it has read.
template <class Before, int Count>
FP_FN void prepare_taps(const Pass& pass, const OpContext& context, Pixel (&taps)[Count]) {
    Before::apply(pass.ops, pass.ops_before, context, taps);
    if constexpr (!Before::is_fixed) {
        if (pass.fourth_in) return;
        FP_UNROLL
        for (Pixel& tap : taps) tap.c[3] = splat(1.0F);
    }
}
