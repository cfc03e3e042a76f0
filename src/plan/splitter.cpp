#include "plan/splitter.hpp"

#include <utility>

#include "format/levels.hpp"
#include "format/table.hpp"
#include "plan/ends.hpp"

namespace framepass {
namespace {

// A primitive adds at most three ops, and so does ending a pass.
constexpr std::size_t full_op_count = max_ops - 6;

// What the fourth channel carries.
enum class Fourth { alpha, coverage };

// Walks the program once, keeping one pass open.
class Splitter {
public:
    Splitter(const Plan& plan, Fourth fourth)
        : plan_(plan),
          fourth_(fourth),
          folder_(meaning_of(plan.input), register_range(plan.input)),
          is_mosaic_(plan.input.kind() == FormatKind::bayer) {
        start_from_input();
        rest_ = plan.program.primitives;
        while (!rest_.empty()) {
            if (folder_.ops().size() > full_op_count) end_pass();
            std::visit([&](const auto& primitive) { add(primitive); }, rest_.front());
            rest_ = rest_.subspan(1);
        }
        end_at_output();
    }

    std::vector<PlannedPass> passes() && { return std::move(passes_); }

private:
    [[nodiscard]] Affine wanted_order() const {
        const bool blue_first =
            plan_.output.kind() == FormatKind::rgb && plan_.output.row().reversed;
        return blue_first ? Affine::exchange(0, 2) : Affine{};
    }

    void start_from_input() {
        Pass& pass = open_.pass;
        const std::vector<Primitive>& primitives = plan_.program.primitives;
        pass.source = planned_layout(plan_.input);
        pass.stencil = chroma_stencil(plan_);
        pass.fourth_in = fourth_ == Fourth::alpha;
        pass.scrub_in = !is_integer(plan_.input.sample_type()) && !plan_.paints_only;
        // Plain bytes serve only the methods that read them, with nothing before.
        const auto* first = is_mosaic_ ? std::get_if<Interpolate>(&primitives.front()) : nullptr;
        if (is_mosaic_ &&
            (first == nullptr || keeps_mosaic() || first->method == DemosaicMethod::menon)) {
            pass.source.packing = Packing::raw;
        }
        if (pass.source.packing == Packing::raw) {
            open_.sites = SitePlan{
                .levels = levels_of(plan_.input), .gains = {}, .clamps = !plan_.paints_only};
            folder_ = Folder(Affine::uniform(1, 1), plan_.paints_only ? Range{} : Range{0, 1});
            return;
        }
        if (stays_in_yuv(plan_) || plan_.paints_only) return;
        if (plan_.input.kind() == FormatKind::yuv) {
            // The matrix may as well give the units and the order that come next.
            const bool wants_codes = count_of<Power>(primitives) + count_of<Encode>(primitives) +
                                         count_of<Polyline>(primitives) ==
                                     0;
            folder_.convert_to(Affine::uniform(3, wants_codes ? 1 / full_scale(plan_.output) : 1) *
                               wanted_order());
        }
        if (is_integer(plan_.input.sample_type())) folder_.clamp_to_unit_range();
    }

    // Until a mosaic is interpolated, its gains belong to the reader, and nothing follows a stencil
    // or a move in the same pass.
    SitePlan& reach_sites() {
        const Pass& pass = open_.pass;
        if (pass.stencil != Stencil::none || pass.sampler != Sampler::direct) end_pass();
        return open_.sites ? *open_.sites : open_.sites.emplace();
    }

    // Every method keeps a site's own sample, which is all that the same mosaic takes of it.
    [[nodiscard]] bool keeps_mosaic() const {
        const Layout& in = layout_of(plan_.input);
        const Layout& out = layout_of(plan_.output);
        return out.is_mosaic && in.red_x == out.red_x && in.red_y == out.red_y &&
               plan_.program.geometry.empty() &&
               std::holds_alternative<Interpolate>(plan_.program.primitives.back());
    }

