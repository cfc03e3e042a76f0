// Blends one box into one row's runs.

FP_FN bool holds_row(const Rectangle& area, int y) { return area.top <= y && y < area.bottom; }

/// For pixel `i` of the runs that start at `x`.
FP_FN M holds_column(const Rectangle& area, I x, int i) {
    return is_below(x - splat(int{area.left}) + splat(i), area.right - area.left);
}

/// Exact at opacity 0 and 1, and for a colour over itself.
FP_FN F blend(F under, float color, F opacity) {
    return fma(opacity, splat(color), fnma(opacity, under, under));
}

template <int Run>
FP_FN void paint_box(const Op& op, const Box& box, I x, int y, Pixel* pixels) {
    if (!holds_row(box.outer, y)) return;
    const F zero = splat(0.0F);
    const F line = splat(static_cast<float>(box.line_opacity) * (1.0F / 65535));
    const F fill = splat(static_cast<float>(box.fill_opacity) * (1.0F / 65535));
    const bool crosses_fill = holds_row(box.inner, y);
    const bool has_sides = box.inner.left != box.outer.left || box.inner.right != box.outer.right;

    F opacities[Run];
    FP_UNROLL
    for (int i = 0; i < Run; ++i) {
        opacities[i] =
            select(holds_column(box.outer, x, i), crosses_fill && !has_sides ? fill : line, zero);
    }
    if (crosses_fill && has_sides) {
        FP_UNROLL
        for (int i = 0; i < Run; ++i) {
            opacities[i] = select(holds_column(box.inner, x, i), fill, opacities[i]);
        }
    }

    // A grey frame's other two registers are never looked at, so they are painted too.
    if (op.k[2] == 0) {
        FP_UNROLL
        for (int i = 0; i < Run * 3; ++i) {
            F& sample = pixels[i / 3].c[i % 3];
            sample = blend(sample, box.color[i % 3], opacities[i / 3]);
        }
        return;
    }
    FP_UNROLL
    for (int i = 0; i < Run * 3; ++i) {
        F& sample = pixels[i / 3].c[i % 3];
        const F opacity = opacities[i / 3];
        const F under = clamp(zero_nan(sample), op.k[0], op.k[1]);
        sample = select(zero < opacity, blend(under, box.color[i % 3], opacity), sample);
    }
}
