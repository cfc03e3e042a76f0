#include "layout.hpp"

#include <numeric>
#include <stdexcept>
#include <utility>

#include "framepass/limits.hpp"

namespace framepass::python {
namespace {

constexpr int probe_side = 48;
constexpr Size probe{probe_side, probe_side};
constexpr int max_channels = 4;

Dtype dtype_of(const Format& format) {
    const auto of_kind = [&](nb::dlpack::dtype_code code) {
        return Dtype{static_cast<std::uint8_t>(code),
                     static_cast<std::uint8_t>(format.sample_bytes() * 8), 1};
    };
    switch (format.sample_type()) {
        case SampleType::u8:
        case SampleType::u16: return of_kind(nb::dlpack::dtype_code::UInt);
        case SampleType::i8: return of_kind(nb::dlpack::dtype_code::Int);
        case SampleType::bf16: return of_kind(nb::dlpack::dtype_code::Bfloat);
        case SampleType::f16:
        case SampleType::f32: break;
    }
    return of_kind(nb::dlpack::dtype_code::Float);
}

std::int64_t row_samples(const Format& format, Size size, int plane) {
    return static_cast<std::int64_t>(format.plane_shape(size, plane).row_bytes /
                                     format.sample_bytes());
}

std::int64_t frame_samples(const Format& format, Size size) {
    return static_cast<std::int64_t>(format.frame_bytes(size) / format.sample_bytes());
}

/// Spells `name` times a ratio, as in "H*3/2".
std::string scaled(const char* name, std::int64_t times, std::int64_t over) {
    const std::int64_t common = std::gcd(times, over);
    std::string text = name;
    if (times != common) text.append("*").append(std::to_string(times / common));
    if (over != common) text.append("/").append(std::to_string(over / common));
    return text;
}

}  // namespace

Layout::Layout(const Format& format, std::string role)
    : format_(format),
      role_(std::move(role)),
      dtype_(dtype_of(format)),
      dtype_text_(nb::str(dtype_name(dtype_).c_str())),

