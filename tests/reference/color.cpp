// The stages that move no pixel: demosaicing, tone, colour and drawing.
#include <cstdlib>
#include <utility>

#include "reference/picture.hpp"

namespace framepass::reference {
namespace {

template <typename Function>
void map_colors(Picture& picture, const Function& function) {
    for (Pixel& pixel : picture.pixels())
        for (int c = 0; c < 3; ++c) pixel[c] = with_stage_error(function(pixel[c], c));
}

/// One value or the first three, over `scale`; their luma where a grey picture must stay grey.
Pixel per_channel(std::span<const double> values, double scale, const Traits& traits) {
    Pixel pixel{};
    for (int c = 0; c < 3; ++c) pixel[c] = exact(values[values.size() == 1 ? 0 : c] / scale);
    if (traits.grey && traits.one_channel_output) pixel[0] = pixel[1] = pixel[2] = luma(pixel);
    return pixel;
}

/// Mirrors about the edge samples, as often as it takes.
int reflect(int index, int count) {
    while (index < 0 || index >= count) index = index < 0 ? -index : 2 * (count - 1) - index;
    return index;
}

/// Weights over 16, by the distance up or down and then by the distance left or right.
using Stencil = std::array<std::array<double, 3>, 3>;

struct Stencils {
    Stencil green;     // green at red or blue
    Stencil beside;    // red or blue at green, where that colour lies left and right
    Stencil opposite;  // red at blue, blue at red
};

constexpr Stencils bilinear{{{{0, 4, 0}, {4, 0, 0}, {0, 0, 0}}},
                            {{{0, 8, 0}, {0, 0, 0}, {0, 0, 0}}},
                            {{{0, 0, 0}, {0, 4, 0}, {0, 0, 0}}}};
constexpr Stencils malvar{{{{8, 4, -2}, {4, 0, 0}, {-2, 0, 0}}},
                          {{{10, 8, -2}, {0, -2, 0}, {1, 0, 0}}},
                          {{{12, 0, -3}, {0, 4, 0}, {-3, 0, 0}}}};

Range interpolate(const Picture& raw, const Stencils& stencils, int x, int y, int wanted) {
    const int own = bayer_channel(raw.traits.mosaic, x, y);
    if (wanted == own) return raw.at(x, y)[0];
    const Stencil& at_red_or_blue = wanted == 1 ? stencils.green : stencils.opposite;
    const Stencil& stencil = own == 1 ? stencils.beside : at_red_or_blue;
    const bool transposed = own == 1 && bayer_channel(raw.traits.mosaic, x + 1, y) != wanted;
    Range sum;
    for (int dy = -2; dy <= 2; ++dy) {
        for (int dx = -2; dx <= 2; ++dx) {
            const double weight = transposed ? stencil[std::abs(dx)][std::abs(dy)]
                                             : stencil[std::abs(dy)][std::abs(dx)];
            if (weight == 0) continue;
            const Pixel& tap =
                raw.at(reflect(x + dx, raw.size().width), reflect(y + dy, raw.size().height));
            sum = sum + weight / 16 * tap[0];
        }
    }
    return sum;
}

Range brightness(const Pixel& p) { return clamped(larger(larger(p[0], p[1]), p[2])); }

struct Mean {
    double sum = 0;
    double count = 0;

