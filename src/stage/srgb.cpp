#include "stage/stage.hpp"

namespace framepass {

Declaration declare(Srgb& /*stage*/) { return {"srgb", "Encodes linear light for a display."}; }

void lower(const Srgb& /*stage*/, ProgramBuilder& builder) { builder.add(Encode{}); }

}  // namespace framepass