    void add(const Interpolate& interpolate) {
        if (keeps_mosaic()) {
            folder_ = Folder(Affine::uniform(1, 1), {0, may_pass_white_ ? Range{}.high : 1});
            is_mosaic_ = false;
            return;
        }
        Pass& pass = open_.pass;
        if (interpolate.method == DemosaicMethod::menon) end_pass();
        const bool is_plain = pass.source.packing == Packing::bayer8;
        const bool blue_first = wanted_order().is_reversing();
        if (!is_plain) {
            reach_sites().blue_first = blue_first;
        } else if (blue_first) {
            // Blue lies diagonally opposite red.
            pass.source.red_x ^= 1;
            pass.source.red_y ^= 1;
        }
        const bool bilinear = interpolate.method == DemosaicMethod::bilinear;
        pass.stencil = std::array{Stencil::bilinear, Stencil::malvar, Stencil::menon}.at(
            static_cast<std::size_t>(interpolate.method));
        const double white = is_plain ? 255 : 1;
        // Negative weights overshoot, by a few times full scale at the most.
        const Range range = bilinear ? Range{0, white} : Range{-8 * white, 8 * white};
        folder_ = Folder(Affine::uniform(3, 1 / white) * wanted_order(),
                         may_pass_white_ || (plan_.paints_only && !is_plain) ? Range{} : range);
        if (!plan_.paints_only || is_plain) folder_.clamp_to_unit_range();
        is_mosaic_ = false;
    }

    void add(const Repair& repair) {
        // It reads real values from scratch memory.
        if (!is_mosaic_) folder_.convert_to_scale(1);
        if (open_.source == Buffer::input || !is_mosaic_) end_pass();
        if (is_mosaic_) reach_sites();
        open_.pass.stencil = Stencil::repair;

        open_.pass.threshold = static_cast<float>(repair.threshold);
    }

    void add(const Scale& scale) {
        if (!is_mosaic_) return folder_.gain(offset_of_number(scale.number), scale.balances);
        if (open_.pass.site_meter >= 0) end_pass();
        reach_sites().gains.push_back(scale);
        may_pass_white_ = !scale.balances;
    }

    void add(const Balance& /*balance*/) {
        if (!is_mosaic_) {
            add_meter(MeterKind::pixel_means);
            return folder_.balance(meters_++);
        }
        if (open_.pass.site_meter >= 0) end_pass();
        reach_sites();
        PlannedPass& meter = passes_.emplace_back(open_);
        meter.pass.stencil = Stencil::sort;
        make_meter(meter, MeterKind::site_means);
        open_.pass.site_meter = static_cast<std::int8_t>(meters_++);
        may_pass_white_ = false;
    }

    void add(const Mix& mix) { folder_.mix(mix.map); }

    void add(const Power& power) { folder_.power(offset_of_number(power.number)); }

    void add(const Encode& /*encode*/) {
        folder_.srgb(rest_.size() == 1 && writes_bytes() && !has_one_channel(plan_.output));
    }

    void add(const Polyline& polyline) {
        folder_.polyline(offset_of_number(polyline.number), polyline.count);
    }

    void add(const Tone& tone) {
        add_meter(MeterKind::brightness).meter_value = offset_of_number(tone.number);
        folder_.tone(offset_of_number(tone.number), meters_++);
    }

    // A copy of the open pass that ends in a meter.
    Pass& add_meter(MeterKind kind) {
        if (open_.pass.stencil == Stencil::menon) end_pass();
        const double white = folder_.settle_scale();
        Folder metered = folder_;
        metered.clamp_to_unit_range();
        PlannedPass& meter = passes_.emplace_back(snapshot(metered));
        meter.pass.meter_scale = as_constant(1 / white);
        return make_meter(meter, kind);
    }

    Pass& make_meter(PlannedPass& meter, MeterKind kind) const {
        meter.target = Buffer::none;
        meter.pass.meters = true;
        meter.pass.meter = static_cast<std::uint8_t>(meters_);
        meter.pass.meter_kind = kind;
        meter.pass.fourth_out = fourth_ == Fourth::coverage && shows_fill_;
        meter.pass.fourth_in &= meter.pass.fourth_out;
        return meter.pass;
    }

