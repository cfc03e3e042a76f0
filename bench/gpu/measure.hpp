// Runs one job: checks its outputs, then times it.
#pragma once

#include <string>
#include <vector>

#include "job.hpp"
#include "timing.hpp"

namespace framepass::bench {

struct Difference {
    double levels = 0;  // the largest, of 255
    double psnr = 0;    // dB
};

/// A job against one of its peers.
struct Result {
    std::string peer;
    bool tuned = false;
    Tolerance tolerance{};
    Difference on_noise{};
    Difference on_picture{};
    bool same_as_cpu = true;  // our bytes on the GPU are our bytes on the CPU
    std::string content{};    // "noise" or "picture": the one with the worse ratio, and its times
    Timing ours{};
    Timing theirs{};
    Timing floor{};

    [[nodiscard]] double ratio() const { return median_ratio(theirs.stream, ours.stream); }
    [[nodiscard]] bool agrees_with_peer() const;
};

[[nodiscard]] std::vector<Result> measure(const Job& job, const Image& picture, int rounds);

/// Makes only framepass's calls, on the picture, for a profiler.
void run_ours(const Job& job, const Image& picture, int calls);

}  // namespace framepass::bench
