#include "stage/checks.hpp"
#include "stage/stage.hpp"

namespace framepass {

Declaration declare(Normalize& stage) {
    return {"normalize",
            "(x - mean) / std, where x runs from 0 for black to 1 for white.",
            {required(parameter("mean", stage.mean, "One value, or one for each channel.")),
             required(parameter("std", stage.std, "One value, or one for each channel."))}};
}

void lower(const Normalize& stage, ProgramBuilder& builder) {
    Vector3 mean = per_channel("mean", stage.mean);
    Vector3 deviation = per_channel("std", stage.std);
    for (int c = 0; c < 3; ++c) {
        if (mean[c] > 1) {
            refuse("mean ", mean[c], " is above 1, which is white; divide mean and std by 255");
        }
        if (deviation[c] <= 0) refuse("std must be above 0, not ", deviation[c]);
    }
    if (stage.mean.size() == 3 || stage.std.size() == 3) builder.allow_color();
    if (builder.channels() == 1) {
        mean = Affine::luma()(mean);
        deviation = Affine::luma()(deviation);
    }
    Vector3 scale{};
    Vector3 offset{};
    for (int c = 0; c < builder.channels(); ++c) {
        scale[c] = 1 / deviation[c];
        offset[c] = -mean[c] / deviation[c];
    }
    builder.mix(Affine::per_channel(builder.channels(), scale, offset));
    builder.mark_normalized();
}

}  // namespace framepass
