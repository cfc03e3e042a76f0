#include "io/ffmpeg/decoder.hpp"

#include <algorithm>
#include <string_view>

#include "io/ffmpeg/orientation.hpp"
#include "io/frames/container.hpp"
#include "io/input_file.hpp"

namespace framepass::io {
namespace {

// A path is only ever a path: not a URL, a numbered pattern, or a playlist that names other files.
constexpr const char* demuxer_options =
    "protocol_whitelist=file:pattern_type=none:"
    "format_whitelist=image2,png_pipe,apng,jpeg_pipe,tiff_pipe,bmp_pipe,pgm_pipe,ppm_pipe,"
    "mov,matroska,yuv4mpegpipe";

}  // namespace

Decoder::Decoder(const std::filesystem::path& path)
    : name_(path.string()), is_image_(container_of(path).kind == ContainerKind::image) {
    silence_ffmpeg();
    open_file();
    open_codec();
    turned_ = is_turned(*stream_);
}

void Decoder::open_file() {
    AvOptions options(demuxer_options);
    AVFormatContext* opened = nullptr;
    check(avformat_open_input(&opened, ("file:" + name_).c_str(), nullptr, options.address()),
          name_, is_image_ ? "open it as an image" : "open it as a video");
    file_.reset(opened);
    // For an image, the search would only decode it twice.
    if (!is_image_) check(avformat_find_stream_info(opened, nullptr), name_, "read it");
    const int index = av_find_best_stream(opened, AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    stream_ = opened->streams[check(index, name_, "find pictures in it")];
}

void Decoder::open_codec() {
    const AVCodecID id = stream_->codecpar->codec_id;
    const AVCodec* codec = avcodec_find_decoder(id);
    if (codec == nullptr) {
        fail(name_, std::string("this FFmpeg has no decoder for ") + avcodec_get_name(id));
    }
    codec_ = own(avcodec_alloc_context3(codec));
    check(avcodec_parameters_to_context(codec_.get(), stream_->codecpar), name_, "decode it");
    codec_->pkt_timebase = stream_->time_base;
    // Decoders otherwise paint over damage. TIFF's would also refuse every tag that it does not
    // know.
    if (id != AV_CODEC_ID_TIFF) codec_->err_recognition = AV_EF_CRCCHECK | AV_EF_EXPLODE;
    codec_->thread_count = 0;                              // one per core
    if (is_image_) codec_->thread_type = FF_THREAD_SLICE;  // there is no second frame to start on
    check(avcodec_open2(codec_.get(), codec, nullptr), name_, "decode it");
}

std::optional<double> Decoder::frames_per_second() const {
    const AVRational rate = av_guess_frame_rate(file_.get(), stream_, nullptr);
    if (is_image_ || rate.num <= 0 || rate.den <= 0) return std::nullopt;
    return av_q2d(rate);
}

const AVFrame* Decoder::next() {
    int status = 0;
    while ((status = avcodec_receive_frame(codec_.get(), frame_.get())) == AVERROR(EAGAIN)) {
        send_packet();
    }
    if (status == AVERROR_EOF) return nullptr;
    check(status, name_, "decode it");
    if (frame_->decode_error_flags != 0 || (frame_->flags & AV_FRAME_FLAG_CORRUPT) != 0) {
        fail(name_, "it is damaged: a frame could not be decoded whole");
    }
    turned_ = turned_ || is_turned(*frame_);
    return frame_.get();
}

void Decoder::send_packet() {
    av_packet_unref(packet_.get());
    // What follows an image's first picture is a preview or a gain map.
    const int status =
        is_image_ && packets_ > 0 ? AVERROR_EOF : av_read_frame(file_.get(), packet_.get());
    if (status == AVERROR_EOF) {
        check_complete();
        check(avcodec_send_packet(codec_.get(), nullptr), name_, "decode it");
        return;
    }
    check(status, name_, "read it");
    if (packet_->pts != AV_NOPTS_VALUE) {
        const double end =
            static_cast<double>(packet_->pts) + static_cast<double>(packet_->duration);
        const AVRational unit = file_->streams[packet_->stream_index]->time_base;
        end_seconds_ = std::max(end_seconds_, end * av_q2d(unit));
    }
    if (packet_->stream_index != stream_->index) return;
    if ((packet_->flags & AV_PKT_FLAG_CORRUPT) != 0) fail(name_, "it is damaged or cut short");
    ++packets_;
    end_byte_ = packet_->pos + packet_->size;
    turned_ = turned_ || (is_image_ && is_turned(*packet_, codec_->codec_id));
    if (packet_->size > 0)
        check(avcodec_send_packet(codec_.get(), packet_.get()), name_, "decode it");
}

// These demuxers report a file that was cut short as one that has ended.
void Decoder::check_complete() const {
    const std::string_view demuxer = file_->iformat->name;
    bool complete = true;
    if (demuxer == "yuv4mpegpipe") {
        complete = packets_ == 0 || avio_size(file_->pb) <= end_byte_;
    } else if (demuxer.starts_with("mov")) {
        complete = packets_ >= avformat_index_get_entries_count(stream_);
    } else if (demuxer.starts_with("matroska") &&
               file_->duration_estimation_method == AVFMT_DURATION_FROM_STREAM) {
        const double slack_seconds = 0.1 + 1 / frames_per_second().value_or(1);
        complete =
            end_seconds_ + slack_seconds >= static_cast<double>(file_->duration) / AV_TIME_BASE;
    }
    if (!complete) fail(name_, "it is cut short; pass --frames to use the frames before the cut");
}

}  // namespace framepass::io
