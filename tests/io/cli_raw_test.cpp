// Raw formats and tensors on the command line, on files that need no FFmpeg.
#include <algorithm>

#include "support.hpp"

namespace framepass::test {
namespace {

class CliRaw : public InFolder {
protected:
    /// Four 16-bit words of these two bytes.
    static void write_words(const char* path, const std::string& word) {
        write(path, replace_all("....", ".", word));
    }

    static std::string run(const std::string& format, const std::string& rest) {
        return "framepass run --size 2x2 --from '" + format + "' " + rest;
    }
};

TEST_F(CliRaw, BitsAboveTheDepthAreCaughtUnlessAShiftIsGiven) {
    const std::string white(12, '\xFF');
    write_words("high.raw", "\xF0\xFF");
    fails(2, run("rggb12", "high.raw -o x"),
          AllOf(HasSubstr("high.raw"), HasSubstr("rggb12(shift=4)")));
    fails(2, "cat high.raw | " + run("mono10", "- -o x"), HasSubstr("mono10(shift=6)"));
    EXPECT_EQ(ok(run("rggb12(shift=4)", "high.raw -o -")), white);
    EXPECT_EQ(ok(run("rggb12(shift=0)", "high.raw -o -")), std::string(12, '\xFE'));

    write_words("big.raw", "\x0F\xFF");
    fails(2, run("rggb12", "big.raw -o x"), HasSubstr("endian=big"));
    EXPECT_EQ(ok(run("rggb12(endian=big)", "big.raw -o -")), white);
}

TEST_F(CliRaw, PaddingAndLaterFramesAreNotChecked) {
    write("a.raw", "\xFF\x0F\xFF\x0F~~\xFF\x0F\xFF\x0F~~" + std::string(12, '\xFF'));
    EXPECT_EQ(ok(run("mono12", "a.raw --stride 6 -o -")), std::string(8, '\xFF'));
}

TEST_F(CliRaw, PackedFramesSurviveANpyFile) {
    const std::string packed = random_bytes(20);
    write("a.raw", packed);
    ok("framepass run a.raw --from pRAA --size 8x2 --to rggb10_mipi -o a.npy");
    EXPECT_THAT(read("a.npy"), HasSubstr("(1, 2, 10, 1)"));
    EXPECT_EQ(ok("framepass run a.npy --from SRGGB10P --to pRAA -o -"), packed);
    fails(2, "framepass run a.raw --from pRAA --size 6x2 --to pRAA -o b.npy", HasSubstr("groups"));
}

TEST_F(CliRaw, NpyHoldsInt8ButNotBfloat16) {
    write("a.raw", std::string("\0\1\x80\xFF", 4));
    ok(run("gray8", "a.raw --to 'chw_i8(scale=0.00392157, zero_point=-128)' -o a.npy"));
    EXPECT_THAT(read("a.npy"), AllOf(HasSubstr("'|i1'"), HasSubstr("(1, 1, 2, 2)")));
    EXPECT_EQ(read("a.npy").substr(128), std::string("\x80\x81\0\x7F", 4));
    fails(2, run("gray8", "a.raw --to hwc_bf16 -o b.npy"), HasSubstr("NumPy has no bfloat16"));
    EXPECT_EQ(ok(run("gray8", "a.raw --to hwc_bf16 -o -")).substr(6), "\x80\x3F");
}

TEST_F(CliRaw, FormatsAreListedBrieflyAndExplainedByAnyName) {
    const std::string all = ok("framepass formats");
    EXPECT_LT(std::ranges::count(all, '\n'), 60);
    EXPECT_THAT(all, HasSubstr("BayerRG8"));
    EXPECT_THAT(ok("framepass formats pRCC"),
                AllOf(HasSubstr("rggb12_mipi(black"), HasSubstr("V4L2_PIX_FMT_SRGGB12P")));
    EXPECT_THAT(ok("framepass formats i420"), HasSubstr("full):\n  yuvj420p"));
    fails(2, "framepass formats rggb12_mpi", HasSubstr("rggb12_mipi"));
}

}  // namespace
}  // namespace framepass::test
