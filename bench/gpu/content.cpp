#include "content.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <random>
#include <stdexcept>

namespace framepass::bench {
namespace {

int mirror(int position, int length) {
    const int phase = position % (2 * length);
    return phase < length ? phase : 2 * length - 1 - phase;
}

}  // namespace

Image draw_scene() {
    constexpr Size size{960, 540};
    constexpr int cell = 90;
    Image scene(Format("rgb8"), size);
    std::byte* sample = scene.bytes().data();
    std::minstd_rand grain(size.width);  // NOLINT(bugprone-random-generator-seed): runs must repeat
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const int disc = x / cell * 7 + y / cell * 3;
            const double radius = std::hypot(x % cell - cell / 2, y % cell - cell / 2);
            const double inside = std::clamp((12 + disc % 30 - radius) / 2, 0.0, 1.0);
            for (int channel = 0; channel < 3; ++channel) {
                const double sky = 60 + 35 * channel + 45 * std::sin(x * 0.007 + y * 0.011);
                const double paint = 20 + disc * (37 + 29 * channel) % 225;
                const auto noise = static_cast<double>(grain() % 5);
                *sample++ =
                    static_cast<std::byte>(std::lround(std::lerp(sky, paint, inside) + noise));
            }
        }
    }
    return scene;
}

Image read_rgb8(const std::filesystem::path& path, Size size) {
    Image picture(Format("rgb8"), size);
    const std::span<std::byte> bytes = picture.bytes();
    if (std::filesystem::file_size(path) != bytes.size()) {
        throw std::runtime_error(path.string() + " is not one rgb8 frame of " + to_string(size));
    }
    std::ifstream file(path, std::ios::binary);
    if (!file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
        throw std::runtime_error("cannot read " + path.string());
    }
    return picture;
}

Image noise_frame(const Format& format, Size size, int seed) {
    Image frame(format, size);
    const std::span<std::byte> bytes = frame.bytes();
    const bool floats = format.sample_type() == SampleType::f32;
    std::mt19937_64 random(seed);
    for (std::size_t offset = 0; offset + 8 <= bytes.size(); offset += 8) {
        const std::uint64_t bits = random();
        const float pair[2] = {static_cast<float>(bits & 255), static_cast<float>(bits >> 56)};
        std::memcpy(&bytes[offset], floats ? static_cast<const void*>(pair) : &bits, 8);
    }
    return frame;
}

Image picture_frame(const Image& picture, double exposure, const Format& format, Size size,
                    int seed) {
    std::array<std::byte, 256> exposed{};
    for (int code = 0; code < 256; ++code) {
        exposed[code] = static_cast<std::byte>(std::lround(code * exposure));
    }
    const auto [width, height] = picture.size();
    std::vector<int> columns(size.width);
    for (int x = 0; x < size.width; ++x) columns[x] = mirror(x + 101 * seed, width) * 3;

    Image tiled(picture.format(), size);
    std::byte* sample = tiled.bytes().data();
    for (int y = 0; y < size.height; ++y) {
        const auto row = picture.bytes().subspan(std::size_t{3} * width * mirror(y, height));
        for (const int column : columns) {
            for (int channel = 0; channel < 3; ++channel) {
                *sample++ = exposed[std::to_integer<int>(row[column + channel])];
            }
        }
    }
    if (format == tiled.format()) return tiled;
    Image frame(format, size);
    Pipeline(tiled.format(), {}, format, Device::cpu()).run(tiled.view(), frame.view());
    return frame;
}

}  // namespace framepass::bench
