#include "stage/stage.hpp"

namespace framepass {

std::vector<std::string> names_of(DemosaicMethod /*tag*/) {
    return {"bilinear", "malvar", "menon"};
}

Declaration declare(Demosaic& stage) {
    return {
        "demosaic",
        "Bayer to RGB. A Bayer pipeline without one gets it before its first stage.",
        {parameter("method", stage.method, "bilinear is the fastest, and menon the sharpest.")}};
}

void lower(const Demosaic& stage, ProgramBuilder& builder) { builder.demosaic(stage.method); }

}  // namespace framepass
