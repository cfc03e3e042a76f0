// The planner's result. It holds for frames of any size and for every device.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "framepass/format.hpp"
#include "plan/pass.hpp"
#include "plan/program.hpp"
#include "plan/sites.hpp"

namespace framepass {

/// Passes hand frames on through two scratch buffers, in turn.
enum class Buffer { input, output, even_scratch, odd_scratch, none };

struct PlannedPass {
    Pass pass{};
    Buffer source = Buffer::input;
    Buffer target = Buffer::output;
    // The steps of the program's geometry before the source, and before the target.
    int source_steps = 0;
    int target_steps = 0;
    int overlay = -1;  // which one it paints
    std::optional<SitePlan> sites{};
    OverlayStyle style{};  // with its colours in the registers' units
};

struct Plan {
    Format input;
    Format output;
    Program program;
    std::vector<PlannedPass> passes{};
    int meters = 0;
    bool is_pointwise = false;  // no output pixel depends on another position
    bool paints_only = false;   // unpainted samples keep their bits

    // An item's values are the program's numbers, then each geometry step's, then each SiteMap.
    std::vector<std::uint32_t> geometry_offsets{};
    std::uint32_t values_bytes = 0;
};

/// Whether colours drawn on a grey frame should become their luma.
bool has_one_channel(const Format& output);

Plan make_plan(const Format& input, Program program, const Format& output);

}  // namespace framepass
