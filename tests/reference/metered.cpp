// The stages that depend on statistics of the whole frame.
#include "reference/picture.hpp"

namespace framepass::reference {
namespace {

struct Sum {
    double total = 0;
    double count = 0;

    void add(double x) {
        total += x;
        ++count;
    }
    [[nodiscard]] double mean() const { return count == 0 ? 0 : total / count; }
};

/// The lowest that a mean gets by taking in any of the `optional` values.
double lowest_mean(Sum sum, std::vector<double> optional) {
    std::ranges::sort(optional);
    for (const double x : optional)
        if (sum.count == 0 || x < sum.mean()) sum.add(x);
    return sum.mean();
}

/// The mean of the samples that count, or 0 of none. One in doubt counts where it widens a bound.
class Mean {
public:
    void add(Range sample, Truth counts) {
        if (counts.exactly) exact_.add(sample.value);
        if (counts.surely) {
            lows_.add(sample.low);
            negated_highs_.add(-sample.high);
        } else if (counts.possibly) {
            doubtful_lows_.push_back(sample.low);
            doubtful_negated_highs_.push_back(-sample.high);
        }
    }

    [[nodiscard]] Truth is_empty() const {
        return {lows_.count == 0 && doubtful_lows_.empty(), exact_.count == 0, lows_.count == 0};
    }

    [[nodiscard]] Range range() const {
        return choose(is_empty(), exact(0),
                      {lowest_mean(lows_, doubtful_lows_), exact_.mean(),
                       -lowest_mean(negated_highs_, doubtful_negated_highs_)});
    }

private:
    Sum exact_;
    Sum lows_;
    Sum negated_highs_;
    std::vector<double> doubtful_lows_;
    std::vector<double> doubtful_negated_highs_;
};

Truth is_metered(const Pixel& pixel) {
    return is_below(exact(0.99), widened(pixel[coverage], stage_tolerance));
}

Range brightness(const Pixel& p) { return clamped(larger(larger(p[0], p[1]), p[2])); }

struct Statistics {
    Range average;  // A
    Range maximum;  // M
};

Statistics meter(const Picture& picture) {
    Mean logs;
    Range maximum = exact(1.0 / 255);
    for (const Pixel& pixel : picture.pixels()) {
        const Truth counts = is_metered(pixel);
        const Range v = brightness(pixel);
        logs.add(through(v, [](double x) { return std::log(x + 0.001); }), counts);
        maximum = larger(maximum, choose(counts, v, exact(0)));
    }
    return {through(logs.range(), [](double x) { return std::exp(x); }),
            choose(logs.is_empty(), exact(1), maximum)};
}

/// Falls as V or M rises, and is monotonic in A, so its bounds lie at the ends of theirs.
double enhance_gain(double v, double average, double maximum, double max_gain) {
    const double scale = std::log1p(maximum / average);
    if (v == 0) return std::min(1 / (average * scale), max_gain);
    return std::min({std::log1p(v / average) / scale / v, max_gain, 1 / v});
}

std::array<Range, 3> grey_world_gains(const Picture& picture) {
    const std::string& mosaic = picture.traits.mosaic;
    std::array<Mean, 3> means;
    for (int y = 0; y < picture.size().height; ++y) {
        for (int x = 0; x < picture.size().width; ++x) {
            const Pixel& pixel = picture.at(x, y);
            const Range peak = mosaic.empty() ? brightness(pixel) : pixel[0];
            const Truth counts = both(is_metered(pixel), is_below(peak, exact(0.98)));
            for (int c = 0; c < (mosaic.empty() ? 3 : 1); ++c) {
                means[mosaic.empty() ? c : bayer_channel(mosaic, x, y)].add(clamped(pixel[c]),
                                                                            counts);
            }
        }
    }
    constexpr Range least = exact(1e-6);
    const Range green = means[1].range();
    const auto gain_of = [&](Range mean) {
        const Range divisor = larger(mean, least);
        const Range ratio = green * Range{1 / divisor.high, 1 / divisor.value, 1 / divisor.low};
        return choose(is_below(smaller(mean, green), least), exact(1), ratio);
    };
    return {gain_of(means[0].range()), exact(1), gain_of(means[2].range())};
}

}  // namespace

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

void apply(const WhiteBalance& stage, Picture& picture) {
    picture.traits.grey = false;
    std::array<Range, 3> gains{};
    if (stage.gains) std::ranges::transform(*stage.gains, gains.begin(), exact);
    if (!stage.gains) gains = grey_world_gains(picture);
    map_colors(picture, [&](Range sample, int c) { return smaller(gains[c] * sample, exact(1)); });
}

}  // namespace framepass::reference
