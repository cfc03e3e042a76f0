#include <cmath>

#include "stage/stage.hpp"

namespace framepass {
namespace {

void check_max_gain(double gain) {
    if (!std::isfinite(static_cast<float>(gain)) || gain < 1) {
        refuse("max_gain must be finite and at least 1, not ", gain);
    }
}

}  // namespace

Declaration declare(Enhance& stage) {
    return {"enhance",
            "Brightens a dark frame by a curve from its own statistics. Keeps hue; never clips.",
            {parameter("max_gain", stage.max_gain, "The most that a pixel is multiplied by."),
             parameter("enabled", stage.enabled, "false leaves the frame as it is.")}};
}

void lower(const Enhance& stage, ProgramBuilder& builder) {
    builder.add(Tone{builder.live_number("max_gain", stage.max_gain, check_max_gain)});
    builder.live_flag("enabled", stage.enabled);
}

}  // namespace framepass
