#include "reference/codes.hpp"

namespace framepass::reference {
namespace {

/// What a few float32 operations may lose, relative to their operands. Levels get only this, not
/// a stage's tolerance, so that a black of code 0 stays exact ahead of a steep curve.
constexpr double float_error = 1e-6;

/// code = zero + span * sample
struct Levels {
    double zero;
    double span;
};

Levels levels_of(const Encoding& encoding, int component) {
    const FormatOptions& options = encoding.options;
    if (encoding.layout.kind == FormatKind::yuv) {
        const bool full = options.range == YuvRange::full;
        if (component == 0) return full ? Levels{0, 255} : Levels{16, 219};
        return {128, full ? 255.0 : 224.0};
    }
    const double top = full_scale(encoding.layout.type);
    const double white = options.white.value_or(top);
    if (component == alpha) return {0, is_float(encoding.layout.type) ? white : top};
    const double black = options.black.value_or(0);
    return {black, white - black};
}

struct LumaWeights {
    double red;
    double blue;

    [[nodiscard]] double green() const { return 1 - red - blue; }
};

LumaWeights weights_of(const Encoding& encoding) {
    if (encoding.options.matrix == YuvMatrix::bt709) return {0.2126, 0.0722};
    if (encoding.options.matrix == YuvMatrix::bt2020) return {0.2627, 0.0593};
    return {0.299, 0.114};
}

void yuv_to_rgb(const Encoding& encoding, Pixel& pixel) {
    const LumaWeights k = weights_of(encoding);
    const Range y = pixel[0];
    const Range red = y + 2 * (1 - k.red) * pixel[2];
    const Range blue = y + 2 * (1 - k.blue) * pixel[1];
    const Range green = 1 / k.green() * (y + -k.red * red + -k.blue * blue);
    pixel = {red, green, blue, pixel[alpha], pixel[coverage]};
    if (!encoding.clamps_rgb) return;
    for (int c = 0; c < 3; ++c) pixel[c] = clamped(with_stage_error(pixel[c]));
}

void rgb_to_yuv(const Encoding& encoding, Pixel& pixel) {
    const LumaWeights k = weights_of(encoding);
    if (encoding.clamps_rgb)
        for (int c = 0; c < 3; ++c) pixel[c] = clamped(pixel[c]);
    const auto mix = [rgb = pixel](double red, double green, double blue) {
        return red * rgb[0] + green * rgb[1] + blue * rgb[2];
    };
    pixel[0] = mix(k.red, k.green(), k.blue);
    pixel[1] = 0.5 / (1 - k.blue) * mix(-k.red, -k.green(), 1 - k.blue);
    pixel[2] = 0.5 / (1 - k.red) * mix(1 - k.red, -k.green(), -k.blue);
    for (int c = 0; c < 3; ++c) pixel[c] = with_stage_error(pixel[c]);
}

Range decode(const Encoding& encoding, int component, double code) {
    const auto [zero, span] = levels_of(encoding, component);
    if (std::isnan(code)) code = 0;
    const bool clamps = !is_float(encoding.layout.type) && encoding.layout.kind != FormatKind::yuv;
    if (clamps) code = std::clamp(code, zero, zero + span);
    const Range sample =
        1 / span * widened(exact(code - zero), float_error * (std::abs(code) + std::abs(zero)));
    return clamps ? clamped(sample) : sample;
}

Range encode(const Encoding& encoding, int component, Range sample) {
    const auto [zero, span] = levels_of(encoding, component);
    const SampleType type = encoding.layout.type;
    if (!is_float(type) && encoding.layout.kind != FormatKind::yuv) sample = clamped(sample);
    const Range code = widened(span * sample + zero,
                               float_error * (span * (magnitude(sample) + 1) + std::abs(zero)));
    return is_float(type) ? code : clamped(code, full_scale(type));
}

Range mean_of(const Picture& picture, int channel, const Rectangle& block) {
    Range sum;
    for (int y = block.y; y < block.y + block.size.height; ++y) {
        for (int x = block.x; x < block.x + block.size.width; ++x)
            sum = sum + picture.at(x, y)[channel];
    }
    return 1.0 / (block.size.width * block.size.height) * sum;
}

}  // namespace

Picture read(const Encoding& encoding, Size size, const Bytes& frame) {
    const Layout& layout = encoding.layout;
    const std::vector<PlaneExtent> planes = planes_of(layout, size);
    Picture picture(size, {.grey = layout.kind == FormatKind::gray,
                           .mosaic = layout.kind == FormatKind::bayer ? layout.name : ""});
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            Pixel& pixel = picture.at(x, y);
            pixel[alpha] = pixel[coverage] = exact(1);
            for (int c = 0; c < std::ssize(layout.components); ++c) {
                const Component& component = layout.components[c];
                const std::size_t index = sample_index(planes, component, x / component.block.width,
                                                       y / component.block.height);
                pixel[c] = decode(encoding, c, load_sample(frame, layout.type, index));
            }
            if (picture.traits.grey) pixel[1] = pixel[2] = pixel[0];
            if (layout.kind == FormatKind::yuv) yuv_to_rgb(encoding, pixel);
        }
    }
    return picture;
}

std::vector<Range> write(const Encoding& encoding, Picture picture) {
    const Layout& layout = encoding.layout;
    if (layout.kind == FormatKind::yuv)
        for (Pixel& pixel : picture.pixels()) rgb_to_yuv(encoding, pixel);
    std::vector<Range> codes(sample_count(layout, picture.size()));
    for_each_sample(layout, picture.size(), [&](std::size_t index, int c, const Rectangle& block) {
        const int channel =
            layout.kind == FormatKind::bayer ? bayer_channel(layout.name, block.x, block.y) : c;
        codes[index] = encode(encoding, c, mean_of(picture, channel, block));
    });
    return codes;
}

}  // namespace framepass::reference
