// The stages of a pipeline. Between read and write a sample is a real number: 0 is black and 1 is
// white. Colours and fills are on a 0 to 255 scale. docs/stages.md has the exact maths.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "framepass/camera.hpp"
#include "framepass/detection.hpp"
#include "framepass/format.hpp"
#include "framepass/size.hpp"

namespace framepass {

enum class DemosaicMethod { bilinear, malvar, menon };
enum class Filter { nearest, nearest_exact, linear };
enum class ChannelOrder { rgb, bgr, rbg, grb, gbr, brg };
enum class FlipAxis { horizontal, vertical };
enum class RecipeName { yolo, homography };

/// Bayer to RGB. A Bayer pipeline without one gets the default before its first stage other than
/// white_balance, gain and fix_pixels, which act on the mosaic.
struct Demosaic {
    DemosaicMethod method = DemosaicMethod::malvar;
};

/// Multiplies each colour by its gain and clamps to white, so that clipped highlights stay white.
struct WhiteBalance {
    /// r, g, b. Unset is grey world: each frame's mean unclipped red and blue become its green's.
    std::optional<std::vector<double>> gains{};
};

/// Replaces a raw sample that is more than `threshold` above all its eight nearest neighbours of
/// the same colour, or below them all, by the nearest of their values.
struct FixPixels {
    double threshold = 0.05;
};

struct Gain {
    double factor = 1;
};

/// Row-major: the first three numbers give red.
struct ColorMatrix {
    std::vector<double> matrix{1, 0, 0, 0, 1, 0, 0, 0, 1};
};

/// Encodes linear light (IEC 61966-2-1).
struct Srgb {};

/// Piecewise linear through values that are evenly spaced from black to white, and level beyond.
struct Curve {
    std::vector<double> values{0, 1};
};

/// Reorders the channels, for a network that wants blue first.
struct Channels {
    ChannelOrder order = ChannelOrder::rgb;
};

struct Crop {
    std::vector<int> area{};  // x, y, width, height
};

struct Flip {
    FlipAxis axis = FlipAxis::horizontal;  // horizontal exchanges left and right
};

struct Rotate {
    int degrees = 90;  // clockwise: 90, 180 or 270
};

/// Brightens a dark frame by a curve made from its own statistics. Keeps hue and never clips.
struct Enhance {
    double max_gain = 32;
    bool enabled = true;
};

/// x to the power `exponent`: below 1 brightens.
struct Gamma {
    double exponent = 1;
};

/// 0.299 R + 0.587 G + 0.114 B, as one channel.
struct Gray {};

/// (x - mean) / std on the 0 to 1 scale, with one value or one per channel.
struct Normalize {
    std::vector<double> mean{0};
    std::vector<double> std{1};
};

/// Antialiases by default, like torchvision; `antialias = false` is OpenCV's INTER_LINEAR.
struct Resize {
    Size size{};
    Filter filter = Filter::linear;
    bool antialias = true;
};

/// Fits the frame into `size`, centred, and pads the rest. Does not antialias, like YOLO.
struct Letterbox {
    Size size{};
    std::vector<double> fill{114};  // one value or r, g, b
    bool antialias = false;
};

/// Removes lens distortion, and rectifies if the camera has a rectification.
struct Undistort {
    Camera camera{};
    std::vector<double> fill{0};  // one value or r, g, b
    /// Says that frames are the picture calibrated at this size, scaled to their own.
    Size calibrated_size{};
    /// The text form's calibration files. `io::Chain` loads them; a pipeline takes only `camera`.
    std::vector<std::string> files{};
};

/// Applies a homography. Integer coordinates are pixel centres.
struct Warp {
    std::vector<double> matrix{1, 0, 0, 0, 1, 0, 0, 0, 1};  // row-major, from source to output
    Size size{};                                            // of the output; 0x0 for the input's
    std::vector<double> fill{0};                            // one value or r, g, b
};

/// Draws translucent boxes with outlines, in list order.
struct Overlay {
    std::vector<Detection> detections{};
    double opacity = 0.47;      // of the fill, unless its colour has a fourth value
    std::optional<int> line{};  // outline width in pixels; unset follows the frame's size
    std::vector<std::vector<double>> colors{};  // r, g, b or r, g, b, a by class; empty: a palette
    int fade = 15;                              // frames over which a lost track fades out
    /// The text form's detection file. `io::Chain` loads it; a pipeline takes only `detections`.
    std::string file{};
};

/// The preprocessing that a family of networks was trained with.
struct Recipe {
    RecipeName name = RecipeName::yolo;
    Size size{};  // 0x0 for the network's usual size
};

using Stage = std::variant<Demosaic, WhiteBalance, FixPixels, Enhance, Gamma, Srgb, Gain, Curve,
                           ColorMatrix, Gray, Channels, Normalize, Crop, Flip, Rotate, Resize,
                           Letterbox, Undistort, Warp, Overlay, Recipe>;

/// Reads the text form, such as "enhance | letterbox(640x640, fill=0)". Blank text is no stages.
[[nodiscard]] std::vector<Stage> parse_stages(std::string_view text);

/// Text that `parse_stages` reads back to the same stages.
[[nodiscard]] std::string to_string(const Stage& stage);
[[nodiscard]] std::string to_string(std::span<const Stage> stages);

/// The output format for a caller who names none: chw_f32 after `normalize` or a recipe, else
/// gray8 if the stages leave one channel, else rgb8.
[[nodiscard]] Format natural_output(const Format& input, std::span<const Stage> stages);

}  // namespace framepass
