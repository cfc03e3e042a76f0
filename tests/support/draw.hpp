// Random but valid parts of a scenario.
#pragma once

#include <vector>

#include "support/random.hpp"
#include "support/scenario.hpp"

namespace framepass::test {

/// Up to about 700x70, mostly at or beside the edge of a run of pixels or a band of rows.
Size draw_size(Random& random);

/// A format of the reference's table with random options. A YUV output may leave out the matrix
/// if it can inherit one.
Format draw_input_format(Random& random);
Format draw_output_format(Random& random, const Format& input, bool signed_samples);
Format draw_options(Random& random, const Format& format);

/// Tidy: bases and strides are multiples of 16 or of 256, given a width that is a multiple of 16.
Placement draw_placement(Random& random, bool tidy);

enum class Floats {
    ordinary,
    odd,   // with NaN, -0 and denormals
    wild,  // with infinities and huge values too, which the reference does not judge
};

/// Its spare bits may hold anything. Those of noise are 0.
Bytes draw_frame(Random& random, const Format& format, Size size, Floats floats = Floats::ordinary);
Bytes draw_noise(Random& random, const Format& format, Size size);

Camera draw_camera(Random& random, Size size);
std::vector<Detection> draw_detections(Random& random, Size size, int count);
Overlay draw_overlay(Random& random, Size size);

/// Any stage that may follow another, for a frame of this size.
Stage draw_stage(Random& random, Size size);

/// A crop, a flip or a rotation that leaves at least `least_side` pixels each way.
Stage draw_move(Random& random, Size size, int least_side = 1);

WhiteBalance draw_white_balance(Random& random);
ColorMatrix draw_color_matrix(Random& random);
FixPixels draw_fix_pixels(Random& random);

/// What may come first on a Bayer frame: stages on the mosaic, then perhaps a demosaic.
std::vector<Stage> draw_raw_stages(Random& random, Size size);

/// Redraws some live parameters, and each camera that does not fit a frame of this size.
std::vector<Stage> draw_values(Random& random, std::vector<Stage> stages, Size size, double chance);

}  // namespace framepass::test
