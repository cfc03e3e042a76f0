#include "stage/checks.hpp"
#include "stage/stage.hpp"

namespace framepass {

Declaration declare(WhiteBalance& stage) {
    return {
        "white_balance",
        "Multiplies each colour by its gain and clamps to white. Acts on a mosaic too.",
        {parameter("gains", stage.gains, "[r,g,b], or auto to make each frame grey on average.")}};
}

void lower(const WhiteBalance& stage, ProgramBuilder& builder) {
    builder.require_color();
    if (!stage.gains) return builder.balance();
    if (stage.gains->size() != 3) refuse("gains needs three values, not ", stage.gains->size());
    builder.multiply(
        {.number = builder.live_numbers("gains", *stage.gains, check_gain), .balances = true});
}

}  // namespace framepass
