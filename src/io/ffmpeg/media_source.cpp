// Decoded pictures as frames of our formats: the decoder's own planes wherever one of them fits.
#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "framepass/limits.hpp"
#include "io/ffmpeg/decoder.hpp"
#include "io/frames/backends.hpp"

namespace framepass::io {
namespace {

/// FFmpeg's names and ours.
constexpr std::pair<std::string_view, std::string_view> same_layouts[] = {
    {"rgb24", "rgb8"},        {"bgr24", "bgr8"},        {"rgba", "rgba8"},
    {"bgra", "bgra8"},        {"rgb48le", "rgb16"},     {"rgbf32le", "rgb32f"},
    {"rgbaf32le", "rgba32f"}, {"gray", "gray8"},        {"gray16le", "gray16"},
    {"grayf32le", "gray32f"}, {"uyvy422", "uyvy"},      {"yuyv422", "yuyv"},
    {"yvyu422", "yvyu"},      {"nv12", "nv12"},         {"nv21", "nv21"},
    {"nv16", "nv16"},         {"yuv420p", "i420"},      {"yuv422p", "i422"},
    {"yuv444p", "i444"},      {"bayer_rggb8", "rggb8"}, {"bayer_grbg8", "grbg8"},
    {"bayer_gbrg8", "gbrg8"}, {"bayer_bggr8", "bggr8"}};

std::optional<Format> same_layout(AVPixelFormat pixel_format) {
    for (const auto& [theirs, ours] : same_layouts) {
        if (theirs == av_get_pix_fmt_name(pixel_format)) return Format(ours);
    }
    return std::nullopt;
}

/// "yuvj420p" and its like are plain YUV that implies the full range.
AVPixelFormat layout_of(const AVFrame& frame) {
    std::string name = av_get_pix_fmt_name(static_cast<AVPixelFormat>(frame.format));
    if (name.starts_with("yuvj")) name.erase(3, 1);
    return av_get_pix_fmt(name.c_str());
}

bool is_yuv(const AVPixFmtDescriptor& layout) {
    return layout.nb_components >= 3 && (layout.flags & AV_PIX_FMT_FLAG_RGB) == 0;
}

/// Native-endian ARGB. Entries that no pixel uses may hold anything.
const std::uint32_t* palette_of(const AVFrame& frame) {
    return reinterpret_cast<const std::uint32_t*>(frame.data[1]);
}

/// Grey matters because 8-bit BMP files, which cameras' tools write, always have a palette.
AVPixelFormat layout_for_palette(const AVFrame& frame) {
    AVPixelFormat layout = AV_PIX_FMT_GRAY8;
    for (std::ptrdiff_t y = 0; y < frame.height; ++y) {
        for (const int index : std::span(frame.data[0] + y * frame.linesize[0], frame.width)) {
            const std::uint32_t argb = palette_of(frame)[index];
            if (argb >> 24U != 0xFF) return AV_PIX_FMT_RGBA;
            if ((argb & 0xFFFFFFU) != (argb & 0xFFU) * 0x010101U) layout = AV_PIX_FMT_RGB24;
        }
    }
    return layout;
}

/// swscale would go through limited-range luma, and lose levels.
void look_up_grays(const AVFrame& from, const AVFrame& to) {
    for (std::ptrdiff_t y = 0; y < from.height; ++y) {
        std::ranges::transform(std::span(from.data[0] + y * from.linesize[0], from.width),
                               to.data[0] + y * to.linesize[0], [&](int index) {
                                   return static_cast<std::uint8_t>(palette_of(from)[index]);
                               });
    }
}

/// The pixel format, among those that we can take, that loses nothing of this one.
AVPixelFormat nearest_layout(const AVFrame& frame, bool is_image, std::string_view name) {
    const AVPixelFormat decoded = layout_of(frame);
    if (same_layout(decoded)) return decoded;
    const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(decoded);
    if ((layout.flags & (AV_PIX_FMT_FLAG_FLOAT | AV_PIX_FMT_FLAG_BAYER)) != 0 ||
        sws_isSupportedInput(decoded) == 0) {
        fail(name, std::string("pictures in FFmpeg's pixel format ") + layout.name +
                       " are not read; convert it to 8- or 16-bit RGB");
    }
    if (decoded == AV_PIX_FMT_PAL8 && is_image) return layout_for_palette(frame);
    const bool deep = layout.comp[0].depth > 8;
    if ((layout.flags & AV_PIX_FMT_FLAG_ALPHA) != 0) {
        return deep ? AV_PIX_FMT_RGBA64LE : AV_PIX_FMT_RGBA;
    }
    if (layout.nb_components == 1) return deep ? AV_PIX_FMT_GRAY16LE : AV_PIX_FMT_GRAY8;
    if (deep) return AV_PIX_FMT_RGB48LE;
    return is_yuv(layout) ? AV_PIX_FMT_YUV444P : AV_PIX_FMT_RGB24;
}

YuvMatrix matrix_of(const AVFrame& frame, std::string_view name) {
    switch (frame.colorspace) {
        case AVCOL_SPC_UNSPECIFIED:
        case AVCOL_SPC_BT470BG:
        case AVCOL_SPC_SMPTE170M: return YuvMatrix::bt601;
        case AVCOL_SPC_BT709: return YuvMatrix::bt709;
        case AVCOL_SPC_BT2020_NCL: return YuvMatrix::bt2020;
        default:
            fail(name,
                 "its YUV matrix is none of bt601, bt709 and bt2020; to read it as one of them, "
                 "pass --from 'i420(bt709)' or the like");
    }
}

int swscale_matrix(std::optional<YuvMatrix> matrix) {
    if (matrix == YuvMatrix::bt709) return SWS_CS_ITU709;
    return matrix == YuvMatrix::bt2020 ? SWS_CS_BT2020 : SWS_CS_ITU601;
}

class MediaSource final : public Source {
public:
    MediaSource(const std::filesystem::path& path, const SourceOptions& options)
        : decoder_(path), options_(options), pending_(decoder_.next()), info_{Format("rgb8")} {
        if (pending_ == nullptr) fail(decoder_.name(), "it has no frames");
        const AVFrame& first = *pending_;
        check_orientation();
        info_.size = {first.width, first.height};
        if (std::max(first.width, first.height) > max_side) {
            fail(decoder_.name(), to_string(info_.size) + " is over the limit of " +
                                      std::to_string(max_side) + " pixels a side");
        }
        if (decoder_.is_image()) info_.frames = 1;
        info_.frames_per_second = decoder_.frames_per_second();
        decoded_ = layout_of(first);
        tags_ = tags_of(first);

        const AVPixelFormat layout = nearest_layout(first, decoder_.is_image(), decoder_.name());
        if (layout != decoded_) start_scaler(layout);
        info_.format = choose_format(first, layout);
        if (tags_.matrix && first.colorspace == AVCOL_SPC_UNSPECIFIED && !named_tags().matrix) {
            info_.note = decoder_.name() + " is untagged, so read as bt601, " +
                         (tags_.range == YuvRange::full ? "full" : "limited") +
                         " range, as FFmpeg does (--from overrides)";
        }
    }

