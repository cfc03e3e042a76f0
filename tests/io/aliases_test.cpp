// Other libraries' names for the formats.
#include <linux/videodev2.h>

#include <set>
#include <utility>

#include "support.hpp"

namespace framepass::test {
namespace {

TEST(Aliases, MeanWhatTheirLibrariesMean) {
    for (const auto& [theirs, ours] :
         std::vector<std::pair<const char*, const char*>>{// GenICam
                                                          {"BayerRG8", "rggb8"},
                                                          {"BayerGB12", "gbrg12"},
                                                          {"BayerGR10p", "grbg10_pfnc"},
                                                          {"BayerBG12Packed", "bggr12_gige"},
                                                          {"Mono12p", "mono12_pfnc"},
                                                          {"Mono10Packed", "mono10_gige"},
                                                          {"Mono14", "mono14"},
                                                          {"BGRa8", "bgra8"},
                                                          {"YUV422_8", "yuyv"},
                                                          {"YUV422Packed", "uyvy"},
                                                          {"YCbCr422_8", "yuyv(bt601, full)"},
                                                          {"YCbCr709_422_8_CbYCrY", "uyvy(bt709)"},
                                                          // V4L2
                                                          {"SRGGB10P", "rggb10_mipi"},
                                                          {"V4L2_PIX_FMT_SGRBG14P", "grbg14_mipi"},
                                                          {"Y12P", "mono12_mipi"},
                                                          {"ABGR32", "bgra8"},
                                                          {"YVU420", "yv12"},
                                                          {"Y16_BE", "mono16(endian=big)"},
                                                          {"Y012", "mono12(shift=4)"},
                                                          // ROS
                                                          {"bayer_gbrg16", "gbrg16"},
                                                          {"yuv422", "uyvy"},
                                                          {"yuv422_yuy2", "yuyv"},
                                                          {"32FC1", "gray32f"},
                                                          // GStreamer
                                                          {"grbg", "grbg8"},
                                                          {"bggr12be", "bggr12(endian=big)"},
                                                          {"YUY2", "yuyv"},
                                                          {"Y42B", "i422"},
                                                          {"P010_10LE", "p010"},
                                                          {"GRAY16_LE", "gray16"},
                                                          // FFmpeg
                                                          {"rgb48le", "rgb16"},
                                                          {"yuvj420p", "i420(range=full)"},
                                                          {"gray12le", "mono12"}}) {
        EXPECT_EQ(Format(theirs).to_string(), Format(ours).to_string()) << theirs;
    }
}

std::string fourcc_text(std::uint32_t code) {
    std::string text;
    for (; code != 0; code >>= 8U) text += static_cast<char>(code & 0xFFU);
    return text;
}

TEST(Aliases, FourccsAgreeWithTheKernelsHeader) {
#define MACRO(name) {"V4L2_PIX_FMT_" #name, V4L2_PIX_FMT_##name}
#define BAYER(depth) \
    MACRO(SRGGB##depth), MACRO(SGRBG##depth), MACRO(SGBRG##depth), MACRO(SBGGR##depth)
    const std::vector<std::pair<std::string, std::uint32_t>> macros{
        MACRO(RGB24),   MACRO(BGR24),   MACRO(RGBA32),  MACRO(ABGR32), MACRO(GREY),  MACRO(Y10),
        MACRO(Y12),     MACRO(Y14),     MACRO(Y16),     MACRO(Y10P),   MACRO(UYVY),  MACRO(YUYV),
        MACRO(YVYU),    MACRO(NV12),    MACRO(NV21),    MACRO(NV16),   MACRO(P010),  MACRO(YUV420),
        MACRO(YVU420),  MACRO(YUV422P), MACRO(NV12M),   MACRO(NV21M),  MACRO(NV16M), MACRO(YUV420M),
        MACRO(YVU420M), MACRO(YUV422M), MACRO(YUV444M), BAYER(8),      BAYER(10),    BAYER(12),
        BAYER(14),      BAYER(16),      BAYER(10P),     BAYER(12P),    BAYER(14P)};
    for (const auto& [name, code] : macros) {
        EXPECT_EQ(Format(fourcc_text(code)), Format(name)) << name;
        EXPECT_EQ(Format(replace_all(name, "V4L2_PIX_FMT_", "")), Format(name)) << name;
    }
}

TEST(Aliases, LetterCaseMattersOnlyWhereItTellsNamesApart) {
    EXPECT_EQ(Format("bayerrg12P"), Format("rggb12_pfnc"));
    EXPECT_EQ(Format("praa"), Format("rggb10_mipi"));
    EXPECT_EQ(Format("pgAA"), Format("grbg10_mipi"));
    EXPECT_EQ(Format("pGAA"), Format("gbrg10_mipi"));
    EXPECT_THAT(error_of([] { return Format("pgaa"); }), HasSubstr("unknown"));
}

TEST(Aliases, TakeParametersWhichOverrideTheirOwn) {
    EXPECT_EQ(Format("BayerRG12p(black=64)"), Format("rggb12_pfnc(black=64)"));
    EXPECT_EQ(Format("yuvj420p(bt709)"), Format("i420(bt709, full)"));
    EXPECT_EQ(Format("YCbCr422_8(bt709)"), Format("yuyv(bt709, full)"));
}

TEST(Aliases, OurNamesWinAndDisputedOnesAreUnknown) {
    EXPECT_EQ(Format("RGB16").frame_bytes({1, 1}), 6U);  // GStreamer's has two bytes
    for (const char* name : {"Y444", "RGBP", "BGRA32", "BGRx"}) {
        EXPECT_THAT(error_of([&] { return Format(name); }), HasSubstr("unknown")) << name;
    }
}

TEST(Aliases, EachIsListedOnceUnderTheFormatItNames) {
    std::set<std::string> seen;
    for (const FormatInfo& format : format_catalog()) {
        for (const std::string& alias : format.aliases) {
            EXPECT_EQ(Format(alias).name(), format.name) << alias;
            EXPECT_TRUE(seen.insert(alias).second) << alias;
        }
    }
    EXPECT_TRUE(seen.contains("BayerRG8"));
}

}  // namespace
}  // namespace framepass::test