      probe_row_samples_(row_samples(format, probe, 0)),
      probe_rows_(frame_samples(format, probe) / probe_row_samples_) {
    if (format.kind() == FormatKind::tensor) {
        if (format.is_planar()) axes_ = Axes::channels_first;
    } else if (format.plane_count() > 1 || format.channels() == 1) {
        axes_ = Axes::rows;
    }
    for (int plane = 1; plane < format.plane_count(); ++plane) {
        if (row_samples(format, probe, plane) != probe_row_samples_) equal_rows_ = false;
    }
}

std::optional<Shape> Layout::shape(Size size) const {
    if (axes_ == Axes::channels_first)
        return Shape{3, {format_.channels(), size.height, size.width}};
    const std::int64_t samples = row_samples(format_, size, 0);
    if (axes_ == Axes::channels_last) {
        const std::int64_t channels = probe_row_samples_ / probe_side;
        return Shape{3, {size.height, samples / channels, channels}};
    }
    for (int plane = 1; plane < format_.plane_count(); ++plane) {
        const bool rounded_up = row_samples(format_, size, plane) * probe_side !=
                                row_samples(format_, probe, plane) * size.width;
        if (rounded_up) return std::nullopt;
    }
    return Shape{2, {frame_samples(format_, size) / samples, samples}};
}

Shape Layout::plane_shape(Size size, int plane) const {
    return {2, {format_.plane_shape(size, plane).rows, row_samples(format_, size, plane)}};
}

bool Layout::is_batch(const Shape& shape, bool expected) const {
    // An (H, W, 3) picture given to a grey pipeline is a slip, not H frames 3 pixels wide.
    return shape.axes == 4 ||
           (axes_ == Axes::rows && shape.axes == 3 && (expected || shape[2] > max_channels));
}

View Layout::view(Strided frame, std::optional<Size> size) const {
    check_dtype(frame);
    if (axes_ == Axes::rows && frame.shape.axes == 3 && frame.shape[2] == 1) {
        frame.shape = {2, {frame.shape[0], frame.shape[1]}};
    }
    View result;
    result.size = size ? *size : size_of(frame.shape);
    result.read_only = frame.read_only;
    const std::optional<Shape> expected = shape(result.size);
    if (!expected) {
        refuse("at width " + std::to_string(result.size.width) +
               " the planes fit no single array: pass a tuple of planes or a framepass.View");
    }
    if (frame.shape != *expected) {
        refuse("expected shape " + (size ? expected->to_string() : pattern()) + ", not " +
               frame.shape.to_string());
    }

    if (axes_ == Axes::channels_first) {
        if (size && frame.shape[0] > 1 && frame.strides[0] == 0) refuse("its planes overlap");
        for (int plane = 0; plane < frame.shape[0]; ++plane) {
            result.planes[plane] = plane_of(frame.at(plane));
        }
        return result;
    }
    result.planes[0] = plane_of(frame);
    if (equal_rows_) {
        std::int64_t row = 0;
        for (int plane = 1; plane < format_.plane_count(); ++plane) {
            row += format_.plane_shape(result.size, plane - 1).rows;
            result.planes[plane] = {frame.at(row).data, result.planes[0].stride};
        }
    } else if (!frame.dense_bytes(0)) {
        refuse(
            "one array must be contiguous, as its rows hold several chroma rows each: pass a "
            "tuple of planes, or a framepass.View with the stride");
    }
    return result;
}

View Layout::view(std::span<const Array> planes, std::optional<Size> size) const {
    if (std::cmp_not_equal(planes.size(), format_.plane_count())) {
        refuse("a tuple is one frame's planes, so expected " +
               std::to_string(format_.plane_count()) + " in it, not " +
               std::to_string(planes.size()) + "; a batch is a list");
    }
    View result;
    for (int plane = 0; plane < format_.plane_count(); ++plane) {
        const Strided& array = planes[plane].elements();
        check_dtype(array);
        // A last axis of interleaved samples, such as nv12's U and V, is part of the row.
        const Shape& given = array.shape;
        const Shape rows = given.axes == 3 ? Shape{2, {given[0], given[1] * given[2]}} : given;
        if (!size) size = checked_size(rows[1], rows[0]);
        if (const Shape expected = plane_shape(*size, plane); rows != expected) {
            refuse("expected shape " + expected.to_string() + " for plane " +
                   std::to_string(plane) + ", not " + given.to_string());
        }
        result.size = *size;
        result.planes[plane] = plane_of(array);
        result.read_only = result.read_only || array.read_only;
    }
    return result;
}

void Layout::refuse(const std::string& problem) const {
    throw std::invalid_argument(role_ + " (" + std::string(format_.name()) + "): " + problem);
}

Size Layout::size_of(const Shape& shape) const {
    const bool fits = axes_ == Axes::rows
                          ? shape.axes == 2
                          : shape.axes == 3 && shape[2] * probe_side == probe_row_samples_;
    if (!fits) refuse("expected shape " + pattern() + ", not " + shape.to_string());
    if (axes_ == Axes::channels_last) return checked_size(shape[1] * shape[2], shape[0]);
    return checked_size(shape[1], shape[0] / probe_rows_ * probe_side +
                                      shape[0] % probe_rows_ * probe_side / probe_rows_);
}

Size Layout::checked_size(std::int64_t samples, std::int64_t rows) const {
    // Broadcast arrays can be of any length, so the product below could overflow.
    const std::int64_t width =
        std::min<std::int64_t>(samples, INT32_MAX) * probe_side / probe_row_samples_;
    if (std::min(width, rows) < 1 || std::max(width, rows) > max_side) {
        refuse("each side must lie between 1 and " + std::to_string(max_side) + " pixels, not " +
               std::to_string(width) + "x" + std::to_string(rows));
    }
    return {static_cast<int>(width), static_cast<int>(rows)};
}

Plane Layout::plane_of(const Strided& rows) const {
    if (!rows.dense_bytes(1)) {
        refuse(
            "expected the samples of a row side by side and in order, but the array is "
            "transposed, reversed or stepped along a row: pass a contiguous copy");
    }
    if (rows.shape[0] == 1) return {rows.data, 0};
    if (rows.strides[0] == 0) refuse("its rows are broadcast from one: pass a contiguous copy");
    return {rows.data, rows.strides[0]};
}

std::string Layout::pattern() const {
    if (axes_ == Axes::channels_last) {
        const std::string channels = std::to_string(probe_row_samples_ / probe_side);
        const bool pairs = row_samples(format_, {1, 1}, 0) * probe_side != probe_row_samples_;
        return "(H, W, " + channels + ")" + (pairs ? " with W even" : "");
    }
    return scaled("(H", probe_rows_, probe_side) + ", " +
           scaled("W", probe_row_samples_, probe_side) + ")";
}

void Layout::check_dtype(const Strided& array) const {
    if (array.dtype == dtype_) return;
    const std::string message = role_ + " (" + std::string(format_.name()) + "): expected dtype " +
                                dtype_name(dtype_) + ", not " + dtype_name(array.dtype);
    throw nb::type_error(message.c_str());
}

}  // namespace framepass::python
