#include "stage/stage.hpp"

namespace framepass {

Declaration declare(Rotate& stage) {
    return {"rotate",
            "Turns the frame clockwise.",
            {required(parameter("degrees", stage.degrees, "90, 180 or 270."))}};
}

void lower(const Rotate& stage, ProgramBuilder& builder) {
    if (stage.degrees != 90 && stage.degrees != 180 && stage.degrees != 270) {
        refuse("degrees must be 90, 180 or 270, not ", stage.degrees);
    }
    builder.move({.reverses_x = stage.degrees != 90,
                  .reverses_y = stage.degrees != 270,
                  .transposes = stage.degrees != 180});
}

}  // namespace framepass
