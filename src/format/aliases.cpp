// The names that V4L2, GenICam, ROS, GStreamer and FFmpeg give to our formats. Left out are those
// that spell one of our own names, and those that two of them use for different layouts: Y444 and
// RGBP are planar in GStreamer, and 16-bit packed in V4L2.
#include "format/aliases.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>

#include "format/table.hpp"
#include "text/message.hpp"

namespace framepass {
namespace {

class AliasList {
public:
    void add(std::string_view format, std::initializer_list<std::string_view> names) {
        for (const std::string_view name : names) {
            const std::string lower = lower_case(name);
            const auto is_ours = [&](const FormatRow& row) { return row.name == lower; };
            if (std::ranges::any_of(format_table(), is_ours)) continue;
            if (std::ranges::find(aliases_, name, &Alias::name) != aliases_.end()) continue;
            aliases_.push_back({std::string(name), std::string(format)});
        }
    }

    void add_v4l2(std::string_view format, std::string_view macro, std::string_view fourcc = {}) {
        add(format, {macro, concat("V4L2_PIX_FMT_", macro)});
        if (!fourcc.empty()) add(format, {fourcc});
    }

    std::vector<Alias> take() { return std::move(aliases_); }

private:
    std::vector<Alias> aliases_;
};

void add_rgb_and_gray(AliasList& list) {
    list.add_v4l2("rgb8", "RGB24", "RGB3");
    list.add_v4l2("bgr8", "BGR24", "BGR3");
    list.add_v4l2("rgba8", "RGBA32", "AB24");
    list.add_v4l2("bgra8", "ABGR32", "AR24");  // its BGRA32 has the bytes A B G R
    list.add_v4l2("rgb16", "RGB48", "RGB6");
    list.add_v4l2("gray8", "GREY");
    list.add_v4l2("gray16", "Y16");
    list.add("rgb8", {"RGB8Packed", "RGB", "rgb24"});
    list.add("bgr8", {"BGR8Packed", "BGR", "bgr24"});
    list.add("rgba8", {"RGBA8Packed", "RGBA", "rgba"});
    list.add("bgra8", {"BGRA8Packed", "BGRA", "bgra"});
    list.add("rgb16", {"RGB16Packed", "rgb48le", "rgb48"});
    list.add("rgb32f", {"rgbf32le", "rgbf32"});
    list.add("rgba32f", {"rgbaf32le", "rgbaf32"});
    list.add("gray8", {"8UC1", "gray"});
    list.add("gray16", {"16UC1", "GRAY16_LE", "gray16le"});
    list.add("gray32f", {"32FC1", "grayf32le", "grayf32"});
    list.add("chw_u8(channels=3)", {"RGB8_Planar", "RGB8Planar"});
}

void add_yuv(AliasList& list) {
    for (const char* name : {"UYVY", "YUYV", "YVYU", "NV12", "NV21", "NV16", "P010"}) {
        list.add_v4l2(lower_case(name), name);
    }
    list.add_v4l2("i420", "YUV420", "YU12");
    list.add_v4l2("yv12", "YVU420");
    list.add_v4l2("i422", "YUV422P", "422P");
    // These keep each plane in a buffer of its own, which any View may do.
    list.add_v4l2("nv12", "NV12M", "NM12");
    list.add_v4l2("nv21", "NV21M", "NM21");
    list.add_v4l2("nv16", "NV16M", "NM16");
    list.add_v4l2("i420", "YUV420M", "YM12");
    list.add_v4l2("yv12", "YVU420M", "YM21");
    list.add_v4l2("i422", "YUV422M", "YM16");
    list.add_v4l2("i444", "YUV444M", "YM24");

    list.add("uyvy", {"YUV422_8_UYVY", "YUV422Packed", "yuv422", "uyvy422"});
    list.add("yuyv", {"YUV422_8", "YUV422_YUYV_Packed", "yuv422_yuy2", "YUY2", "yuyv422"});
    list.add("yvyu", {"yvyu422"});
    list.add("i422", {"Y42B"});
    list.add("p010", {"P010_10LE", "p010le"});
    for (const char* sampling : {"420", "422", "444"}) {
        list.add(concat("i", sampling), {concat("yuv", sampling, "p")});
        list.add(concat("i", sampling, "(range=full)"), {concat("yuvj", sampling, "p")});
    }

    // GenICam's YCbCr names fix the matrix and range. Without a number they are JPEG's.
    for (const char* standard : {"601", "709", "2020"}) {
        const std::string name = concat("YCbCr", standard, "_422_8");
        list.add(concat("yuyv(matrix=bt", standard, ")"), {name});
        list.add(concat("uyvy(matrix=bt", standard, ")"), {concat(name, "_CbYCrY")});
    }
    list.add("yuyv(matrix=bt601, range=full)", {"YCbCr422_8"});
    list.add("uyvy(matrix=bt601, range=full)", {"YCbCr422_8_CbYCrY"});
    list.add("nv12(matrix=bt601, range=full)", {"YCbCr420_8_YY_CbCr_Semiplanar"});
    list.add("nv21(matrix=bt601, range=full)", {"YCbCr420_8_YY_CrCb_Semiplanar"});
    list.add("nv16(matrix=bt601, range=full)", {"YCbCr422_8_YY_CbCr_Semiplanar"});
}

// `genicam` is the name up to the depth, such as "BayerRG".
void add_genicam_packed(AliasList& list, std::string_view pattern, std::string_view genicam) {
    for (const int bits : {10, 12}) {
        list.add(concat(pattern, bits, "_pfnc"), {concat(genicam, bits, "p")});
        list.add(concat(pattern, bits, "_gige"), {concat(genicam, bits, "Packed")});
    }
}

void add_mono(AliasList& list) {
    for (const int bits : {10, 12, 14}) {
        const std::string format = concat("mono", bits);
        list.add_v4l2(format, concat("Y", bits));
        list.add_v4l2(concat(format, "_mipi"), concat("Y", bits, "P"));
        list.add(format, {concat("gray", bits, "le"), concat("gray", bits)});
        list.add(concat(format, "(endian=big)"), {concat("gray", bits, "be")});
    }
    list.add("mono10", {"GRAY10_LE16"});
    list.add_v4l2("mono12(shift=4)", "Y012");
    list.add_v4l2("mono16(endian=big)", "Y16_BE");
    list.add("mono16(endian=big)", {"GRAY16_BE", "gray16be"});
    add_genicam_packed(list, "mono", "Mono");
}

struct BayerNames {
    std::string_view upper;                   // the cell in reading order
    std::array<std::string_view, 5> fourccs;  // V4L2's, at 8, 10, 12, 14 and 16 bits
    std::string_view packed_fourcc;           // the first two letters of its MIPI ones
};

void add_bayer(AliasList& list, const BayerNames& names) {
    const std::string pattern = lower_case(names.upper);
    const std::string genicam = concat("Bayer", names.upper.substr(0, 2));
    int bits = 8;
    for (const std::string_view fourcc : names.fourccs) {
        const std::string format = concat(pattern, bits);
        list.add(format, {concat(genicam, bits)});
        list.add_v4l2(format, concat("S", names.upper, bits), fourcc);
        if (bits > 8) {  // GStreamer
            list.add(format, {concat(format, "le")});
            list.add(concat(format, "(endian=big)"), {concat(format, "be")});
        }
        bits += 2;
    }
    for (const auto& [depth, letters] : {std::pair{10, "AA"}, {12, "CC"}, {14, "EE"}}) {
        list.add_v4l2(concat(pattern, depth, "_mipi"), concat("S", names.upper, depth, "P"),
                      concat(names.packed_fourcc, letters));
    }
    add_genicam_packed(list, pattern, genicam);

    const std::string bayer = concat("bayer_", pattern);  // ROS and FFmpeg
    list.add(concat(pattern, 8), {pattern, concat(bayer, 8)});
    list.add(concat(pattern, 16), {concat(bayer, 16), concat(bayer, "16le")});
    list.add(concat(pattern, "16(endian=big)"), {concat(bayer, "16be")});
}

std::vector<Alias> all_aliases() {
    AliasList list;
    add_rgb_and_gray(list);
    add_yuv(list);
    add_mono(list);
    add_bayer(list, {"RGGB", {"RGGB", "RG10", "RG12", "RG14", "RG16"}, "pR"});
    add_bayer(list, {"GRBG", {"GRBG", "BA10", "BA12", "GR14", "GR16"}, "pg"});
    add_bayer(list, {"GBRG", {"GBRG", "GB10", "GB12", "GB14", "GB16"}, "pG"});
    add_bayer(list, {"BGGR", {"BA81", "BG10", "BG12", "BG14", "BYR2"}, "pB"});
    return list.take();
}

}  // namespace

const std::vector<Alias>& format_aliases() {
    static const std::vector<Alias> aliases = all_aliases();
    return aliases;
}

const Alias* find_alias(std::string_view name) {
    const std::vector<Alias>& aliases = format_aliases();
    const auto exact = std::ranges::find(aliases, name, &Alias::name);
    if (exact != aliases.end()) return &*exact;

    const std::string lower = lower_case(name);
    const Alias* found = nullptr;
    for (const Alias& alias : aliases) {
        if (alias.name.size() != lower.size() || lower_case(alias.name) != lower) continue;
        if (found && found->format != alias.format) return nullptr;  // such as pgAA and pGAA
        found = &alias;
    }
    return found;
}

}  // namespace framepass
