#include "io/ffmpeg/orientation.hpp"

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace framepass::io {
namespace {

/// `data` is null or a display matrix, as libavutil/display.h defines it.
bool matrix_turns(const std::uint8_t* data) {
    if (data == nullptr) return false;
    std::array<std::int32_t, 9> matrix{};
    std::memcpy(matrix.data(), data, sizeof matrix);
    return matrix[0] < 0 || matrix[4] < 0 || matrix[1] != 0 || matrix[3] != 0;
}

/// 0 past the end.
std::size_t unsigned_at(std::string_view bytes, std::size_t offset, std::size_t size,
                        bool big_endian) {
    std::size_t value = 0;
    for (std::size_t i = 0; i < size && offset + size <= bytes.size(); ++i) {
        const std::size_t index = offset + (big_endian ? i : size - 1 - i);
        value = value << 8U | static_cast<unsigned char>(bytes[index]);
    }
    return value;
}

/// Looks in the first directory for the tag Orientation, of which 1 is upright.
bool tiff_turns(std::string_view tiff) {
    constexpr std::size_t orientation_tag = 274;
    constexpr std::size_t entry_bytes = 12;  // tag, type, count, value
    const bool big_endian = tiff.starts_with("MM");
    const std::size_t directory = unsigned_at(tiff, 4, 4, big_endian);
    for (std::size_t i = 0; i < unsigned_at(tiff, directory, 2, big_endian); ++i) {
        const std::size_t entry = directory + 2 + i * entry_bytes;
        if (unsigned_at(tiff, entry, 2, big_endian) == orientation_tag) {
            return unsigned_at(tiff, entry + 8, 2, big_endian) > 1;
        }
    }
    return false;
}

/// A chunk is its length, its type, its data and a checksum. An eXIf chunk holds a TIFF.
bool png_turns(std::string_view png) {
    for (std::size_t chunk = 8; chunk + 8 <= png.size();) {
        const std::size_t length = unsigned_at(png, chunk, 4, true);
        if (png.substr(chunk + 4, 4) == "eXIf") return tiff_turns(png.substr(chunk + 8, length));
        chunk += length + 12;
    }
    return false;
}

}  // namespace

bool is_turned(const AVStream& stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)  // FFmpeg 6.1
    const AVPacketSideData* side =
        av_packet_side_data_get(stream.codecpar->coded_side_data,
                                stream.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    return side != nullptr && matrix_turns(side->data);
#else
    return matrix_turns(av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr));
#endif
}

bool is_turned(const AVFrame& frame) {
    const AVFrameSideData* side = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
    return side != nullptr && matrix_turns(side->data);
}

bool is_turned(const AVPacket& image, AVCodecID codec) {
    const std::string_view bytes(reinterpret_cast<const char*>(image.data), image.size);
    return (codec == AV_CODEC_ID_TIFF && tiff_turns(bytes)) ||
           (codec == AV_CODEC_ID_PNG && png_turns(bytes));
}

}  // namespace framepass::io
