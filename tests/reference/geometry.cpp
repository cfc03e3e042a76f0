// The resamplers. Each is also evaluated a hundredth of a pixel to either side, and the change
// widens the sample's bounds: that is the tolerance of 0.01 pixel times the local contrast.
#include <cstdint>
#include <ranges>
#include <utility>

#include "reference/lens.hpp"
#include "reference/picture.hpp"
#include "reference/reference.hpp"

namespace framepass::reference {
namespace {

void add_stage_error(Picture& picture) {
    for (Pixel& pixel : picture.pixels())
        for (int c = 0; c <= alpha; ++c) pixel[c] = with_stage_error(pixel[c]);
}

/// Adds to `pixel` the error of one axis, given the samples at its position and to either side.
void add_position_error(Pixel& pixel, const Pixel& before, const Pixel& centre,
                        const Pixel& after) {
    const auto distance = [](Range a, Range b) {
        return std::max(std::abs(a.low - b.low), std::abs(a.high - b.high));
    };
    for (std::size_t c = 0; c < pixel.size(); ++c) {
        pixel[c] = widened(pixel[c],
                           std::max(distance(before[c], centre[c]), distance(after[c], centre[c])));
    }
}

struct Tap {
    int index;
    double weight;
};

/// The source samples that make output sample `x` of a separable filter.
std::vector<Tap> taps_of(Filter filter, int x, int source, int target, double shift) {
    const std::int64_t wide = x;
    if (filter == Filter::nearest) return {{static_cast<int>(wide * source / target), 1}};
    if (filter == Filter::nearest_exact)
        return {{static_cast<int>((2 * wide + 1) * source / target / 2), 1}};
    const double scale = static_cast<double>(source) / target;
    const double centre = (x + 0.5) * scale - 0.5 + shift;
    const double reach = std::max(scale, 1.0);
    std::vector<Tap> taps;
    double total = 0;
    for (int i = std::max(0, static_cast<int>(centre - reach)); i < source; ++i) {
        if (i > centre + reach) break;
        taps.push_back({i, std::max(0.0, 1 - std::abs(i - centre) / reach)});
        total += taps.back().weight;
    }
    for (Tap& tap : taps) tap.weight /= total;
    return taps;
}

/// Resizes the rows to `width` and transposes, so that two calls resize a picture.
Picture resize_rows_to_columns(const Picture& source, int width, Filter filter) {
    Picture result({source.size().height, width}, source.traits);
    for (int x = 0; x < width; ++x) {
        const auto taps_at = [&](double shift) {
            return taps_of(filter, x, source.size().width, width, shift);
        };
        const std::array taps{taps_at(-position_tolerance), taps_at(0),
                              taps_at(position_tolerance)};
        for (int y = 0; y < source.size().height; ++y) {
            std::array<Pixel, 3> sums{};
            for (std::size_t i = 0; i < sums.size(); ++i) {
                for (const Tap& tap : taps[i])
                    add_scaled(sums[i], tap.weight, source.at(tap.index, y));
            }
            result.at(y, x) = sums[1];
            add_position_error(result.at(y, x), sums[0], sums[1], sums[2]);
        }
    }
    return result;
}

/// `numerator / denominator`, with ties to even, and at least 1.
int rounded_side(double numerator, int denominator) {
    return std::max(1, static_cast<int>(std::nearbyint(numerator / denominator)));
}

/// One stage of a composed sample: a lens, a homography, or a source scaled into a rectangle of the
/// output.
struct Step {
    Size source{};
    Size output{};
    Rectangle picture{};
    Pixel fill{};
    std::optional<Lens> lens{};
    std::vector<double> homography{};
};

Step step_of(const Stage& stage, Size source, Traits& traits) {
    if (const auto* resize = std::get_if<Resize>(&stage))
        return {source, resize->size, {0, 0, resize->size}};
    if (const auto* box = std::get_if<Letterbox>(&stage)) {
        return {source, box->size, letterbox_rectangle(source, box->size),
                paint(box->fill, traits)};
    }
    if (const auto* warp = std::get_if<Warp>(&stage)) {
        return {source,
                warp->size == Size{} ? source : warp->size,
                {0, 0, source},
                paint(warp->fill, traits),
                {},
                warp->matrix};
    }
    const auto& lens = std::get<Undistort>(stage);
    return {source, source, {0, 0, source}, paint(lens.fill, traits), Lens(lens, source)};
}

/// Clamps a coordinate to `count` pixels from `first`, and returns the share that they cover.
double clip(double& u, int first, int count) {
    const double last = first + count - 1;
    const double share = std::clamp(std::min(u - first + 1, last + 1 - u), 0.0, 1.0);
    u = std::clamp<double>(u, first, last);
    return share;
}

double clip(Point& p, const Rectangle& to) {
    return clip(p.x, to.x, to.size.width) * clip(p.y, to.y, to.size.height);
}

/// The point that a homography takes to `p`, by Cramer's rule. Its horizon must be out of sight.
Point preimage(const std::vector<double>& h, Point p) {
    const double a = h[0] - p.x * h[6];
    const double b = h[1] - p.x * h[7];
    const double c = h[3] - p.y * h[6];
    const double d = h[4] - p.y * h[7];
    const double e = p.x * h[8] - h[2];
    const double f = p.y * h[8] - h[5];
    return {(e * d - b * f) / (a * d - b * c), (a * f - e * c) / (a * d - b * c)};
}

/// Moves `p` from a step's output to its source, and returns the share that is not fill.
double step_back(const Step& step, Point& p, Point nudge) {
    const Point shift{nudge.x * position_tolerance, nudge.y * position_tolerance};
    if (step.lens || !step.homography.empty()) {
        const std::optional<Point> source =
            step.lens ? step.lens->source_of(p, nudge.x + nudge.y) : preimage(step.homography, p);
        if (!source) return 0;
        p = {source->x + shift.x, source->y + shift.y};
        return clip(p, step.picture);
    }
    const double share = clip(p, step.picture);
    const auto& [left, top, size] = step.picture;
    p = {(p.x - left + 0.5) * step.source.width / size.width - 0.5 + shift.x,
         (p.y - top + 0.5) * step.source.height / size.height - 0.5 + shift.y};
    clip(p, {0, 0, step.source});
    return share;
}

/// The sample at `p`, with the coordinate that one step gives moved by `nudge` tolerances.
Pixel trace(std::span<const Step> steps, const Picture& source, Point p,
            const Step* nudged = nullptr, Point nudge = {}) {
    Pixel sum{};
    double weight = 1;
    for (const Step& step : std::views::reverse(steps)) {
        const double share = step_back(step, p, &step == nudged ? nudge : Point{});
        add_scaled(sum, weight * (1 - share), step.fill);
        weight *= share;
        if (weight == 0) return sum;
    }
    const int left = static_cast<int>(p.x);
    const int top = static_cast<int>(p.y);
    for (int y = top; y <= top + 1 && y < source.size().height; ++y) {
        for (int x = left; x <= left + 1 && x < source.size().width; ++x) {
            add_scaled(sum, weight * (1 - std::abs(p.x - x)) * (1 - std::abs(p.y - y)),
                       source.at(x, y));
        }
    }
    return sum;
}

bool is_plain_linear(const Stage& stage) {
    if (const auto* resize = std::get_if<Resize>(&stage))
        return resize->filter == Filter::linear && !resize->antialias;
    const auto* letterbox = std::get_if<Letterbox>(&stage);
    return letterbox != nullptr && !letterbox->antialias;
}

/// Moves whole pixels: `source_of(x, y)` gives the old place of each. A mosaic's phase follows.
template <typename SourceOf>
void rearrange(Picture& picture, Size size, const SourceOf& source_of) {
    Picture result(size, picture.traits);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const auto [u, v] = source_of(x, y);
            result.at(x, y) = picture.at(u, v);
            if (x < 2 && y < 2 && !picture.traits.mosaic.empty())
                result.traits.mosaic[2 * y + x] = picture.traits.mosaic[v % 2 * 2 + u % 2];
        }
    }
    picture = std::move(result);
}

}  // namespace

