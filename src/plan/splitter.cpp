#include "plan/splitter.hpp"

#include <utility>

#include "format/levels.hpp"
#include "format/table.hpp"
#include "plan/folder.hpp"
#include "plan/yuv.hpp"

namespace framepass {
namespace {

// A primitive adds at most three ops, and so does ending a pass.
constexpr std::size_t full_op_count = max_ops - 6;

// What the fourth channel carries.
enum class Fourth { alpha, coverage };

// The real values of a format's codes, in the order that they lie in memory.
Affine meaning_of(const Format& format) {
    const bool reversed = format.row().reversed;
    if (format.kind() == FormatKind::yuv) {
        const Affine rgb = rgb_from_yuv(format.options().matrix.value_or(YuvMatrix::bt601),
                                        format.options().range.value_or(YuvRange::limited));
        return reversed ? rgb * Affine::exchange(1, 2) : rgb;
    }
    const Levels levels = levels_of(format);
    const double scale = 1 / (levels.white - levels.black);
    const Affine real =
        Affine::uniform(has_one_channel(format) ? 1 : 3, scale, -levels.black * scale);
    return reversed ? real * Affine::exchange(0, 2) : real;
}

Range code_range(const Plan& plan) {
    const SampleType sample = plan.input.sample_type();
    if (!is_integer(sample)) return {};
    const double full = full_scale(sample);
    // Malvar's negative weights overshoot by less than full scale.
    if (plan.program.demosaic == DemosaicMethod::malvar) return {-full, 2 * full};
    return {0, full};
}

bool is_lookup(const Pass& pass) {
    const Packing packing = pass.source.packing;
    const bool bytes = packing == Packing::u8x1 || packing == Packing::u8x3 ||
                       (packing == Packing::u8x4 && pass.fourth_out);
    return bytes && pass.target == pass.source && pass.sampler == Sampler::direct &&
           pass.op_count > 0 && std::all_of(pass.ops, pass.ops + pass.op_count, [](const Op& op) {
               return op.kind == OpKind::scale || op.kind == OpKind::clamp ||
                      op.kind == OpKind::power;
           });
}

bool treats_channels_alike(const Op& op) {
    return !op.color || op.kind == OpKind::power ||
           (op.k[0] == op.k[1] && op.k[0] == op.k[2] && op.k[3] == op.k[4] && op.k[3] == op.k[5]);
}

// Walks the program once, keeping one pass open.
class Splitter {
public:
    Splitter(const Plan& plan, Fourth fourth)
        : plan_(plan), fourth_(fourth), folder_(meaning_of(plan.input), code_range(plan)) {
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
    void start_from_input() {
        Pass& pass = open_.pass;
        pass.source = layout_of(plan_.input);
        pass.fourth_in = fourth_ == Fourth::alpha;
        pass.scrub_in = !is_integer(plan_.input.sample_type()) && !plan_.paints_only;
        const bool wants_blue_first =
            plan_.output.kind() == FormatKind::rgb && plan_.output.row().reversed;
        const Affine order = wants_blue_first ? Affine::exchange(0, 2) : Affine{};

        if (plan_.program.demosaic) {
            const bool bilinear = plan_.program.demosaic == DemosaicMethod::bilinear;
            pass.stencil = bilinear ? Stencil::bilinear : Stencil::malvar;
            if (wants_blue_first) {
                // Blue lies diagonally opposite red.
                pass.source.red_x ^= 1;
                pass.source.red_y ^= 1;
                folder_.mix(order);
            }
        }
        if (stays_in_yuv(plan_) || plan_.paints_only) return;
        if (plan_.input.kind() == FormatKind::yuv) {
            // The matrix may as well give the units and the order that come next.
            const bool wants_codes = count_of<Power>(plan_.program.primitives) == 0;
            const double white = wants_codes ? full_scale(plan_.output.sample_type()) : 1;
            folder_.convert_to(Affine::uniform(3, 1 / white) * order);
        }
        if (is_integer(plan_.input.sample_type())) folder_.clamp_to_unit_range();
    }

    void add(const Mix& mix) { folder_.mix(mix.map); }

    void add(const Power& power) { folder_.power(offset_of_number(power.number)); }

    void add(const Tone& tone) {
        const double white = folder_.settle_scale();
        Folder metered = folder_;
        metered.clamp_to_unit_range();
        PlannedPass meter = snapshot(metered);
        meter.target = Buffer::none;
        meter.pass.meters = true;
        meter.pass.meter = static_cast<std::uint8_t>(meters_);
        meter.pass.meter_value = offset_of_number(tone.number);
        meter.pass.meter_scale = as_constant(1 / white);
        meter.pass.fourth_out = fourth_ == Fourth::coverage && shows_fill_;
        meter.pass.fourth_in &= meter.pass.fourth_out;
        passes_.push_back(meter);
        folder_.tone(offset_of_number(tone.number), meters_++);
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
        for (OverlayStyle::Color& color : open_.style.colors)
            color.value = folder_.admit(color.value);
    }

    void add(const Resample& resample) {
        const auto steps =
            std::span(plan_.program.geometry).subspan(resample.first, resample.count);
        const bool warps = steps.size() > 1 || std::holds_alternative<LensStep>(steps[0].step);
        // A warp would work out a curve once for each of its four taps.
        const bool repeats_curve = warps && std::ranges::any_of(folder_.ops(), [](const Op& op) {
                                       return op.kind == OpKind::power || op.kind == OpKind::tone;
                                   });
        if (open_.pass.sampler != Sampler::direct || open_.pass.stencil != Stencil::none ||
            open_.overlay >= 0 || repeats_curve) {
            end_pass();
        }

        folder_.make_invertible();
        Pass& pass = open_.pass;
        pass.sampler = warps ? Sampler::warp : Sampler::separable;
        pass.ops_before = static_cast<std::uint8_t>(folder_.ops().size());
        pass.color_before = folder_.holds_color();
        for (const Geometry& geometry : steps) {
            Step& step = pass.steps[pass.step_count++];
            step.kind =
                std::holds_alternative<Scaling>(geometry.step) ? StepKind::scaling : StepKind::lens;
            step.value = plan_.geometry_offsets[open_.target_steps++];
            if (!geometry.shows_fill()) continue;
            const Vector3 fill = folder_.admit(geometry.fill);
            std::ranges::transform(fill, step.fill, as_constant);
            step.fill[3] =
                fourth_ == Fourth::alpha ? as_constant(levels_of(plan_.input).opaque) : 0;
            shows_fill_ = true;
        }
    }

    // Rounding to 8 bits costs half a level, which one more sample and an overlay cannot enlarge.
    [[nodiscard]] bool may_keep_as_bytes() const {
        const bool only_sampling_is_left = count_of<Resample>(rest_) == 1 &&
                                           count_of<Paint>(rest_) <= 1 &&
                                           std::holds_alternative<Resample>(rest_.front()) &&
                                           count_of<Paint>(rest_) + 1 == std::ssize(rest_);
        return only_sampling_is_left && plan_.output.sample_type() == SampleType::u8 &&
               !carries_fourth() && !stays_in_yuv(plan_) && folder_.is_within_unit_range();
    }

    [[nodiscard]] bool carries_fourth() const {
        return fourth_ == Fourth::alpha || (shows_fill_ && count_of<Tone>(rest_) > 0);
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
        open_.pass.source = {packing};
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
        if (is_integer(sample) && !is_yuv && !plan_.paints_only) {
            folder_.clamp_to_unit_range();
            folder_.drop_saturating_clamp(full_scale(sample), open_.pass.ops_before);
        }

        Pass& pass = open_.pass;
        pass.target = layout_of(output);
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

    void close() {
        Pass& pass = passes_.emplace_back(snapshot(folder_)).pass;
        if (!is_lookup(pass)) return;
        pass.sampler = Sampler::lookup;
        pass.one_table = std::ranges::all_of(folder_.ops(), treats_channels_alike);
    }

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
};

}  // namespace

bool stays_in_yuv(const Plan& plan) {
    const FormatOptions& in = plan.input.options();
    const FormatOptions& out = plan.output.options();
    const std::vector<Primitive>& primitives = plan.program.primitives;
    return plan.input.kind() == FormatKind::yuv && plan.output.kind() == FormatKind::yuv &&
           in.matrix == out.matrix &&
           in.range.value_or(YuvRange::limited) == out.range.value_or(YuvRange::limited) &&
           count_of<Resample>(primitives) + count_of<Paint>(primitives) == std::ssize(primitives);
}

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
