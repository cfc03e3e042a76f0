#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "framepass/size.hpp"

namespace framepass {

enum class FormatKind { rgb, gray, yuv, bayer, tensor };
enum class SampleType : unsigned char { u8, u16, f16, f32 };
enum class YuvMatrix { bt601, bt709, bt2020 };
enum class YuvRange { limited, full };

/// What a format's samples mean, apart from their layout. Unset fields take their defaults.
struct FormatOptions {
    std::optional<double> black{};      // RGB and grey: the code of black; 0
    std::optional<double> white{};      // RGB and grey: the code of white; full scale, 1 for floats
    std::optional<YuvMatrix> matrix{};  // YUV: never guessed; an output inherits the input's
    std::optional<YuvRange> range{};    // YUV: limited; an output inherits the input's
    std::optional<int> channels{};      // tensors: 1 or 3; as many as the stages leave

    friend bool operator==(const FormatOptions&, const FormatOptions&) = default;
};

struct PlaneShape {
    std::size_t row_bytes = 0;  // without padding
    int rows = 0;
};

struct FormatRow;

/// A pixel format: a byte layout and the meaning of its samples.
class Format {
public:
    /// Reads the text form, such as "rgb8", "nv12(bt709)" or "rgba32f(white=255)".
    explicit Format(std::string_view text);

    /// This format with every option that `overrides` sets replaced.
    [[nodiscard]] Format with(const FormatOptions& overrides) const;

    [[nodiscard]] std::string_view name() const;
    [[nodiscard]] std::string to_string() const;
    [[nodiscard]] const FormatOptions& options() const { return options_; }
    [[nodiscard]] FormatKind kind() const;
    [[nodiscard]] SampleType sample_type() const;
    [[nodiscard]] std::size_t sample_bytes() const;

    /// Alpha included. 1 for Bayer and 3 for YUV. A tensor has 3 unless its options say 1:
    /// `Pipeline::output_format` gives the count that a pipeline writes.
    [[nodiscard]] int channels() const;

    /// Whether each channel has its own plane, as in chw_f32 and i420.
    [[nodiscard]] bool is_planar() const;
    [[nodiscard]] int plane_count() const;
    [[nodiscard]] PlaneShape plane_shape(Size size, int plane) const;

    /// The bytes of a frame whose planes follow each other, with the last row's padding.
    /// `stride` is the first plane's, 0 for no padding; see `View` for the other planes'.
    [[nodiscard]] std::size_t frame_bytes(Size size, std::ptrdiff_t stride = 0) const;

    [[nodiscard]] const FormatRow& row() const { return *row_; }  // opaque outside the library

    friend bool operator==(const Format&, const Format&) = default;

private:
    const FormatRow* row_;
    FormatOptions options_;
};

}  // namespace framepass
