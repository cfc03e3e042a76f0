#pragma once

#include <span>
#include <vector>

#include "framepass/value.hpp"
#include "plan/program.hpp"

namespace framepass {

/// A program's live values, as they stand for one item. Reusing one allocates nothing.
struct Settings {
    std::vector<float> numbers;
    std::vector<Optics> lenses;
    std::vector<std::span<const Detection>> detections;

    void reset(const Program& program);
    void apply(const Program& program, Values values);
};

std::vector<std::string> live_value_names(const Program& program);

/// The size after the program's geometry.
Size output_size_of(const Program& program, Size input);

/// A frame between two steps of geometry.
struct Canvas {
    Size size;
    int phase = 0;  // of a mosaic: red_x + 2 red_y
};

/// Works out the Axes, Lens or Placing of one step into `bytes`, and returns the frame after it.
Canvas bind_geometry(const Geometry& geometry, const Settings& settings, Canvas source,
                     std::byte* bytes);

}  // namespace framepass
