#pragma once

#include <span>
#include <string>
#include <vector>

#include "job.hpp"

namespace framepass::bench {

/// Microseconds a call, one figure for each round. Empty where it was not measured.
using Samples = std::vector<double>;

struct Timing {
    Samples stream;  // by events; by the wall clock for host frames
    Samples graph;
    Samples host;       // the calling thread's time
    std::string fault;  // why there is no graph figure
};

/// Times the contenders in turn, round after round, so that drift touches them all alike.
[[nodiscard]] std::vector<Timing> time_in_turn(const Workload& work,
                                               std::span<const Contender> contenders, int rounds);

/// NaN for no samples.
[[nodiscard]] double median(Samples samples);
[[nodiscard]] double median_ratio(const Samples& above, const Samples& below);

}  // namespace framepass::bench
