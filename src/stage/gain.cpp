#include "stage/checks.hpp"
#include "stage/stage.hpp"

namespace framepass {

Declaration declare(Gain& stage) {
    return {"gain",
            "Multiplies every channel, without clamping. Acts on a mosaic too.",
            {required(parameter("factor", stage.factor, "At least 0."))}};
}

void lower(const Gain& stage, ProgramBuilder& builder) {
    builder.multiply({.number = builder.live_number("factor", stage.factor, check_gain)});
}

}  // namespace framepass
