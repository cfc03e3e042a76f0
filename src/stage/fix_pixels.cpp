#include "stage/checks.hpp"
#include "stage/stage.hpp"

namespace framepass {

Declaration declare(FixPixels& stage) {
    return {"fix_pixels",
            "Mends hot and dead pixels of a mosaic or a grey frame from their neighbours.",
            {parameter("threshold", stage.threshold,
                       "How far a pixel may lie outside its neighbours' range, from 0 to 1.")}};
}

void lower(const FixPixels& stage, ProgramBuilder& builder) {
    check_from_zero_to(1, "threshold", stage.threshold);
    builder.repair({stage.threshold});
}

}  // namespace framepass
