#include "format/size_check.hpp"
#include "plan/homography.hpp"
#include "stage/checks.hpp"
#include "stage/stage.hpp"

namespace framepass {
namespace {

void check_entry(double entry) {
    if (!std::isfinite(static_cast<float>(entry))) refuse("the matrix must be finite, not ", entry);
}

}  // namespace

Declaration declare(Warp& stage) {
    return {"warp",
            "Applies a homography, sampling bilinearly, like OpenCV's warpPerspective.",
            {required(parameter("matrix", stage.matrix,
                                "9 numbers, from source pixels to output pixels.")),
             parameter("size", stage.size, "The output's, if not the input's."),
             parameter("fill", stage.fill, "Outside the frame: one level or [r,g,b], 0 to 255.")}};
}

void lower(const Warp& stage, ProgramBuilder& builder) {
    if (stage.matrix.size() != 9) refuse("matrix needs 9 numbers, not ", stage.matrix.size());
    if (stage.size != Size{}) check_size(stage.size);
    const int number = builder.live_numbers("matrix", stage.matrix, check_entry);
    inverse_homography(std::vector<float>(stage.matrix.begin(), stage.matrix.end()));
    builder.project({number, stage.size}, unit_color("fill", stage.fill));
}

}  // namespace framepass
