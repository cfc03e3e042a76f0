#include <stdexcept>
#include <type_traits>

#include "reference/codes.hpp"
#include "reference/picture.hpp"
#include "reference/reference.hpp"
#include "reference/storage.hpp"

namespace framepass::reference {
namespace {

std::vector<Stage> without_recipes(std::span<const Stage> stages) {
    std::vector<Stage> plain;
    for (const Stage& stage : stages) {
        const auto* recipe = std::get_if<Recipe>(&stage);
        const auto size_or = [&](Size usual) {
            return recipe->size == Size{} ? usual : recipe->size;
        };
        if (recipe == nullptr) {
            plain.push_back(stage);
        } else if (recipe->name == RecipeName::yolo) {
            plain.emplace_back(Letterbox{size_or({640, 640})});
        } else {
            plain.emplace_back(Resize{size_or({128, 128}), Filter::nearest});
            plain.emplace_back(Gray{});
            plain.emplace_back(Normalize{{0.5}, {0.5}});
        }
    }
    return plain;
}

/// Whether a recipe for an RGB network has the last word on the number of channels.
bool ends_in_rgb_recipe(std::span<const Stage> stages) {
    bool rgb = false;
    for (const Stage& stage : stages) {
        if (holds<Gray>(stage)) rgb = false;
        if (const auto* recipe = std::get_if<Recipe>(&stage))
            rgb = recipe->name == RecipeName::yolo;
    }
    return rgb;
}

/// Gives a Bayer chain that has no `demosaic` the default one.
void add_demosaic(std::vector<Stage>& stages) {
    if (std::ranges::any_of(stages, holds<Demosaic>)) return;
    stages.emplace(std::ranges::find_if_not(stages, holds<WhiteBalance, Gain, FixPixels>),
                   Demosaic{});
}

void apply_all(std::vector<Stage> chain, Picture& picture) {
    if (!picture.traits.mosaic.empty()) add_demosaic(chain);
    std::span<const Stage> stages = chain;
    const auto apply_one = [&]<typename Kind>(const Kind& stage) {
        if constexpr (std::is_same_v<Kind, Recipe> || std::is_same_v<Kind, Undistort> ||
                      std::is_same_v<Kind, Warp>) {
            throw std::logic_error("recipes are expanded, and lenses composed, before this");
        } else {
            apply(stage, picture);
        }
    };
    while (!stages.empty()) {
        const std::size_t composed = composed_count(stages);
        if (composed > 0) sample_composed(stages.first(composed), picture);
        if (composed == 0) std::visit(apply_one, stages.front());
        stages = stages.subspan(std::max<std::size_t>(composed, 1));
    }
}

/// A YUV output inherits the matrix and range, and a chain that keeps both may stay in YUV.
void link_yuv(Encoding& from, std::span<const Stage> stages, Encoding& to) {
    if (from.layout.kind != FormatKind::yuv || to.layout.kind != FormatKind::yuv) return;
    from.options.range = from.options.range.value_or(YuvRange::limited);
    if (!to.options.matrix) to.options.matrix = from.options.matrix;
    if (!to.options.range) to.options.range = from.options.range;
    const bool stays =
        from.options.matrix == to.options.matrix && from.options.range == to.options.range &&
        std::ranges::all_of(stages,
                            holds<Resize, Letterbox, Undistort, Warp, Overlay, Crop, Flip, Rotate>);
    from.clamps_rgb = to.clamps_rgb = !stays;
    if (stays && from.layout.components[1].block == to.layout.components[1].block &&
        std::ranges::all_of(stages, holds<Overlay, Crop, Flip, Rotate>)) {
        from.options.chroma = ChromaFilter::nearest;
    }
    to.options.chroma = from.options.chroma;
    to.options.siting = from.options.siting;
}

bool is_painted(std::span<const Stage> overlays, Size size, const Rectangle& block) {
    for (const Stage& stage : overlays) {
        const auto& overlay = std::get<Overlay>(stage);
        for (const Detection& box : overlay.detections) {
            for (int i = 0; i < block.size.width * block.size.height; ++i) {
                const int x = block.x + i % block.size.width;
                const int y = block.y + i / block.size.width;
                if (opacity_at(overlay, box, size, x, y) > 0) return true;
            }
        }
    }
    return false;
}

/// Where only overlays act between equal formats, alpha and unpainted samples keep their bits.
void mark_copies(const Layout& layout, std::span<const Stage> overlays, Expectation& expected) {
    expected.copied.resize(expected.codes.size());
    Rectangle previous{-1, -1};
    for_each_sample(layout, expected.size, [&](std::size_t index, int c, const Rectangle& block) {
        const bool spare = c == 0 && block.x == previous.x && block.y == previous.y;
        previous = block;
        if (spare) {  // no pixel's sample, so it may be kept or rewritten
            expected.codes[index] = including(
                expected.codes[index], exact(load_sample(expected.input, layout.type, index)));
        } else {
            expected.copied[index] = c == alpha || !is_painted(overlays, expected.size, block);
        }
    });
}

}  // namespace

Size output_size(Size input, std::span<const Stage> stages) {
    for (const Stage& stage : without_recipes(stages)) {
        if (const auto* resize = std::get_if<Resize>(&stage)) input = resize->size;
        if (const auto* letterbox = std::get_if<Letterbox>(&stage)) input = letterbox->size;
        if (const auto* crop = std::get_if<Crop>(&stage)) input = {crop->area[2], crop->area[3]};
        const auto* warp = std::get_if<Warp>(&stage);
        if (warp != nullptr && warp->size != Size{}) input = warp->size;
        const auto* rotate = std::get_if<Rotate>(&stage);
        if (rotate != nullptr && rotate->degrees != 180) std::swap(input.width, input.height);
    }
    return input;
}

Expectation evaluate(const Format& input, std::span<const Stage> stages, const Format& output,
                     Size size, const Bytes& frame) {
    const std::vector<Stage> plain = without_recipes(stages);
    Encoding from{layout_of(input), input.options()};
    Encoding to{layout_of(output), output.options()};
    link_yuv(from, plain, to);

    Picture picture = read(from, size, frame);
    picture.traits.one_channel_output =
        to.layout.kind == FormatKind::gray || to.options.channels == 1;
    apply_all(plain, picture);
    if (picture.traits.one_channel_output) apply(Gray{}, picture);
    if (to.layout.kind == FormatKind::tensor && !to.options.channels && picture.traits.grey &&
        !ends_in_rgb_recipe(stages)) {
        to.layout.components = {Component{}};
    }

    Expectation expected{.size = picture.size(), .layout = to.layout, .input = frame};
    expected.codes = write(to, std::move(picture));
    if (from.layout.name == to.layout.name && from.options == to.options && !plain.empty() &&
        std::ranges::all_of(plain, holds<Overlay>)) {
        mark_copies(to.layout, plain, expected);
    }
    return expected;
}

}  // namespace framepass::reference
