// The command line, run as a user runs it, on files that need no FFmpeg.
#include "support.hpp"

namespace framepass::test {
namespace {

class Cli : public InFolder {
protected:
    Cli() {
        write("a.raw", a);
        write("b.raw", b);
    }

    static std::string run(const std::string& rest) {
        return "framepass run --from gray8 --size 8x6 " + rest;
    }

    static constexpr std::size_t frame = 48;
    std::string a = random_bytes(3 * frame, 1);
    std::string b = random_bytes(3 * frame, 2);
};

TEST_F(Cli, ConvertsPaddedUyvyAndSummarises) {
    write("cam.uyvy", "\x80\x10\x80\xEB....\x80\xEB\x80\x10....");
    const Outcome outcome = shell(
        "framepass run cam.uyvy --from 'uyvy(bt601)' --size 2x2 --stride 8 --to bgr8 -o c.bgr");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(read("c.bgr"), std::string("\0\0\0\xFF\xFF\xFF\xFF\xFF\xFF\0\0\0", 12));
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, testing::MatchesRegex("c.bgr: 1 frame, 2x2 uyvy[^\n]* bgr8[^\n]*\n"));
}

TEST_F(Cli, WorksInAPipe) {
    EXPECT_EQ(ok("cat a.raw | " + run("- -o - --device cpu --threads 2")), a);
    EXPECT_EQ(ok(run("a.raw -o - --frames 2")), a.substr(0, 2 * frame));
    EXPECT_EQ(ok(run("a.raw -o - --frames 9")), a);
}

TEST_F(Cli, BatchesGoFrameByFrame) {
    ok(run("a.raw b.raw -o both.npy"));
    const std::string npy = read("both.npy");
    EXPECT_THAT(npy,
                HasSubstr("{'descr': '|u1', 'fortran_order': False, 'shape': (6, 6, 8, 1), }"));
    EXPECT_EQ(npy.substr(128, 3 * frame),
              a.substr(0, frame) + b.substr(0, frame) + a.substr(frame, frame));
    EXPECT_EQ(ok("framepass run both.npy -o -"), npy.substr(128));
}

TEST_F(Cli, ARecipeDefaultsToAFloatTensor) {
    ok(run("a.raw b.raw --frames 1 --do 'recipe(homography)' -o pair.npy"));
    EXPECT_THAT(read("pair.npy"), AllOf(HasSubstr("'<f4'"), HasSubstr("(2, 1, 128, 128)")));
    EXPECT_EQ(read("pair.npy").size(), 128U + 2 * 128 * 128 * 4);
    ok(run("a.raw --do 'letterbox(4x2)' --to 'chw_f16(channels=3)' -o half.npy"));
    EXPECT_THAT(read("half.npy"), AllOf(HasSubstr("'<f2'"), HasSubstr("(3, 3, 2, 4)")));
}

TEST_F(Cli, EachInputTakesItsOwnCalibration) {
    write("flat.yaml", "K: [8, 0, 3.5, 0, 8, 2.5, 0, 0, 1]\nD: [0, 0, 0, 0, 0]");
    write("my lens.yaml", "K: [8, 0, 3.5, 0, 8, 2.5, 0, 0, 1]\nD: [-0.3, 0, 0, 0, 0]");
    const std::string bent = ok(run("b.raw --frames 1 -o - --do \"undistort('my lens.yaml')\""));
    EXPECT_NE(bent, b.substr(0, frame));
    EXPECT_EQ(
        ok(run("a.raw b.raw --frames 1 -o - --do \"undistort([flat.yaml, 'my lens.yaml'])\"")),
        a.substr(0, frame) + bent);
}

TEST_F(Cli, DrawsEachFramesOwnBoxes) {
    write("d.csv", "Frame;Left;Top;Right;Bottom;Speed\r\n1;0;0;8;6,25;9\r\n");
    const Outcome outcome = shell(
        run("a.raw --to gray8 -o - --do 'overlay(d.csv, opacity=1, colors=[[255,255,255]])'"));
    EXPECT_EQ(outcome.out, a.replace(frame, frame, frame, '\xFF'));
    EXPECT_THAT(outcome.err, HasSubstr("ignored the column \"Speed\""));
}

TEST_F(Cli, APartialFrameIsAnErrorWithTheFrameSizeAndRemainder) {
    write("odd.raw", a + "12345");
    const auto message = AllOf(HasSubstr("48 bytes"), HasSubstr("remainder of 5"));
    fails(1, run("odd.raw -o out.raw"), message);
    fails(1, "cat odd.raw | " + run("- -o out.raw"), message);
    fails(1, run("- -o out.raw"), HasSubstr("empty"));
}

TEST_F(Cli, UnequalLengthsAreAnError) {
    write("short.raw", b.substr(0, frame));
    fails(1, run("a.raw short.raw -o out.raw"), HasSubstr("short.raw ends after 1 frame"));
    fails(1, "cat short.raw | " + run("- a.raw -o out.raw"), HasSubstr("- ends after 1 frame"));
    EXPECT_EQ(ok(run("a.raw short.raw --frames 1 -o -")).size(), 2 * frame);
}

TEST_F(Cli, WrongUsageExitsWithTwo) {
    fails(2, "framepass", HasSubstr("run, plan"));
    fails(2, "framepass walk", HasSubstr("walk"));
    fails(2, run("a.raw"), HasSubstr("--output"));
    fails(2, run("a.raw -o x --bogus"), HasSubstr("--bogus"));
    fails(2, run("a.raw -o x --frames 0"), HasSubstr("--frames"));
    fails(2, run("a.raw -o x --threads many"), HasSubstr("--threads"));
    fails(2, run("a.raw -o x --device tpu"), HasSubstr("tpu"));
    fails(2, run("a.raw -o x --do 'gama(2)'"), HasSubstr("gamma"));
    fails(2, run("a.raw -o x --do 'gamma(0)'"), HasSubstr("gamma"));
    fails(2, run("a.raw -o x --do 'normalize(0.5, 0.5)' --to rgb8"), HasSubstr("normali"));
    fails(2, run("- - -o x"), HasSubstr("only one input"));
    fails(2, "framepass run a.raw -o x", HasSubstr("--size"));
    fails(2, "framepass run a.raw --size 8x6 -o x", HasSubstr("--from"));
    fails(2, "framepass run a.raw --from uyvy --size 4x6 -o x", HasSubstr("bt709"));
    fails(2, "framepass run a.raw --from 'yuyv(bt601)' --size 640x1 --stride 640 -o x",
          HasSubstr("1280"));
}

TEST_F(Cli, OtherFailuresExitWithOne) {
    fails(1, run("gone.raw -o x"), HasSubstr("gone.raw: cannot open it"));
    fails(1, run("a.raw -o nowhere/x"), HasSubstr("nowhere/x: cannot create it"));
    fails(1, run("a.raw -o x --do 'undistort(gone.yaml)'"), HasSubstr("gone.yaml"));
    fails(1, run("a.raw -o /dev/full"), HasSubstr("No space left"));
    fails(1, "CUDA_VISIBLE_DEVICES= " + run("a.raw -o x --device cuda"), HasSubstr("CUDA"));
}

TEST_F(Cli, OnlyForceReplacesAndOnlyOnSuccess) {
    write("out.raw", "old");
    fails(1, run("a.raw -o out.raw"), HasSubstr("--force"));
    fails(1, "echo x | cat a.raw - | " + run("- -o out.raw --force"), HasSubstr("remainder"));
    fails(1, "ulimit -f 1; " + run("a.raw --to rgba32f -o out.raw --force"),
          HasSubstr("too large"));
    EXPECT_EQ(read("out.raw"), "old");
    ok(run("a.raw -o out.raw --force"));
    ok(run("out.raw -o out.raw --force"));
    EXPECT_EQ(read("out.raw"), a);
}

TEST_F(Cli, AnInterruptedRunLeavesTheOldFileAndNothingElse) {
    write("out.raw", "old");
    // The pipe holds less than is written to it, so the run is under way when it is ended.
    const Outcome outcome = shell("mkfifo ../pipe; " + run("../pipe -o out.raw --force & ") +
                                  "exec 3>../pipe; head -c 480000 /dev/zero >&3; kill $!; wait $!");
    EXPECT_EQ(outcome.status, 143);
    EXPECT_EQ(read("out.raw"), "old");
    EXPECT_THAT(listing(), ElementsAre("a.raw", "b.raw", "out.raw"));
}

TEST_F(Cli, PlanPrintsAndWritesNothing) {
    const std::string command = "framepass plan a.raw --from rggb8 --size 8x6 --do enhance";
    const Pipeline pipeline(Format("rggb8"), {Enhance{}}, Format("rgb8"));
    EXPECT_THAT(ok(command), HasSubstr(pipeline.describe({8, 6})));
    EXPECT_EQ(ok(command + " -o out.npy"), ok(command));
    EXPECT_THAT(listing(), ElementsAre("a.raw", "b.raw"));
}

TEST_F(Cli, ListsWhatTheCatalogsHold) {
    const std::string formats = ok("framepass formats");
    for (const FormatInfo& format : format_catalog()) EXPECT_THAT(formats, HasSubstr(format.name));
    const std::string stages = ok("framepass stages");
    for (const StageInfo& stage : stage_catalog()) EXPECT_THAT(stages, HasSubstr(stage.summary));
    EXPECT_THAT(ok("framepass stages letterbox"), HasSubstr("fill=114"));
    fails(2, "framepass stages leterbox", HasSubstr("letterbox"));
    EXPECT_THAT(ok("framepass devices"), HasSubstr("cpu"));
    EXPECT_THAT(ok("framepass run --help"), HasSubstr("--stride"));
    EXPECT_THAT(ok("framepass --version"), HasSubstr(version()));
}

#ifdef FRAMEPASS_WITHOUT_FFMPEG
TEST_F(Cli, ImagesAndVideoSayThatFfmpegIsMissing) {
    fails(1, run("a.raw -o out.png"), HasSubstr("FFmpeg"));
    fails(1, "framepass run in.mp4 -o out.npy", HasSubstr("FFmpeg"));
}
#endif

}  // namespace
}  // namespace framepass::test