    [[nodiscard]] const SourceInfo& info() const override { return info_; }

    std::optional<View> next() override {
        const AVFrame* frame =
            pending_ != nullptr ? std::exchange(pending_, nullptr) : decoder_.next();
        if (frame == nullptr) return std::nullopt;
        check_orientation();
        if (Size{frame->width, frame->height} != info_.size || layout_of(*frame) != decoded_ ||
            tags_of(*frame) != tags_) {
            fail(decoder_.name(),
                 "its size or format changes midway; pass --frames to use the first part");
        }
        if (decoded_ == AV_PIX_FMT_PAL8 && converted_->format == AV_PIX_FMT_GRAY8) {
            look_up_grays(*frame, *converted_);
        } else if (scaler_) {
            check(sws_scale(scaler_.get(), frame->data, frame->linesize, 0, frame->height,
                            converted_->data, converted_->linesize),
                  decoder_.name(), "convert its pixels");
        }
        if (converted_) frame = converted_.get();
        if (frame->format == AV_PIX_FMT_RGBA64LE) return widen(*frame);
        Planes planes{};
        for (int i = 0; i < info_.format.plane_count(); ++i) {
            planes[i] = {frame->data[i], frame->linesize[i]};
        }
        View view(planes, info_.size);
        view.read_only = true;  // the decoder predicts later frames from it
        return view;
    }

private:
    void check_orientation() const {
        if (decoder_.turned() && !options_.ignore_orientation) {
            fail(decoder_.name(),
                 "its orientation tag rotates or mirrors it, which framepass does not do yet; save "
                 "it upright, or pass --ignore-orientation to read it as it is stored");
        }
    }

