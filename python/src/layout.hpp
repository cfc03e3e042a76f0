#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "array.hpp"
#include "framepass/format.hpp"
#include "framepass/view.hpp"

namespace framepass::python {

/// How frames of a format lie in arrays: OpenCV's shapes, worked out from the format's planes.
class Layout {
public:
    /// `role` names the argument in errors.
    Layout(const Format& format, std::string role);

    [[nodiscard]] const Format& format() const { return format_; }
    [[nodiscard]] nb::handle dtype_text() const { return dtype_text_; }

    /// The shape of one frame. None where the planes fit no single array, as at nv12's odd widths.
    [[nodiscard]] std::optional<Shape> shape(Size size) const;
    [[nodiscard]] Shape plane_shape(Size size, int plane) const;

    /// Whether the first axis of such an array counts frames. `expected` settles a doubt.
    [[nodiscard]] bool is_batch(const Shape& shape, bool expected) const;

    /// One frame, in one array or in an array a plane. Without `size`, the shape gives it.
    [[nodiscard]] View view(Strided frame, std::optional<Size> size) const;
    [[nodiscard]] View view(std::span<const Array> planes, std::optional<Size> size) const;

    /// Raises ValueError for a problem with an argument of this layout.
    [[noreturn]] void refuse(const std::string& problem) const;

private:
    enum class Axes {
        rows,           // (H, samples in a row); further planes are further rows
        channels_last,  // (H, W, C)
        channels_first  // (C, H, W)
    };

    [[nodiscard]] Size size_of(const Shape& shape) const;
    [[nodiscard]] Size checked_size(std::int64_t row_samples, std::int64_t rows) const;
    [[nodiscard]] Plane plane_of(const Strided& rows) const;
    [[nodiscard]] std::string pattern() const;
    void check_dtype(const Strided& array) const;

    Format format_;
    std::string role_;
    Dtype dtype_;
    nb::object dtype_text_;
    Axes axes_ = Axes::channels_last;
    // Of a frame of the probe size, which every subsampling and packing divides:
    std::int64_t probe_row_samples_;  // in the first plane
    std::int64_t probe_rows_;         // of that length, in all planes
    bool equal_rows_ = true;          // every plane's rows are as long as the first's
};

}  // namespace framepass::python
