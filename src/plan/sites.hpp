// The parts of a pass that depend on where a mosaic's colours lie in one item.
#pragma once

#include <span>
#include <vector>

#include "format/levels.hpp"
#include "plan/pass.hpp"
#include "plan/primitive.hpp"

namespace framepass {

/// What a pass's reader does to each site, in order.
struct SitePlan {
    std::optional<Levels> levels;  // where it reads the input's codes
    std::vector<Scale> gains;
    bool clamps = true;  // to black and white
    bool blue_first =
        false;  // the phase is given for blue, which then comes first in the registers
};

/// `phase` is red_x + 2 red_y.
SiteMap site_map_for(const SitePlan& plan, std::span<const float> numbers, int phase);

}  // namespace framepass