    [[nodiscard]] FormatOptions named_tags() const {
        return options_.format ? options_.format->options() : FormatOptions{};
    }

    /// The matrix and range of a YUV frame, the caller's before the file's. Empty for other frames.
    [[nodiscard]] FormatOptions tags_of(const AVFrame& frame) const {
        if (!is_yuv(*av_pix_fmt_desc_get(decoded_))) return {};
        const FormatOptions named = named_tags();
        const bool full = frame.color_range == AVCOL_RANGE_JPEG || frame.format != layout_of(frame);
        return {.matrix = named.matrix ? *named.matrix : matrix_of(frame, decoder_.name()),
                .range = named.range.value_or(full ? YuvRange::full : YuvRange::limited)};
    }

    void start_scaler(AVPixelFormat layout) {
        const auto [width, height] = info_.size;
        converted_ = allocate_frame(layout, width, height, decoder_.name());
        scaler_.reset(sws_getContext(
            width, height, decoded_, width, height, layout,
            SWS_POINT | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP | SWS_BITEXACT,
            nullptr, nullptr, nullptr));
        if (!scaler_) fail(decoder_.name(), "cannot convert its pixels");
        if (tags_.matrix && layout != AV_PIX_FMT_YUV444P) {
            constexpr int unity = 1 << 16;  // of contrast and saturation
            const int* matrix = sws_getCoefficients(swscale_matrix(tags_.matrix));
            check(sws_setColorspaceDetails(scaler_.get(), matrix,
                                           tags_.range == YuvRange::full ? 1 : 0, matrix, 1, 0,
                                           unity, unity),
                  decoder_.name(), "convert its pixels");
        }
    }

    [[nodiscard]] Format choose_format(const AVFrame& frame, AVPixelFormat layout) const {
        Format format = same_layout(layout).value_or(Format("rgba32f(white=65535)"));
        if (format.kind() == FormatKind::yuv) format = format.with(tags_);
        if (tags_.matrix && format.sample_bytes() > 1) {
            // swscale widens YUV by shifting, so its white falls short of 65535.
            const int depth =
                tags_.range == YuvRange::full ? av_pix_fmt_desc_get(decoded_)->comp[0].depth : 8;
            format = format.with({.white = 65536 - (65536 >> depth)});
        }
        if (format.kind() == FormatKind::gray && format.sample_type() != SampleType::f32 &&
            frame.color_range == AVCOL_RANGE_MPEG) {
            const double scale = format.sample_bytes() == 1 ? 1 : 256;
            format = format.with({.black = 16 * scale, .white = 235 * scale});
        }
        if (!options_.format) return format;

        const Format& named = *options_.format;
        // The decoder knows a YUV picture's layout better than the caller: only the tags count.
        if (named.kind() == FormatKind::yuv && tags_.matrix) return format;
        if (named.name() == format.name()) return format.with(named.options());
        if (format.kind() != FormatKind::yuv && named.channels() == format.channels() &&
            named.kind() != FormatKind::yuv && named.sample_type() == format.sample_type()) {
            return named;  // such as a mosaic saved as a grey picture
        }
        refuse(decoder_.name(), "it decodes to " + format.to_string() +
                                    ", which cannot be read as " + named.to_string() +
                                    "; leave --from out, or use --to to convert");
    }

    /// We have no 16-bit RGBA format, and floats hold its codes exactly.
    View widen(const AVFrame& frame) {
        const auto row_samples = std::ptrdiff_t{4} * frame.width;
        widened_.resize(row_samples * frame.height);
        for (std::ptrdiff_t y = 0; y < frame.height; ++y) {
            const auto* row =
                reinterpret_cast<const std::uint16_t*>(frame.data[0] + y * frame.linesize[0]);
            std::copy_n(row, row_samples, &widened_[y * row_samples]);
        }
        return {widened_.data(), info_.size};
    }

    Decoder decoder_;
    SourceOptions options_;
    const AVFrame* pending_;  // the first frame, decoded early because it tells the format
    SourceInfo info_;
    AVPixelFormat decoded_ = AV_PIX_FMT_NONE;
    FormatOptions tags_;
    AvOwner<SwsContext> scaler_;
    AvOwner<AVFrame> converted_;
    std::vector<float> widened_;
};

}  // namespace

std::unique_ptr<Source> open_media_source(const std::filesystem::path& path,
                                          const SourceOptions& options) {
    return std::make_unique<MediaSource>(path, options);
}

}  // namespace framepass::io
