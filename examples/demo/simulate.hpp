// What a camera with a wide lens would record of a scene at night.
#pragma once

#include <vector>

#include <framepass/framepass.hpp>

#include "street.hpp"

namespace demo {

struct NightShot {
    framepass::Image raw;  // rggb8: dark, noisy and distorted
    framepass::Camera camera;
    std::vector<framepass::Detection> objects;  // where they are once the frame is undistorted
};

NightShot shoot_at_night(const Scene& scene);

}  // namespace demo
