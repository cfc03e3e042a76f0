// The call that a scenario makes of its pipeline.
#pragma once

#include "support/random.hpp"
#include "support/scenario.hpp"

namespace framepass::test {

/// What a family asks of its frames.
struct Frames {
    Size size{};  // of the first
    bool tidy = false;
    double in_place = 0.5;  // the chance, where it is allowed
};

Size draw_frame_size(Random& random, bool tidy);
Frames draw_frames(Random& random, double tidy_chance = 0.65);

bool is_bayer(const Format& format);
Size at_least_a_cell(Size size);

/// Adds the call: its items, their pixels and places, and values for the call and for each item.
Scenario with_call(Random& random, Scenario scenario, const Frames& frames);

}  // namespace framepass::test
