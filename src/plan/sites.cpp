#include "plan/sites.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace framepass {

SiteMap site_map_for(const SitePlan& plan, std::span<const float> numbers, int phase) {
    // Small enough that a stencil's sums stay finite.
    constexpr double largest = 1e30;
    SiteMap map{.rows = {},
                .low = plan.clamps ? 0.0F : -65535.0F,
                .red_phase = phase,
                .phase = plan.blue_first ? phase ^ 3 : phase};
    for (int site = 0; site < 4; ++site) {
        const double black = plan.levels ? plan.levels->cell_black[site] : 0;
        double gain = plan.levels ? 1 / (plan.levels->white - black) : 1;
        double high = plan.levels && plan.clamps ? 1 : largest;
        const int color = std::popcount(static_cast<unsigned>(site ^ phase));
        for (const Scale& scale : plan.gains) {
            const double factor = numbers[scale.number + (scale.balances ? color : 0)];
            gain = std::min(gain * factor, largest);
            high = std::min(high * factor, scale.balances ? 1 : largest);
        }
        SiteMap::Row& row = map.rows[site / 2];
        row.black[site % 2] = static_cast<float>(black);
        row.gain[site % 2] = static_cast<float>(gain);
        row.high[site % 2] = static_cast<float>(high);
    }
    return map;
}

}  // namespace framepass
