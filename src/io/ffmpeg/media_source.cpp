// Decoded pictures as frames of our formats: the decoder's own planes wherever one of them fits.
#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "framepass/limits.hpp"
#include "io/ffmpeg/decoder.hpp"
#include "io/ffmpeg/pixel_formats.hpp"
#include "io/frames/backends.hpp"

namespace framepass::io {
namespace {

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
    MediaSource(const std::filesystem::path& path, SourceOptions options)
        : decoder_(path),
          options_(std::move(options)),
          pending_(decoder_.next()),
          info_{Format("rgb8")} {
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
        if (layout != decoded_) {
            converted_ = allocate_frame(layout, first.width, first.height, decoder_.name());
            if (layout != AV_PIX_FMT_P010LE) start_scaler(layout);
        }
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
        } else if (decoded_ == AV_PIX_FMT_YUV420P10LE) {
            repack_as_p010(*frame, *converted_);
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

    /// A still picture's chroma is centred, and is interpolated as libjpeg does it.
    [[nodiscard]] FormatOptions chroma_of(const AVFrame& frame, AVPixelFormat layout) const {
        if (av_pix_fmt_desc_get(layout)->log2_chroma_w == 0) return {};
        if (decoder_.is_image())
            return {.chroma = ChromaFilter::linear, .siting = ChromaSiting::center};
        switch (frame.chroma_location) {
            case AVCHROMA_LOC_CENTER:
            case AVCHROMA_LOC_TOP:
            case AVCHROMA_LOC_BOTTOM: return {.siting = ChromaSiting::center};
            default: return {};
        }
    }

    void start_scaler(AVPixelFormat layout) {
        const auto [width, height] = info_.size;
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
        if (format.kind() == FormatKind::yuv) {
            format = format.with(tags_).with(chroma_of(frame, layout));
        } else if (tags_.matrix && format.sample_bytes() > 1) {
            // swscale widens YUV by shifting, so its white falls short of 65535.
            const int depth =
                tags_.range == YuvRange::full ? av_pix_fmt_desc_get(decoded_)->comp[0].depth : 8;
            format = format.with({.white = 65536 - (65536 >> depth)});
        }
        if (format.kind() == FormatKind::gray && format.sample_type() != SampleType::f32 &&
            frame.color_range == AVCOL_RANGE_MPEG) {
            const double scale = 1 << (format.bits() - 8);
            format = format.with({.black = {16 * scale}, .white = 235 * scale});
        }
        if (!options_.format) return format;

        const Format& named = *options_.format;
        // The decoder knows a YUV picture's layout better than the caller: only the tags count.
        if (named.kind() == FormatKind::yuv && tags_.matrix) {
            return format.kind() == FormatKind::yuv ? format.with(named.options()) : format;
        }
        if (named.name() == format.name()) return format.with(named.options());
        if (format.kind() != FormatKind::yuv && named.channels() == format.channels() &&
            named.kind() != FormatKind::yuv && !named.is_packed() &&
            named.sample_type() == format.sample_type()) {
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
