#include <cmath>

#include "stage/stage.hpp"

namespace framepass {
namespace {

void check_exponent(double exponent) {
    if (!std::isnormal(static_cast<float>(exponent)) || exponent < 0) {
        refuse("the exponent must be finite and above 0, not ", exponent);
    }
}

}  // namespace

Declaration declare(Gamma& stage) {
    return {"gamma",
            "Raises each channel to a power. Negative values give 0.",
            {required(parameter("exponent", stage.exponent, "Below 1 brightens; above darkens."))}};
}

void lower(const Gamma& stage, ProgramBuilder& builder) {
    builder.add(Power{builder.live_number("exponent", stage.exponent, check_exponent)});
}

}  // namespace framepass
