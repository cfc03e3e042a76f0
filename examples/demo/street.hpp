#pragma once

#include <vector>

#include <framepass/framepass.hpp>

namespace demo {

/// An rgb8 picture, and what a detector might say of it.
struct Scene {
    framepass::Image picture;
    std::vector<framepass::Detection> objects;
};

Scene draw_street();

}  // namespace demo
