#include <cmath>

#include "stage/stage.hpp"

namespace framepass {

Declaration declare(FixPixels& stage) {
    return {"fix_pixels",
            "Mends hot and dead pixels of a mosaic or a grey frame from their neighbours.",
            {parameter("threshold", stage.threshold,
                       "How far a pixel may lie outside its neighbours' range, from 0 to 1.")}};
}

void lower(const FixPixels& stage, ProgramBuilder& builder) {
    if (std::isnan(stage.threshold) || stage.threshold < 0 || stage.threshold > 1) {
        refuse("threshold must lie between 0 and 1, not ", stage.threshold);
    }
    builder.repair({stage.threshold});
}

}  // namespace framepass
