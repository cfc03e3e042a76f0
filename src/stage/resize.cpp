#include "format/size_check.hpp"
#include "stage/stage.hpp"

namespace framepass {

std::vector<std::string> names_of(Filter /*tag*/) { return {"nearest", "nearest_exact", "linear"}; }

Declaration declare(Resize& stage) {
    return {"resize",
            "Scales to a size. Antialiases by default, like torchvision and Pillow.",
            {required(parameter("size", stage.size, "Width, then height.")),
             parameter("filter", stage.filter,
                       "nearest is PyTorch's and OpenCV's; nearest_exact is Pillow's."),
             parameter("antialias", stage.antialias, "false makes linear OpenCV's INTER_LINEAR.")}};
}

void lower(const Resize& stage, ProgramBuilder& builder) {
    check_size(stage.size);
    builder.scale({.size = stage.size, .filter = stage.filter, .antialias = stage.antialias});
}

}  // namespace framepass
