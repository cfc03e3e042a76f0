// Figures that other implementations give on public pictures.
#include <yaml-cpp/yaml.h>

#include <array>
#include <cmath>

#include <framepass/io/calibration.hpp>
#include <framepass/io/chain.hpp>
#include <framepass/io/source.hpp>

#include "real_files.hpp"

namespace framepass::test {
namespace {

TEST_F(RealFiles, YuvComesCloseToItsRgbOriginal) {
    const auto tulips = [&](const std::string& name, const char* format) {
        const std::string path = "yuv/tulips_" + name + "_qcif.yuv";
        return rgb(path.c_str(), {.format = Format(format), .size = {176, 144}});
    };
    const std::string truth = tulips("rgb444_prog_packed", "rgb8");
    EXPECT_NEAR(shown("uyvy, dB", psnr(truth, tulips("uyvy422_prog_packed", "uyvy(bt601)"))), 35.7,
                0.1);
    EXPECT_NEAR(shown("nv12, dB", psnr(truth, tulips("nv12_prog", "nv12(bt601)"))), 34.0, 0.1);
    EXPECT_NEAR(shown("i420, dB", psnr(truth, tulips("yuv420_prog_planar", "i420(bt601)"))), 33.6,
                0.1);

    // The range comes from the file, and the matrix from the caller.
    const auto parrots = [&](const char* format) {
        return psnr(rgb("kodak/kodim23.png"),
                    rgb("yuv/kodim23_yuv420_8bpc.y4m", {.format = Format(format)}));
    };
    EXPECT_NEAR(shown("y4m, dB", parrots("i420(bt709)")), 41.7, 0.1);
    EXPECT_NEAR(shown("y4m, linear chroma, dB", parrots("i420(bt709, chroma=linear)")), 44.0, 0.1);

    const std::string balls =
        rgb("yuv/balls_1000x750.uyvy", {.format = Format("uyvy(bt601)"), .size = {1000, 750}});
    // That figure is with libjpeg, which rounds its interpolated chroma.
    EXPECT_NEAR(shown("balls, dB", psnr(rgb("yuv/balls_1000x750.jpg"), balls)), 41.9, 0.2);
}

TEST_F(RealFiles, EnhanceBrightensDarkPhotographs) {
    const auto mean_level = [](const Image& gray) {
        double sum = 0;
        for (const std::byte level : gray.bytes()) sum += std::to_integer<int>(level);
        return sum / static_cast<double>(gray.bytes().size());
    };
    for (const char* name : {"dicm_06.jpg", "dicm_12.jpg", "dicm_29.jpg"}) {
        const Image dark = io::read_image(data / "lowlight" / name, Format("rgb8"));
        EXPECT_GT(shown(name, mean_level(convert(dark, {Enhance{}}, "gray8"))),
                  2 * mean_level(convert(dark, {}, "gray8")));
    }
}

TEST_F(RealFiles, CalibrationsLoadOrSayWhyNot) {
    const auto load = [&](const char* name) { return io::read_calibration(data / "calib" / name); };
    EXPECT_EQ(load("ros/plumb_bob_usb_cam.yaml").projection.at(2), 322.797939);
    EXPECT_EQ(load("ros/rational_polynomial.yaml").distortion.at(7), -0.02163035439);
    EXPECT_EQ(load("ros/equidistant_alphasense.yaml").model, LensModel::fisheye);
    const Camera unnamed = load("opencv_fisheye/front.yaml");
    EXPECT_EQ(unnamed.size, (Size{960, 640}));
    EXPECT_FALSE(unnamed.model);
    EXPECT_TRUE(unnamed.projection.empty());  // its project_matrix is a homography
    for (const char* name : {"euroc/cam0/sensor.yaml", "kalibr/equidistant_camchain.yaml",
                             "opencv_stereo/intrinsics.yml", "opencv_stereo/extrinsics.yml",
                             "opencv_tutorial/out_camera_data.xml"}) {
        EXPECT_THAT(error_of([&] { load(name); }), HasSubstr("not read yet")) << name;
    }
}

struct Point {
    double x = 0;
    double y = 0;
};

/// Where a corner of the board appears, give or take a pixel. `pose` is a rotation vector and a
/// translation.
Point project(const Camera& camera, std::span<const double> pose, Point corner, bool distort) {
    const double angle = std::hypot(pose[0], pose[1], pose[2]);
    const std::array axis{pose[0] / angle, pose[1] / angle, pose[2] / angle};
    const std::array flat{corner.x, corner.y, 0.0};
    const double along = (axis[0] * flat[0] + axis[1] * flat[1]) * (1 - std::cos(angle));
    std::array<double, 3> p{};
    for (int i = 0; i < 3; ++i) {
        const double cross =
            axis[(i + 1) % 3] * flat[(i + 2) % 3] - axis[(i + 2) % 3] * flat[(i + 1) % 3];
        p[i] = flat[i] * std::cos(angle) + cross * std::sin(angle) + axis[i] * along + pose[3 + i];
    }
    const double q = distort ? (p[0] * p[0] + p[1] * p[1]) / (p[2] * p[2]) : 0;
    const std::vector<double>& k = camera.distortion;
    const double scale = (1 + q * (k[0] + q * (k[1] + q * k[4]))) / p[2];
    return {camera.matrix[0] * p[0] * scale + camera.matrix[2],
            camera.matrix[4] * p[1] * scale + camera.matrix[5]};
}

/// The point near `guess` that the picture's edges all pass through.
Point locate_corner(const Image& gray, Point guess) {
    const auto level = [&](long x, long y) {
        return std::to_integer<int>(gray.bytes()[y * gray.size().width + x]);
    };
    for (int pass = 0; pass < 5; ++pass) {
        double xx = 0;
        double xy = 0;
        double yy = 0;
        Point target;
        for (long y = std::lround(guess.y) - 7; y <= std::lround(guess.y) + 7; ++y) {
            for (long x = std::lround(guess.x) - 7; x <= std::lround(guess.x) + 7; ++x) {
                const Point d{static_cast<double>(x) - guess.x, static_cast<double>(y) - guess.y};
                const double weight = std::exp(-(d.x * d.x + d.y * d.y) / 50);
                const double gx = weight * (level(x + 1, y) - level(x - 1, y));
                const double gy = weight * (level(x, y + 1) - level(x, y - 1));
                xx += gx * gx;
                xy += gx * gy;
                yy += gy * gy;
                target.x += gx * (gx * d.x + gy * d.y);
                target.y += gy * (gx * d.x + gy * d.y);
            }
        }
        guess.x += (yy * target.x - xy * target.y) / (xx * yy - xy * xy);
        guess.y += (xx * target.y - xy * target.x) / (xx * yy - xy * xy);
    }
    return guess;
}

/// The largest distance of a point from the line that fits them best.
double bend(const std::vector<Point>& points) {
    const auto count = static_cast<double>(points.size());
    Point mean;
    for (const Point p : points) mean = {mean.x + p.x / count, mean.y + p.y / count};
    double cosine = 0;  // of twice the line's angle, unnormalised
    double sine = 0;
    for (const Point p : points) {
        cosine += std::pow(p.x - mean.x, 2) - std::pow(p.y - mean.y, 2);
        sine += 2 * (p.x - mean.x) * (p.y - mean.y);
    }
    const double angle = std::atan2(sine, cosine) / 2;
    double worst = 0;
    for (const Point p : points) {
        const double off = (p.y - mean.y) * std::cos(angle) - (p.x - mean.x) * std::sin(angle);
        worst = std::max(worst, std::abs(off));
    }
    return worst;
}

/// Over the rows and columns of the 9 by 6 corners, in pixels.
double worst_bend(const Image& gray, const std::function<Point(Point)>& expected) {
    constexpr double square_metres = 0.025;
    std::vector<std::vector<Point>> lines(6 + 9);
    for (int row = 0; row < 6; ++row) {
        for (int column = 0; column < 9; ++column) {
            const Point guess = expected({column * square_metres, row * square_metres});
            const Point found = locate_corner(gray, guess);
            EXPECT_LT(std::hypot(found.x - guess.x, found.y - guess.y), 1.5);
            lines[row].push_back(found);
            lines[6 + column].push_back(found);
        }
    }
    double worst = 0;
    for (const std::vector<Point>& line : lines) worst = std::max(worst, bend(line));
    return worst;
}

TEST_F(RealFiles, ChessboardLinesComeOutStraight) {
    const std::filesystem::path folder = data / "calib/opencv_samples";
    const std::string file = folder / "left_intrinsics.yml";
    const Camera camera = io::read_calibration(file);
    const io::Chain chain({Undistort{.files = {file}}});
    const auto poses =
        YAML::LoadFile(file)["extrinsic_parameters"]["data"].as<std::vector<double>>();
    // The series has no left10.
    for (const auto& [name, index] :
         {std::pair{"left01.jpg", 0UL}, {"left03.jpg", 2UL}, {"left12.jpg", 10UL}}) {
        const auto pose = std::span(poses).subspan(6 * index, 6);
        const Image before = io::read_image(folder / name, Format("gray8"));
        const Image after = convert(before, chain.stages(), "gray8");
        const auto through_lens = [&](Point p) { return project(camera, pose, p, true); };
        const auto ideal = [&](Point p) { return project(camera, pose, p, false); };
        EXPECT_GT(shown(std::string(name) + " before, px", worst_bend(before, through_lens)), 1.5);
        EXPECT_LT(shown(std::string(name) + " after, px", worst_bend(after, ideal)), 0.4);
    }
}

}  // namespace
}  // namespace framepass::test
