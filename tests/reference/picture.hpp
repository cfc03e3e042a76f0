// A frame between two stages, and what each stage does to it.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "framepass/stages.hpp"
#include "reference/layout.hpp"
#include "reference/range.hpp"

namespace framepass::reference {

/// Red, green, blue, alpha, and the share of the pixel that comes from the frame and not a fill.
using Pixel = std::array<Range, 5>;
inline constexpr int alpha = 3;
inline constexpr int coverage = 4;

/// What holds for all of a picture's pixels.
struct Traits {
    bool grey = false;  // the three colours are equal, and count as one channel
    bool one_channel_output = false;
    std::string mosaic{};  // such as "rggb", while each pixel has only its own colour, in channel 0
};

class Picture {
public:
    Picture(Size size, Traits initial) : traits(std::move(initial)), size_(size), pixels_(area()) {}

    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] std::span<Pixel> pixels() { return pixels_; }
    [[nodiscard]] std::span<const Pixel> pixels() const { return pixels_; }
    [[nodiscard]] Pixel& at(int x, int y) { return pixels_[index(x, y)]; }
    [[nodiscard]] const Pixel& at(int x, int y) const { return pixels_[index(x, y)]; }

    Traits traits;

private:
    [[nodiscard]] std::size_t area() const { return index(0, size_.height); }
    [[nodiscard]] std::size_t index(int x, int y) const {
        return static_cast<std::size_t>(y) * size_.width + x;
    }

    Size size_;
    std::vector<Pixel> pixels_;
};

inline Range luma(const Pixel& p) { return 0.299 * p[0] + 0.587 * p[1] + 0.114 * p[2]; }

inline void add_scaled(Pixel& sum, double weight, const Pixel& pixel) {
    for (std::size_t c = 0; c < sum.size(); ++c) sum[c] = sum[c] + weight * pixel[c];
}

/// Replaces each sample by `function(sample, its colour)`, and adds a stage's tolerance.
template <typename Function>
void map_colors(Picture& picture, const Function& function) {
    const std::string& mosaic = picture.traits.mosaic;
    for (int y = 0; y < picture.size().height; ++y) {
        for (int x = 0; x < picture.size().width; ++x) {
            for (int c = 0; c < (mosaic.empty() ? 3 : 1); ++c) {
                Range& sample = picture.at(x, y)[c];
                sample = with_stage_error(
                    function(sample, mosaic.empty() ? c : bayer_channel(mosaic, x, y)));
            }
        }
    }
}

/// One value, or the first three, on a 0 to 255 scale, as an opaque pixel from outside the frame.
/// A tint turns a grey picture into RGB, unless the output has one channel: then its luma is used.
Pixel paint(std::span<const double> color, Traits& traits);

void apply(const Demosaic& stage, Picture& picture);
void apply(const WhiteBalance& stage, Picture& picture);
void apply(const FixPixels& stage, Picture& picture);
void apply(const Gain& stage, Picture& picture);
void apply(const ColorMatrix& stage, Picture& picture);
void apply(const Srgb& stage, Picture& picture);
void apply(const Curve& stage, Picture& picture);
void apply(const Channels& stage, Picture& picture);
void apply(const Crop& stage, Picture& picture);
void apply(const Flip& stage, Picture& picture);
void apply(const Rotate& stage, Picture& picture);
void apply(const Enhance& stage, Picture& picture);
void apply(const Gamma& stage, Picture& picture);
void apply(const Gray& stage, Picture& picture);
void apply(const Normalize& stage, Picture& picture);
void apply(const Overlay& stage, Picture& picture);
void apply(const Resize& stage, Picture& picture);
void apply(const Letterbox& stage, Picture& picture);

/// How many of the first stages are defined as one bilinear sample; 0 if the first is no such
/// stage.
std::size_t composed_count(std::span<const Stage> stages);
void sample_composed(std::span<const Stage> stages, Picture& picture);

struct Rectangle {
    int x = 0;
    int y = 0;
    Size size{};
};

/// Where a letterbox of size `target` puts the picture.
Rectangle letterbox_rectangle(Size source, Size target);

/// How strongly a box paints a pixel of a frame of this size: 0 outside it.
double opacity_at(const Overlay& stage, const Detection& box, Size size, int x, int y);

}  // namespace framepass::reference
