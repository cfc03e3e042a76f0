#include "ray_tracer.hpp"

#include <algorithm>
#include <atomic>
#include <thread>
#include <utility>
#include <vector>

namespace demo {
namespace {

constexpr double far = 1e4;

Vec lower(Vec a, Vec b) { return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)}; }
Vec upper(Vec a, Vec b) { return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}; }
Vec mix(Vec a, Vec b, double t) { return a + (b - a) * t; }
double largest(Vec a) { return std::max({a.x, a.y, a.z}); }

struct Ray {
    Vec origin;
    Vec direction;
    Vec inverse = Vec{1, 1, 1} / direction;

    [[nodiscard]] Vec at(double distance) const { return origin + direction * distance; }

    /// Where it enters and leaves a box. It misses if the first is greater.
    [[nodiscard]] std::pair<double, double> through(Vec low, Vec high) const {
        const Vec a = (low - origin) * inverse;
        const Vec b = (high - origin) * inverse;
        return {std::max(largest(lower(a, b)), 0.0), -largest(upper(a, b) * -1)};
    }
};

struct Hit {
    double distance = far;
    Vec normal{};
    const Solid* solid = nullptr;
};

void intersect(const Solid& solid, const Ray& ray, Hit& hit) {
    auto [distance, exit] = ray.through(solid.centre - solid.half, solid.centre + solid.half);
    const bool sharp = solid.radius.x == 0;
    const Vec radius = sharp ? Vec{1e-4, 1e-4, 1e-4} : solid.radius;
    const Vec core = solid.half - radius;
    const Vec pace = ray.direction / radius;
    // Measured in radii, the surface is all that lies at distance 1 from the core.
    for (int step = 0; step < 64 && distance <= exit && distance < hit.distance; ++step) {
        const Vec point = ray.at(distance) - solid.centre;
        const Vec away = (point - lower(upper(point, core * -1), core)) / radius;
        const double length = std::sqrt(dot(away, away));
        if (sharp || length < 1.0002) {
            hit = {distance, unit(away / radius), &solid};
            return;
        }
        // The solid is convex, so a step to its tangent plane cannot pass through it.
        const double approach = -dot(away, pace) / length;
        if (approach <= 0) return;
        distance += (length - 1) / approach;
    }
}

/// A tree of bounding boxes, so that a ray meets few solids.
class Tree {
public:
    explicit Tree(std::span<Solid> solids) : solids_(solids) {
        Vec least = low_;
        Vec most = high_;
        for (const Solid& solid : solids) {
            low_ = lower(low_, solid.centre - solid.half);
            high_ = upper(high_, solid.centre + solid.half);
            least = lower(least, solid.centre);
            most = upper(most, solid.centre);
        }
        if (solids.size() <= 2) return;
        const Vec spread = most - least;
        auto axis = spread.y > spread.z ? &Vec::y : &Vec::z;
        if (spread.x > spread.*axis) axis = &Vec::x;
        std::ranges::sort(solids, {}, [&](const Solid& solid) { return solid.centre.*axis; });
        branches_.emplace_back(solids.first(solids.size() / 2));
        branches_.emplace_back(solids.subspan(solids.size() / 2));
    }

    void trace(const Ray& ray, Hit& hit) const {
        const auto [enter, exit] = ray.through(low_, high_);
        if (enter > std::min(exit, hit.distance)) return;
        for (const Tree& branch : branches_) branch.trace(ray, hit);
        if (!branches_.empty()) return;
        for (const Solid& solid : solids_) intersect(solid, ray, hit);
    }

private:
    std::span<Solid> solids_;
    Vec low_{far, far, far};
    Vec high_{-far, -far, -far};
    std::vector<Tree> branches_;
};

Vec sky(Vec direction) {
    return mix({0.85, 0.88, 0.92}, {0.10, 0.36, 0.95}, std::clamp(direction.y * 2.3, 0.0, 1.0));
}

Vec light_along(const Tree& world, const Ray& ray, int bounces) {
    Hit hit;
    world.trace(ray, hit);
    if (hit.solid == nullptr) return sky(ray.direction);

    const Vec point = ray.at(hit.distance) + hit.normal * 0.003;
    const Vec sun = unit({-0.62, 0.62, -0.48});
    Vec light = mix({0.20, 0.17, 0.15}, {0.26, 0.33, 0.48}, 0.5 + 0.5 * hit.normal.y);
    if (const double facing = dot(hit.normal, sun); facing > 0) {
        Hit blocker;
        world.trace({point, sun}, blocker);
        if (blocker.solid == nullptr) light = light + Vec{1.35, 1.15, 0.88} * facing;
    }
    const Vec color = hit.solid->color * light;
    if (hit.solid->gloss == 0 || bounces == 0) return color;
    const Vec mirrored = ray.direction - hit.normal * (2 * dot(ray.direction, hit.normal));
    return mix(color, light_along(world, {point, mirrored}, bounces - 1), hit.solid->gloss);
}

void render_row(const Tree& world, const Viewpoint& view, int y, std::span<std::byte> row) {
    // Four samples a pixel, on a tilted grid.
    constexpr double offsets[4][2] = {{.375, .125}, {.875, .375}, {.125, .625}, {.625, .875}};
    auto out = row.begin();
    for (int x = 0; x < view.size.width; ++x) {
        Vec sum;
        for (const auto& [dx, dy] : offsets) {
            const Vec direction = view.forward * view.focal +
                                  view.right() * (x + dx - view.size.width / 2.0) +
                                  Vec{0, view.size.height / 2.0 - y - dy, 0};
            sum = sum + lower(light_along(world, {view.eye, unit(direction)}, 1), {1, 1, 1});
        }
        for (const double channel : {sum.x, sum.y, sum.z}) {
            *out++ = static_cast<std::byte>(std::lround(255 * std::pow(channel / 4, 1 / 2.2)));
        }
    }
}

}  // namespace

framepass::Image render(std::span<const Solid> solids, const Viewpoint& view) {
    std::vector<Solid> sorted(solids.begin(), solids.end());
    const Tree world(sorted);
    framepass::Image image(framepass::Format("rgb8"), view.size);
    const std::size_t row_bytes = image.format().plane_shape(view.size, 0).row_bytes;
    std::atomic<int> next_row = 0;
    const auto work = [&] {
        for (int y = next_row++; y < view.size.height; y = next_row++) {
            render_row(world, view, y, image.bytes().subspan(y * row_bytes, row_bytes));
        }
    };
    std::vector<std::jthread> threads(std::clamp(std::thread::hardware_concurrency(), 1U, 16U));
    for (std::jthread& thread : threads) thread = std::jthread(work);
    threads.clear();
    return image;
}

framepass::Detection outline(std::span<const Solid> solids, const Viewpoint& view) {
    Vec low{far, far, 0};
    Vec high{-far, -far, 0};
    for (const Solid& solid : solids) {
        for (int corner = 0; corner < 8; ++corner) {
            const auto sign = [&](int bit) { return (corner & bit) == 0 ? -1.0 : 1.0; };
            const Vec point = solid.centre + solid.half * Vec{sign(1), sign(2), sign(4)} - view.eye;
            const double scale = view.focal / dot(point, view.forward);
            const Vec pixel{view.size.width / 2.0 + dot(point, view.right()) * scale,
                            view.size.height / 2.0 - point.y * scale, 0};
            low = lower(low, pixel);
            high = upper(high, pixel);
        }
    }
    return {static_cast<float>(low.x), static_cast<float>(low.y), static_cast<float>(high.x),
            static_cast<float>(high.y)};
}

}  // namespace demo