    void add(const Paint& paint) {
        if (open_.overlay >= 0) end_pass();
        folder_.make_invertible();
        const bool unclamped = plan_.paints_only && plan_.input.kind() != FormatKind::yuv &&
                               is_integer(plan_.input.sample_type()) &&
                               !folder_.is_within_unit_range();
        folder_.paint(unclamped);
        open_.overlay = paint.overlay;
        open_.style = plan_.program.overlays[paint.overlay];
        for (OverlayStyle::Color& color : open_.style.colors) {
            color.value = folder_.admit(color.value);
        }
    }

    void add(const Resample& resample) {
        const auto steps =
            std::span(plan_.program.geometry).subspan(resample.first, resample.count);
        const bool moves = std::holds_alternative<Move>(steps[0].step);
        const bool warps = !moves && (steps.size() > 1 || steps[0].kind() == StepKind::lens);
        // A warp would work out a curve once for each of its four taps.
        const bool repeats_curve = warps && std::ranges::any_of(folder_.ops(), [](const Op& op) {
                                       return op.kind == OpKind::power || op.kind == OpKind::srgb ||
                                              op.kind == OpKind::tone;
                                   });
        if (open_.pass.sampler != Sampler::direct || open_.pass.stencil != Stencil::none ||
            open_.sites || open_.overlay >= 0 || repeats_curve) {
            end_pass();
        }

        folder_.make_invertible();
        Pass& pass = open_.pass;
        const Sampler filtering = warps ? Sampler::warp : Sampler::separable;
        pass.sampler = moves ? Sampler::placed : filtering;
        pass.ops_before = static_cast<std::uint8_t>(folder_.ops().size());
        pass.color_before = folder_.holds_color();
        for (const Geometry& geometry : steps) {
            Step& step = pass.steps[pass.step_count++];
            step.kind = geometry.kind();
            step.value = plan_.geometry_offsets[open_.target_steps++];
            if (!geometry.shows_fill()) continue;
            const Vector3 fill = folder_.admit(geometry.fill);
            std::ranges::transform(fill, step.fill, as_constant);
            step.fill[3] =
                fourth_ == Fourth::alpha ? as_constant(levels_of(plan_.input).opaque) : 0;
            shows_fill_ = true;
        }
    }

    [[nodiscard]] bool writes_bytes() const {
        return plan_.output.sample_type() == SampleType::u8 && plan_.output.bits() == 8;
    }

    // Rounding to 8 bits costs half a level, which one more sample and an overlay cannot enlarge.
    [[nodiscard]] bool may_keep_as_bytes() const {
        const bool only_sampling_is_left = count_of<Resample>(rest_) == 1 &&
                                           count_of<Paint>(rest_) <= 1 &&
                                           std::holds_alternative<Resample>(rest_.front()) &&
                                           count_of<Paint>(rest_) + 1 == std::ssize(rest_);
        return only_sampling_is_left && plan_.input.bits() == 8 && writes_bytes() && !is_mosaic_ &&
               !carries_fourth() && !stays_in_yuv(plan_) && folder_.is_within_unit_range();
    }

    [[nodiscard]] bool carries_fourth() const {
        return fourth_ == Fourth::alpha ||
               (shows_fill_ && count_of<Tone>(rest_) + count_of<Balance>(rest_) > 0);
    }

    // Ends the open pass in a scratch buffer, and opens one that reads it.
    void end_pass() {
        const bool fourth = carries_fourth();
        Packing packing = Packing::f32x4;
        if (may_keep_as_bytes()) {
            folder_.convert_to_scale(255);
            folder_.drop_saturating_clamp(255, open_.pass.ops_before);
            // Four bytes a pixel, so that a tap is one load.
            packing = folder_.holds_color() ? Packing::u8x4 : Packing::u8x1;
        } else if (!fourth) {
            packing = folder_.holds_color() ? Packing::f32x3 : Packing::f32x1;
        }
        const Buffer scratch =
            open_.source == Buffer::even_scratch ? Buffer::odd_scratch : Buffer::even_scratch;
        open_.target = scratch;
        open_.pass.target = {packing};
        open_.pass.fourth_out = fourth;
        close();

        open_ = {.source = scratch,
                 .source_steps = open_.target_steps,
                 .target_steps = open_.target_steps};
        open_.pass.source = {.packing = packing, .is_mosaic = is_mosaic_};
        open_.pass.fourth_in = fourth;
        folder_.start_pass();
    }

