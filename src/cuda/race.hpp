#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>

namespace framepass::cuda {

/// Finds the faster device for one kind of call on host frames. The first calls take turns, each
/// device's best time counts, and the winner then keeps the job. Threads may share it.
class Race {
public:
    enum Runner { cpu, gpu };

    [[nodiscard]] Runner next() const {
        if (laps_[cpu] < laps_each || laps_[gpu] < laps_each) {
            return laps_[cpu] <= laps_[gpu] ? cpu : gpu;
        }
        return best_[gpu] < best_[cpu] ? gpu : cpu;
    }

    [[nodiscard]] bool is_over() const {
        return laps_[cpu] >= laps_each && laps_[gpu] >= laps_each;
    }

    void record(Runner runner, std::chrono::nanoseconds time) {
        best_[runner] = std::min<std::int64_t>(best_[runner], time.count());
        ++laps_[runner];
    }

    void retire(Runner runner) {
        best_[runner] = never;
        laps_[runner] = laps_each;
    }

private:
    static constexpr int laps_each = 4;  // the first includes allocations
    static constexpr std::int64_t never = INT64_MAX;

    std::array<std::atomic<int>, 2> laps_{};
    std::array<std::atomic<std::int64_t>, 2> best_{never, never};
};

}  // namespace framepass::cuda
