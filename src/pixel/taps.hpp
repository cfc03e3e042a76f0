// Which source pixels a scaling reads for one output position, and their weights. The CPU keeps
// these in tables; CUDA works them out in each thread.
#pragma once

#include <cmath>
#include <cstdint>

#include "plan/pass.hpp"

#ifdef __CUDACC__
#define FP_SHARED __host__ __device__ __forceinline__
#else
#define FP_SHARED inline
#endif

namespace framepass {

/// `axis.taps` source pixels from `first` on. Those past the last pixel repeat it.
class Taps {
public:
    Taps() = default;

    /// `position` is in the output, padding included; in the padding, the picture's edge stands in.
    /// `Count` is the number of taps, or 0 if that is not known when compiling.
    template <int Count = 0>
    FP_SHARED static Taps at(const Axis& axis, int position) {
        int inner = position - axis.before;
        inner = inner < 0 ? 0 : inner;
        inner = inner < axis.picture ? inner : axis.picture - 1;
        const unsigned halves = 2 * inner + (axis.rule == TapRule::nearest ? 0 : 1);
        const std::uint64_t center = halves * axis.half_step;  // from the source's left edge

        Taps taps{};
        if (Count == 1 || (Count == 0 && axis.taps == 1)) {
            taps.first_ = static_cast<int>(center >> 40);
        } else if (Count == 2 || axis.rule == TapRule::linear) {
            const std::uint64_t from_first = center > half ? center - half : 0;
            taps.first_ = static_cast<int>(from_first >> 40);
            taps.offset_ = fraction(from_first);
        } else {
            const std::uint64_t radius = 2 * axis.half_step;
            taps.first_ =
                center + half > radius ? static_cast<int>((center + half - radius) >> 40) : 0;
            taps.offset_ = static_cast<float>(static_cast<int>(center >> 40) - taps.first_) +
                           (fraction(center) - 0.5F);
            float total = 0;
            for (int tap = 0; tap < axis.taps; ++tap) total += taps.triangle(axis, tap);
            taps.norm_ = 1 / total;
        }
        return taps;
    }

    [[nodiscard]] FP_SHARED int index(const Axis& axis, int tap) const {
        return first_ + tap < axis.source ? first_ + tap : axis.source - 1;
    }

    template <int Count = 0>
    [[nodiscard]] FP_SHARED float weight(const Axis& axis, int tap) const {
        if (Count == 0 && axis.rule == TapRule::triangle) return triangle(axis, tap) * norm_;
        return tap == 0 ? 1 - offset_ : offset_;
    }

private:
    static constexpr std::uint64_t half = std::uint64_t{1} << 39;

    FP_SHARED static float fraction(std::uint64_t fixed) {
        return static_cast<float>(static_cast<int>(fixed >> 16 & 0xFFFFFF)) * 0x1p-24F;
    }

    [[nodiscard]] FP_SHARED float triangle(const Axis& axis, int tap) const {
        const float height = axis.ratio - std::fabs(static_cast<float>(tap) - offset_);
        return height > 0 && first_ + tap < axis.source ? height : 0;
    }

    int first_;
    float offset_;  // of the sample's centre from the first tap's
    float norm_;
};

FP_SHARED bool is_in_picture(const Axis& axis, int position) {
    return position >= axis.before && position < axis.before + axis.picture;
}

}  // namespace framepass