    void end_at_output() {
        const Format& output = plan_.output;
        const Affine meaning = meaning_of(output);
        if (meaning.outputs != folder_.meaning().outputs) {
            folder_.mix(meaning.outputs == 1 ? Affine::luma() : Affine::spread());
        }
        const SampleType sample = output.sample_type();
        const bool is_yuv = output.kind() == FormatKind::yuv;
        if (is_yuv && !stays_in_yuv(plan_)) folder_.clamp_to_unit_range();
        folder_.convert_to(meaning);
        Pass& pass = open_.pass;
        pass.target = planned_layout(output);
        if (sample == SampleType::i8) {
            folder_.saturate_at(255);
        } else if (is_integer(sample) && !is_yuv && !plan_.paints_only) {
            folder_.clamp_to_unit_range();
        }
        // A raw writer saturates at its codes' ends, which are black and white only without levels.
        const bool has_raw_levels = pass.target.packing == Packing::raw &&
                                    (!output.options().black.empty() || output.options().white);
        if (is_integer(sample) && !is_yuv && !has_raw_levels) {
            folder_.drop_saturating_clamp(register_range(output).high, pass.ops_before);
        }
        std::ranges::transform(levels_of(output).cell_black, pass.target_black, as_constant);
        pass.target_white = as_constant(levels_of(output).white);
        pass.fourth_out = fourth_ == Fourth::alpha;
        pass.alpha_scale = as_constant(levels_of(output).opaque /
                                       (pass.fourth_out ? levels_of(plan_.input).opaque : 1));
        pass.scrub_out = !is_integer(sample) && !plan_.paints_only && !folder_.is_bounded();
        close();
    }

    [[nodiscard]] PlannedPass snapshot(const Folder& folder) const {
        PlannedPass result = open_;
        std::ranges::copy(folder.ops(), result.pass.ops);
        result.pass.op_count = static_cast<std::uint8_t>(folder.ops().size());
        result.pass.color_after = folder.holds_color();
        return result;
    }

    void close() { look_up_if_possible(passes_.emplace_back(snapshot(folder_)).pass); }

    static std::uint32_t offset_of_number(int number) {
        return static_cast<std::uint32_t>(number * sizeof(float));
    }

    const Plan& plan_;
    Fourth fourth_;
    Folder folder_;
    std::span<const Primitive> rest_;  // from the primitive being added
    PlannedPass open_;
    std::vector<PlannedPass> passes_;
    int meters_ = 0;
    bool shows_fill_ = false;
    bool is_mosaic_;
    bool may_pass_white_ = false;  // the mosaic, after a gain
};

}  // namespace

std::vector<PlannedPass> split_into_passes(const Plan& plan) {
    if (plan.input.channels() < 4 || plan.output.channels() < 4) {
        return Splitter(plan, Fourth::coverage).passes();
    }
    std::vector<PlannedPass> with_alpha = Splitter(plan, Fourth::alpha).passes();
    if (plan.meters == 0 || std::ranges::none_of(plan.program.geometry, &Geometry::shows_fill)) {
        return with_alpha;
    }
    // Alpha takes the channel that tells a meter what is fill, so the meters get a walk of their
    // own.
    std::vector<PlannedPass> passes = Splitter(plan, Fourth::coverage).passes();
    while (!passes.back().pass.meters) passes.pop_back();
    std::erase_if(with_alpha, [](const PlannedPass& planned) { return planned.pass.meters; });
    passes.insert(passes.end(), with_alpha.begin(), with_alpha.end());
    return passes;
}

}  // namespace framepass