void apply(const Crop& stage, Picture& picture) {
    rearrange(picture, {stage.area[2], stage.area[3]},
              [&](int x, int y) { return std::pair(stage.area[0] + x, stage.area[1] + y); });
}

void apply(const Flip& stage, Picture& picture) {
    const Size size = picture.size();
    rearrange(picture, size, [&](int x, int y) {
        return stage.axis == FlipAxis::horizontal ? std::pair(size.width - 1 - x, y)
                                                  : std::pair(x, size.height - 1 - y);
    });
}

void apply(const Rotate& stage, Picture& picture) {
    for (int turned = 0; turned < stage.degrees; turned += 90) {
        const Size size = picture.size();
        rearrange(picture, {size.height, size.width},
                  [&](int x, int y) { return std::pair(y, size.height - 1 - x); });
    }
}

Rectangle letterbox_rectangle(Size source, Size target) {
    const double across = static_cast<double>(target.width) * source.height;
    const double down = static_cast<double>(target.height) * source.width;
    const Size size = across <= down ? Size{target.width, rounded_side(across, source.width)}
                                     : Size{rounded_side(down, source.height), target.height};
    return {(target.width - size.width) / 2, (target.height - size.height) / 2, size};
}

void apply(const Resize& stage, Picture& picture) {
    picture = resize_rows_to_columns(picture, stage.size.width, stage.filter);
    picture = resize_rows_to_columns(picture, stage.size.height, stage.filter);
    if (stage.filter == Filter::linear) add_stage_error(picture);
}

void apply(const Letterbox& stage, Picture& picture) {
    const auto [left, top, size] = letterbox_rectangle(picture.size(), stage.size);
    apply(Resize{size}, picture);
    Picture result(stage.size, picture.traits);
    std::ranges::fill(result.pixels(), paint(stage.fill, result.traits));
    add_stage_error(result);
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x) result.at(left + x, top + y) = picture.at(x, y);
    picture = std::move(result);
}

std::size_t composed_count(std::span<const Stage> stages) {
    bool scaled = false;
    const auto joins = [&](const Stage& stage) {
        return holds<Undistort, Warp>(stage) ||
               (is_plain_linear(stage) && !std::exchange(scaled, true));
    };
    return std::ranges::find_if_not(stages, joins) - stages.begin();
}

void sample_composed(std::span<const Stage> stages, Picture& picture) {
    std::vector<Step> steps;
    Size size = picture.size();
    for (const Stage& stage : stages) {
        steps.push_back(step_of(stage, size, picture.traits));
        size = steps.back().output;
    }
    Picture result(size, picture.traits);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const Point position{static_cast<double>(x), static_cast<double>(y)};
            const Pixel centre = trace(steps, picture, position);
            result.at(x, y) = centre;
            for (const Step& step : steps) {
                const auto sample = [&](Point nudge) {
                    return trace(steps, picture, position, &step, nudge);
                };
                add_position_error(result.at(x, y), sample({-1, 0}), centre, sample({1, 0}));
                add_position_error(result.at(x, y), sample({0, -1}), centre, sample({0, 1}));
            }
        }
    }
    add_stage_error(result);
    picture = std::move(result);
}

}  // namespace framepass::reference
