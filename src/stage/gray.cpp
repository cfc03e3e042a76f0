#include "stage/stage.hpp"

namespace framepass {

Declaration declare(Gray& /*stage*/) {
    return {"gray", "One channel: 0.299 R + 0.587 G + 0.114 B."};
}

void lower(const Gray& /*stage*/, ProgramBuilder& builder) {
    builder.mix(builder.channels() == 3 ? Affine::luma() : Affine::uniform(1, 1));
}

}  // namespace framepass
