#include "stage/stage.hpp"

namespace framepass {

std::vector<std::string> names_of(FlipAxis /*tag*/) { return {"horizontal", "vertical"}; }

Declaration declare(Flip& stage) {
    return {"flip",
            "Mirrors the frame.",
            {parameter("axis", stage.axis, "horizontal exchanges left and right.")}};
}

void lower(const Flip& stage, ProgramBuilder& builder) {
    builder.move({.reverses_x = stage.axis == FlipAxis::horizontal,
                  .reverses_y = stage.axis == FlipAxis::vertical});
}

}  // namespace framepass
