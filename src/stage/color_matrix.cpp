#include "stage/checks.hpp"
#include "stage/stage.hpp"

namespace framepass {

Declaration declare(ColorMatrix& stage) {
    return {"color_matrix",
            "Mixes the channels by a 3x3 matrix, without clamping.",
            {required(parameter("matrix", stage.matrix, "9 numbers; the first three give red."))}};
}

void lower(const ColorMatrix& stage, ProgramBuilder& builder) {
    if (stage.matrix.size() != 9) refuse("matrix needs 9 numbers, not ", stage.matrix.size());
    Affine map;
    for (std::size_t row = 0; row < 3; ++row) {
        map.linear[row] = per_channel("matrix", std::span(stage.matrix).subspan(3 * row, 3));
    }
    builder.require_color();
    builder.mix(map);
}

}  // namespace framepass
