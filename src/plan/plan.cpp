// Checks that formats and stages fit together, then has them split into passes.
#include "plan/plan.hpp"

#include <algorithm>

#include "format/levels.hpp"
#include "format/table.hpp"
#include "plan/ends.hpp"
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
    if (plan.output.sample_type() == SampleType::i8) {
        if (plan.program.normalized && !plan.output.options().scale) {
            refuse("after normalize, ", plan.output.name(),
                   " needs the scale that the network was quantised with, as in ",
                   plan.output.name(), "(scale=0.02)");
        }
    } else if (plan.program.normalized && is_integer(plan.output.sample_type())) {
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

bool means_the_same(const Format& input, const Format& output) {
    return input.name() == output.name() && levels_of(input) == levels_of(output) &&
           planned_layout(input) == planned_layout(output) &&
           input.options().matrix == output.options().matrix &&
           input.options().range.value_or(YuvRange::limited) ==
               output.options().range.value_or(YuvRange::limited);
}

void lay_out_values(Plan& plan) {
    std::size_t bytes = (plan.program.numbers.size() * sizeof(float) + 15) / 16 * 16;
    for (const Geometry& geometry : plan.program.geometry) {
        plan.geometry_offsets.push_back(static_cast<std::uint32_t>(bytes));
        bytes += std::array{sizeof(Axes), sizeof(Lens), sizeof(Placing)}.at(
            static_cast<std::size_t>(geometry.kind()));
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
    plan.meters = count_of<Tone>(primitives) + count_of<Balance>(primitives);
    const int paints = count_of<Paint>(primitives);
    plan.paints_only = means_the_same(input, written) && paints > 0 &&
                       paints + count_of<Interpolate>(primitives) == std::ssize(primitives);
    plan.passes = split_into_passes(plan);
    plan.is_pointwise = plan.program.geometry.empty();
    for (PlannedPass& planned : plan.passes) {
        plan.is_pointwise = plan.is_pointwise && planned.pass.stencil == Stencil::none;
        if (!planned.sites) continue;
        planned.pass.site_map = plan.values_bytes;
        plan.values_bytes += sizeof(SiteMap);
    }
    return plan;
}

}  // namespace framepass