    void add(double x) {
        sum += x;
        ++count;
    }
    [[nodiscard]] double value() const { return count == 0 ? 0 : sum / count; }
};

/// The lowest that a mean gets by taking in any of the `optional` values.
double lowest_mean(Mean mean, std::vector<double> optional) {
    std::ranges::sort(optional);
    for (const double x : optional)
        if (mean.count == 0 || x < mean.value()) mean.add(x);
    return mean.value();
}

struct Statistics {
    Range average;  // A
    Range maximum;  // M
};

/// A pixel whose coverage may lie on either side of the threshold counts where it widens a bound.
Statistics meter(const Picture& picture) {
    constexpr double threshold = 0.99;
    Mean exact_logs;
    Mean sure_lows;
    Mean sure_highs;  // negated, like `unsure_highs`, so that `lowest_mean` finds the highest
    std::vector<double> unsure_lows;
    std::vector<double> unsure_highs;
    Range maximum = exact(1.0 / 255);
    for (const Pixel& pixel : picture.pixels()) {
        const Range share = widened(pixel[coverage], stage_tolerance);
        if (share.high < threshold) continue;
        const Range v = brightness(pixel);
        const Range logarithm = through(v, [](double x) { return std::log(x + 0.001); });
        maximum.high = std::max(maximum.high, v.high);
        if (share.value >= threshold) {
            exact_logs.add(logarithm.value);
            maximum.value = std::max(maximum.value, v.value);
        }
        if (share.low >= threshold) {
            sure_lows.add(logarithm.low);
            sure_highs.add(-logarithm.high);
            maximum.low = std::max(maximum.low, v.low);
        } else {
            unsure_lows.push_back(logarithm.low);
            unsure_highs.push_back(-logarithm.high);
        }
    }
    Range average{std::exp(lowest_mean(sure_lows, unsure_lows)), std::exp(exact_logs.value()),
                  std::exp(-lowest_mean(sure_highs, unsure_highs))};
    if (exact_logs.count == 0) maximum.value = 1;
    if (sure_lows.count == 0) return {including(average, exact(1)), including(maximum, exact(1))};
    return {average, maximum};
}

/// Falls as V or M rises, and is monotonic in A, so its bounds lie at the ends of theirs.
double enhance_gain(double v, double average, double maximum, double max_gain) {
    const double scale = std::log1p(maximum / average);
    if (v == 0) return std::min(1 / (average * scale), max_gain);
    return std::min({std::log1p(v / average) / scale / v, max_gain, 1 / v});
}

/// Empty for the default palette.
std::span<const double> color_of(const Overlay& stage, const Detection& box) {
    const auto count = std::ssize(stage.colors);
    if (count == 0) return {};
    return stage.colors[(box.class_id % count + count) % count];
}

/// Whether a box is drawn, and holds the pixel when shrunk by `inset` on each side.
bool covers(const Detection& box, int x, int y, int inset) {
    const auto between = [inset](double first, int pixel, double last) {
        return std::isfinite(first) && std::isfinite(last) && first <= pixel + 0.5 - inset &&
               pixel + 0.5 + inset < last;
    };
    return between(box.top, y, box.bottom) && between(box.left, x, box.right);
}

void blend(Pixel& pixel, const Pixel& color, double opacity) {
    for (int c = 0; c < 3; ++c) {
        const double opacity_step = (magnitude(pixel[c]) + 1) / 65535;
        pixel[c] = widened(opacity * color[c] + (1 - opacity) * pixel[c], opacity_step);
    }
}

}  // namespace

Pixel paint(std::span<const double> color, Traits& traits) {
    Pixel pixel = per_channel(color, 255, traits);
    pixel[alpha] = exact(1);
    if (pixel[0].value != pixel[1].value || pixel[0].value != pixel[2].value) traits.grey = false;
    return pixel;
}

void apply(const Demosaic& stage, Picture& picture) {
    const Picture raw = picture;
    const Stencils& stencils = stage.method == DemosaicMethod::malvar ? malvar : bilinear;
    for (int y = 0; y < raw.size().height; ++y) {
        for (int x = 0; x < raw.size().width; ++x) {
            for (int c = 0; c < 3; ++c) {
                picture.at(x, y)[c] =
                    clamped(with_stage_error(interpolate(raw, stencils, x, y, c)));
            }
        }
    }
    picture.traits.mosaic = {};
}

void apply(const Enhance& stage, Picture& picture) {
    if (!stage.enabled) return;
    const auto [a, m] = meter(picture);
    for (Pixel& pixel : picture.pixels()) {
        const Range v = brightness(pixel);
        Range gain = exact(enhance_gain(v.value, a.value, m.value, stage.max_gain));
        for (const double average : {a.low, a.high}) {
            gain.low = std::min(gain.low, enhance_gain(v.high, average, m.high, stage.max_gain));
            gain.high = std::max(gain.high, enhance_gain(v.low, average, m.low, stage.max_gain));
        }
        for (int c = 0; c < 3; ++c) pixel[c] = with_stage_error(gain * pixel[c]);
    }
}

void apply(const Gamma& stage, Picture& picture) {
    map_colors(picture, [&](Range sample, int) {
        return through(sample,
                       [&](double x) { return std::pow(std::max(x, 0.0), stage.exponent); });
    });
}

void apply(const Gray& /*stage*/, Picture& picture) {
    if (std::exchange(picture.traits.grey, true)) return;
    for (Pixel& pixel : picture.pixels())
        pixel[0] = pixel[1] = pixel[2] = with_stage_error(luma(pixel));
}

void apply(const Normalize& stage, Picture& picture) {
    Traits& traits = picture.traits;
    const Pixel mean = per_channel(stage.mean, 1, traits);
    const Pixel deviation = per_channel(stage.std, 1, traits);
    map_colors(picture, [&](Range sample, int c) {
        return 1 / deviation[c].value * (sample + -mean[c].value);
    });
    if (stage.mean.size() + stage.std.size() > 2 && !traits.one_channel_output) traits.grey = false;
}

double opacity_at(const Overlay& stage, const Detection& box, Size size, int x, int y) {
    if (!covers(box, x, y, 0)) return 0;
    const int line = stage.line.value_or(
        std::max(1, static_cast<int>(std::lround(std::min(size.width, size.height) / 400.0))));
    const std::span<const double> color = color_of(stage, box);
    const double fill = color.size() == 4 ? color[3] / 255 : stage.opacity;
    const double lost = box.track < 0 ? 0 : std::clamp(box.lost, 0, stage.fade);
    return (1 - lost / stage.fade) * (covers(box, x, y, line) ? fill : 1);
}

void apply(const Overlay& stage, Picture& picture) {
    constexpr Range any{0, 0.5, 1};  // the default palette is a matter of taste
    if (!picture.traits.one_channel_output) picture.traits.grey = false;
    for (const Detection& box : stage.detections) {
        const Pixel color = stage.colors.empty() ? Pixel{any, any, any}
                                                 : paint(color_of(stage, box), picture.traits);
        for (int y = 0; y < picture.size().height; ++y) {
            for (int x = 0; x < picture.size().width; ++x) {
                const double opacity = opacity_at(stage, box, picture.size(), x, y);
                if (opacity > 0) blend(picture.at(x, y), color, opacity);
            }
        }
    }
    map_colors(picture, [](Range sample, int) { return sample; });
}

}  // namespace framepass::reference
