#include "format/size_check.hpp"
#include "stage/checks.hpp"
#include "stage/stage.hpp"

namespace framepass {

Declaration declare(Letterbox& stage) {
    return {"letterbox",
            "Fits the frame into a size and pads the rest. Does not antialias, like YOLO.",
            {required(parameter("size", stage.size, "Width, then height.")),
             parameter("fill", stage.fill, "The padding: one level or [r,g,b], 0 to 255."),
             parameter("antialias", stage.antialias, "true filters like resize.")}};
}

void lower(const Letterbox& stage, ProgramBuilder& builder) {
    check_size(stage.size);
    builder.scale({.size = stage.size, .antialias = stage.antialias, .pads = true},
                  unit_color("fill", stage.fill));
}

}  // namespace framepass
