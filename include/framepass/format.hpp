#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "framepass/size.hpp"

namespace framepass {

enum class FormatKind { rgb, gray, yuv, bayer, tensor };  // mono raw formats are grey
enum class SampleType : unsigned char { u8, u16, f16, f32, bf16, i8 };
enum class YuvMatrix { bt601, bt709, bt2020 };
enum class YuvRange { limited, full };
enum class ChromaFilter { nearest, linear };
enum class ChromaSiting { left, center };
enum class Endian { little, big };

/// What a format's samples mean, apart from their layout. Unset fields take their defaults.
struct FormatOptions {
    // RGB, grey and raw.
    std::vector<double> black{};    // its code; 0. Bayer may have four, in the cell's reading order
    std::optional<double> white{};  // its code; full scale, or 1 for floats
    // Raw samples in 16-bit words.
    std::optional<int> shift{};      // the spare bits below the sample; 0
    std::optional<Endian> endian{};  // little
    // YUV. An output inherits the input's matrix and range.
    std::optional<YuvMatrix> matrix{};     // never guessed
    std::optional<YuvRange> range{};       // limited
    std::optional<ChromaFilter> chroma{};  // how an input's chroma is upsampled; nearest
    std::optional<ChromaSiting> siting{};  // where it lies across a pair of pixels; left
    // Tensors. An i8 sample is round(value / scale) + zero_point.
    std::optional<int> channels{};    // 1 or 3; as many as the stages leave
    std::optional<double> scale{};    // 1/127
    std::optional<int> zero_point{};  // 0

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
    /// Reads the text form, such as "rgb8", "nv12(bt709)" or "rgba32f(white=255)". The names that
    /// V4L2, GenICam, ROS, GStreamer and FFmpeg use work too.
    explicit Format(std::string_view text);

    /// This format with every option that `overrides` sets replaced.
    [[nodiscard]] Format with(const FormatOptions& overrides) const;

    [[nodiscard]] std::string_view name() const;
    [[nodiscard]] std::string to_string() const;
    [[nodiscard]] const FormatOptions& options() const { return options_; }
    [[nodiscard]] FormatKind kind() const;
    /// What rows are made of: u16 for p010 and rggb12, and u8 for a packed raw format.
    [[nodiscard]] SampleType sample_type() const;
    [[nodiscard]] std::size_t sample_bytes() const;
    /// Of one sample's value: 10 for p010 and for rggb10_mipi.
    [[nodiscard]] int bits() const;
    /// Whether samples share bytes, as in rggb12_mipi.
    [[nodiscard]] bool is_packed() const;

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
