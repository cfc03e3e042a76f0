#include "support/call.hpp"

#include <algorithm>

#include "reference/reference.hpp"
#include "support/draw.hpp"

namespace framepass::test {
namespace {

using reference::holds;

/// Whether each output sample depends on its own position alone, between like layouts.
bool may_run_in_place(const Scenario& scenario) {
    const std::vector<Stage>& stages = scenario.stages;
    if (scenario.input.name() != scenario.output.name()) return false;
    if (scenario.input.options().chroma == ChromaFilter::linear) return false;
    if (is_bayer(scenario.input)) return std::ranges::all_of(stages, holds<WhiteBalance, Gain>);
    return std::ranges::all_of(stages, holds<Enhance, Gamma, Gray, Normalize, Overlay, WhiteBalance,
                                             Gain, ColorMatrix, Srgb, Curve, Channels>);
}

bool is_menon(const Stage& stage) {
    const auto* demosaic = std::get_if<Demosaic>(&stage);
    return demosaic != nullptr && demosaic->method == DemosaicMethod::menon;
}

}  // namespace

Size draw_frame_size(Random& random, bool tidy) {
    Size size = draw_size(random);
    if (!tidy) return size;
    size.width = (size.width + 14) / 16 * 16;
    if (random.chance(0.7)) size.height += size.height % 2;
    return {std::max(size.width, 16), size.height};
}

Frames draw_frames(Random& random, double tidy_chance) {
    const bool tidy = random.chance(tidy_chance);
    return {draw_frame_size(random, tidy), tidy};
}

bool is_bayer(const Format& format) {
    return reference::layout_of(format).kind == FormatKind::bayer;
}

Size at_least_a_cell(Size size) { return {std::max(size.width, 2), std::max(size.height, 2)}; }

Scenario with_call(Random& random, Scenario scenario, const Frames& frames) {
    const bool may_overlap = may_run_in_place(scenario);
    const bool crops = std::ranges::any_of(scenario.stages, holds<Crop>);
    const bool needs_a_cell = is_bayer(scenario.input) || is_bayer(scenario.output) ||
                              std::ranges::any_of(scenario.stages, holds<FixPixels>);
    const Floats floats =
        random.pick({Floats::ordinary, Floats::ordinary, Floats::odd, Floats::wild});
    const double value_chance = random.pick({0.0, 0.0, 0.5});
    const bool one_size = random.chance(0.4);
    scenario.variation = random.bits();
    scenario.judged =
        floats != Floats::wild || !reference::is_float(reference::layout_of(scenario.input).type);
    if (std::ranges::any_of(scenario.stages, is_menon)) scenario.judged = false;
    scenario.call_stages = draw_values(random, scenario.stages, frames.size, value_chance);
    scenario.items.resize(random.pick({1, 1, 1, 1, 1, 2, 2, 3, 5}));
    for (ScenarioItem& item : scenario.items) {
        const bool first = &item == scenario.items.data();
        item.size = first || one_size ? frames.size : draw_frame_size(random, frames.tidy);
        if (crops) {
            item.size = {std::max(item.size.width, frames.size.width),
                         std::max(item.size.height, frames.size.height)};
        }
        if (needs_a_cell) item.size = at_least_a_cell(item.size);
        item.frame = draw_frame(random, scenario.input, item.size, floats);
        item.input = draw_placement(random, random.chance(frames.tidy ? 0.95 : 0.15));
        item.output = draw_placement(random, random.chance(frames.tidy ? 0.95 : 0.15));
        item.in_place = may_overlap && random.chance(frames.in_place);
        item.stages = draw_values(random, scenario.call_stages, item.size, value_chance);
    }
    return scenario;
}

}  // namespace framepass::test
