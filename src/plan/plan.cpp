// Checks that formats and stages fit together, then has them split into passes.
#include "plan/plan.hpp"

#include <algorithm>

#include "format/levels.hpp"
#include "plan/splitter.hpp"
#include "text/message.hpp"

namespace framepass {
namespace {

Format resolved_output(const Format& input, const Program& program, const Format& output) {
    FormatOptions options = output.options();
    if (output.kind() == FormatKind::tensor && !options.channels) {
        options.channels = program.channels;
    }
    if (output.kind() == FormatKind::yuv) {
        if (!options.matrix) options.matrix = input.options().matrix;
        if (!options.range) options.range = input.options().range;
    }
    return output.with(options);
}

void require_matrix(const Format& format) {
    if (format.kind() != FormatKind::yuv || format.options().matrix) return;
    refuse(format.name(), " needs a colour matrix: use ", format.name(), "(bt601) for webcams or ",
           format.name(), "(bt709) for HD video");
}

void check_formats(const Plan& plan) {
    if (plan.input.kind() == FormatKind::tensor) {
        refuse(plan.input.name(), " is a tensor format, which can only be an output");
    }
    if (plan.program.normalized && is_integer(plan.output.sample_type())) {
        refuse("normalize gives negative values, which ", plan.output.name(),
               " cannot hold; write a float format such as chw_f32");
    }
    // A repack or a resize in YUV means the same under every matrix.
    const bool shows_no_color =
        stays_in_yuv(plan) && plan.program.overlays.empty() &&
        std::ranges::all_of(plan.program.geometry, [](const Geometry& geometry) {
            return geometry.fill[0] == geometry.fill[1] && geometry.fill[0] == geometry.fill[2];
        });
    if (shows_no_color) return;
    require_matrix(plan.input);
    require_matrix(plan.output);
}

void lay_out_values(Plan& plan) {
    std::size_t bytes = (plan.program.numbers.size() * sizeof(float) + 15) / 16 * 16;
    for (const Geometry& geometry : plan.program.geometry) {
        plan.geometry_offsets.push_back(static_cast<std::uint32_t>(bytes));
        bytes += std::holds_alternative<Scaling>(geometry.step) ? sizeof(Axes) : sizeof(Lens);
    }
    plan.values_bytes = static_cast<std::uint32_t>(bytes);
}

}  // namespace

bool has_one_channel(const Format& output) {
    return output.kind() == FormatKind::gray || output.options().channels == 1;
}

Plan make_plan(const Format& input, Program program, const Format& output) {
    const Format written = resolved_output(input, program, output);
    Plan plan{input, written, std::move(program)};
    check_formats(plan);
    lay_out_values(plan);

    const std::vector<Primitive>& primitives = plan.program.primitives;
    plan.meters = count_of<Tone>(primitives);
    const auto without_defaults = [](const Format& format) {
        if (format.kind() == FormatKind::yuv) {
            return format.with({.range = format.options().range.value_or(YuvRange::limited)});
        }
        if (format.kind() != FormatKind::rgb && format.kind() != FormatKind::gray) return format;
        return format.with({.black = levels_of(format).black, .white = levels_of(format).white});
    };
    plan.paints_only = without_defaults(input) == without_defaults(written) &&
                       !primitives.empty() && count_of<Paint>(primitives) == std::ssize(primitives);
    plan.passes = split_into_passes(plan);
    return plan;
}

}  // namespace framepass
