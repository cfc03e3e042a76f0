#include "support/families.hpp"

#include <algorithm>
#include <array>

#include "reference/reference.hpp"
#include "support/call.hpp"
#include "support/draw.hpp"

namespace framepass::test {
namespace {

using reference::holds;

/// May say no of a frame that is grey.
bool leaves_grey(const Format& input, std::span<const Stage> stages) {
    bool grey = reference::layout_of(input).kind == FormatKind::gray;
    for (const Stage& stage : stages) {
        grey = holds<Gray>(stage) ||
               (grey &&
                holds<Enhance, Gamma, Srgb, Gain, Curve, FixPixels, Crop, Flip, Rotate, Resize>(
                    stage));
    }
    return grey;
}

bool normalizes(const Stage& stage) {
    const auto* recipe = std::get_if<Recipe>(&stage);
    return std::holds_alternative<Normalize>(stage) ||
           (recipe != nullptr && recipe->name == RecipeName::homography);
}

Format one_of(Random& random, std::initializer_list<const char*> names) {
    Format format(random.pick(names));
    if (reference::layout_of(format).kind != FormatKind::yuv) return format;
    const FormatOptions options = draw_options(random, format).options();
    return format.with({.matrix = options.matrix, .range = options.range});
}

Scenario draw_format_pair(Random& random) {
    const Format input = draw_input_format(random);
    Scenario scenario{input, {}, draw_output_format(random, input, false)};
    return with_call(random, std::move(scenario), draw_frames(random, 0.4));
}

Scenario draw_conversion(Random& random) {
    Scenario scenario{one_of(random, {"uyvy", "uyvy", "yuyv", "nv12", "nv12", "nv21", "i420"}),
                      {},
                      one_of(random, {"rgb8", "bgr8", "rgb8", "bgr8", "rgba8", "bgra8"})};
    return with_call(random, std::move(scenario), draw_frames(random));
}

Scenario draw_gamma(Random& random) {
    const Format input = one_of(random, {"rgb8", "rgb8", "bgr8", "rgba8", "gray8"});
    Scenario scenario{input,
                      {Gamma{random.real(0.2, 3)}},
                      random.chance(0.8) ? input : one_of(random, {"rgb8", "bgr8"})};
    return with_call(random, std::move(scenario), draw_frames(random));
}

template <bool WithLens>
Scenario draw_bayer(Random& random) {
    Frames frames = draw_frames(random);
    frames.size = at_least_a_cell(frames.size);
    Scenario scenario{one_of(random, {"rggb8", "grbg8", "gbrg8", "bggr8"}),
                      {Demosaic{random.pick({DemosaicMethod::bilinear, DemosaicMethod::malvar})}},
                      one_of(random, {"rgb8", "bgr8"})};
    if (random.chance(0.6)) scenario.stages.emplace_back(Enhance{});
    if (WithLens) scenario.stages.emplace_back(Undistort{draw_camera(random, frames.size)});
    return with_call(random, std::move(scenario), frames);
}

Format draw_input_of(Random& random, FormatKind kind) {
    for (;;) {
        Format format = draw_input_format(random);
        if (reference::layout_of(format).kind == kind) return format;
    }
}

/// Packed raw to a finished picture.
Scenario draw_raw_job(Random& random) {
    Frames frames = draw_frames(random);
    frames.size = at_least_a_cell(frames.size);
    const Format input =
        random.chance(0.4)
            ? Format("rggb12_mipi(black=256, white=4000)")
            : draw_options(random, random.chance(0.5)
                                       ? Format("rggb12_mipi")
                                       : Format(draw_input_of(random, FormatKind::bayer).name()));
    const WhiteBalance balance =
        random.chance(0.6) ? WhiteBalance{{{1.9, 1, 1.6}}} : draw_white_balance(random);
    Scenario scenario{input,
                      {balance, Demosaic{}, draw_color_matrix(random), Srgb{}},
                      one_of(random, {"rgb8", "nv12"})};
    return with_call(random, std::move(scenario), frames);
}

/// Stages on the mosaic, often written back as one.
Scenario draw_mosaic(Random& random) {
    Frames frames = draw_frames(random, 0.4);
    frames.size = at_least_a_cell(frames.size);
    const Format input = draw_input_of(random, FormatKind::bayer);
    Scenario scenario{input, draw_raw_stages(random, frames.size),
                      random.pick({input, draw_input_of(random, FormatKind::bayer), Format("rgb8"),
                                   Format("rgb16"), Format("rgb32f")})};
    return with_call(random, std::move(scenario), frames);
}

Scenario draw_menon(Random& random) {
    Frames frames = draw_frames(random);
    frames.size = at_least_a_cell(frames.size);
    Scenario scenario{random.chance(0.5) ? one_of(random, {"rggb8", "grbg8", "gbrg8", "bggr8"})
                                         : draw_input_of(random, FormatKind::bayer),
                      {Demosaic{DemosaicMethod::menon}},
                      one_of(random, {"rgb8", "bgr8", "rgb16", "rgb32f"})};
    return with_call(random, std::move(scenario), frames);
}

/// Crops, flips and rotations alone, often within one format.
Scenario draw_moves(Random& random) {
    Frames frames = draw_frames(random, 0.4);
    frames.size = at_least_a_cell(frames.size);
    const Format input = draw_input_format(random);
    Scenario scenario{
        input, {}, random.chance(0.6) ? input : draw_output_format(random, input, false)};
    for (int count = random.pick({1, 1, 2, 3}); count > 0; --count) {
        scenario.stages.push_back(
            draw_move(random, reference::output_size(frames.size, scenario.stages), 2));
    }
    return with_call(random, std::move(scenario), frames);
}

Scenario draw_letterbox(Random& random) {
    Frames frames = draw_frames(random);
    Size target = draw_frame_size(random, frames.tidy);
    if (random.chance(0.5)) {  // a whole ratio, with padding above and below, or at the sides
        const int ratio = random.pick({1, 2, 3, 3, 4, 6});
        target = {frames.tidy ? 16 * random.integer(1, 44 / ratio) : random.integer(1, 700 / ratio),
                  random.integer(1, 48 / ratio)};
        frames.size = {target.width * ratio, target.height * ratio};
        if (random.chance(0.75)) {
            target.height += random.integer(0, 40);
        } else {
            target.width += 16 * random.integer(1, 4);
        }
    }
    Scenario scenario{one_of(random, {"nv12", "nv12", "uyvy", "rgb8", "bgr8"}),
                      {random.pick<Stage>({Letterbox{target}, Recipe{RecipeName::yolo, target}})},
                      one_of(random, {"chw_f32", "chw_f16"})};
    if (random.chance(0.25))
        scenario.stages.emplace_back(Normalize{{0.485, 0.456, 0.406}, {0.229, 0.224, 0.225}});
    return with_call(random, std::move(scenario), frames);
}

Scenario draw_homography(Random& random) {
    Scenario scenario{
        one_of(random, {"rgba32f(white=255)", "rgba32f(white=255)", "rgb8"}),
        {Recipe{RecipeName::homography, random.chance(0.5) ? Size{} : draw_size(random)}},
        one_of(random, {"chw_f32", "chw_f32", "chw_f16"})};
    return with_call(random, std::move(scenario), draw_frames(random));
}

Scenario draw_boxes(Random& random) {
    Frames frames = draw_frames(random);
    frames.in_place = 0.7;
    const Format format =
        random.chance(0.25)
            ? draw_input_format(random)
            : one_of(random, {"rgb8", "rgb8", "rgba8", "rgb32f", "rgba32f", "rgba32f(white=255)"});
    return with_call(random, {format, {draw_overlay(random, frames.size)}, format}, frames);
}

}  // namespace

Scenario draw_any_chain(Random& random) {
    Frames frames = draw_frames(random, 0.3);
    const Format input = draw_input_format(random);
    std::vector<Stage> stages;
    if (is_bayer(input)) {
        frames.size = at_least_a_cell(frames.size);
        stages = draw_raw_stages(random, frames.size);
    }
    for (int count = random.pick({1, 1, 2, 2, 3, 3, 4, 6}); count > 0; --count) {
        const Size size = reference::output_size(frames.size, stages);
        const bool has_fill =
            std::ranges::any_of(stages, reference::holds<Letterbox, Undistort, Warp, Recipe>);
        if (input.kind() == FormatKind::gray && leaves_grey(input, stages) && !has_fill &&
            size == at_least_a_cell(size) && random.chance(0.2)) {
            stages.emplace_back(draw_fix_pixels(random));
        }
        stages.push_back(draw_stage(random, size));
    }

    const bool signed_samples = std::ranges::any_of(stages, normalizes);
    const Size result = reference::output_size(frames.size, stages);
    const bool fits_bayer =
        result == at_least_a_cell(result) && frames.size == at_least_a_cell(frames.size);
    Format output = !signed_samples && random.chance(0.2)
                        ? input
                        : draw_output_format(random, input, signed_samples);
    while (is_bayer(output) && !fits_bayer)
        output = draw_output_format(random, input, signed_samples);
    return with_call(random, {input, stages, output}, frames);
}

std::span<const Family> all_families() {
    static constexpr auto families = std::to_array<Family>({
        {"any_chain", 38, draw_any_chain},
        {"format_pair", 14, draw_format_pair},
        {"conversion", 4, draw_conversion},
        {"gamma", 3, draw_gamma},
        {"demosaic", 5, draw_bayer<false>},
        {"rectify", 4, draw_bayer<true>},
        {"raw_job", 6, draw_raw_job},
        {"mosaic", 6, draw_mosaic},
        {"menon", 2, draw_menon},
        {"moves", 5, draw_moves},
        {"letterbox", 6, draw_letterbox},
        {"homography", 2, draw_homography},
        {"overlay", 5, draw_boxes},
    });
    return families;
}

Scenario plain_scenario(const Format& input, const std::vector<Stage>& stages, const Format& output,
                        Size size, int count) {
    Random random(count);
    Scenario scenario{input, stages, output, stages};
    for (int i = 0; i < count; ++i) {
        scenario.items.push_back(
            {.size = size, .frame = draw_noise(random, input, size), .stages = stages});
    }
    return scenario;
}

}  // namespace framepass::test
