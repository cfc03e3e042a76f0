#include "timing.hpp"

#include <algorithm>
#include <chrono>
#include <limits>
#include <memory>

namespace framepass::bench {
namespace {

using Graph = std::shared_ptr<CUgraphExec_st>;

std::shared_ptr<CUevent_st> make_event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event));
    return {event, cudaEventDestroy};
}

struct Elapsed {
    double device_us;
    double host_us;
};

Elapsed time_once(cudaStream_t stream, const std::function<void()>& work) {
    const auto start = make_event();
    const auto stop = make_event();
    check(cudaEventRecord(start.get(), stream));
    const auto began = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double, std::micro> host = std::chrono::steady_clock::now() - began;
    check(cudaEventRecord(stop.get(), stream));
    check(cudaEventSynchronize(stop.get()));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()));
    return {milliseconds * 1000.0, host.count()};
}

/// Hands out slots in a circle. Contenders share it, so none inherits another's cached frames.
struct Rotation {
    int slots;
    int next = 0;

    void run(const Call& call, int calls) {
        for (int index = 0; index < calls; ++index) {
            call(next);
            next = (next + 1) % slots;
        }
    }
};

Graph capture(cudaStream_t stream, const std::function<void()>& work) {
    cudaGraph_t graph = nullptr;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
    try {
        work();
    } catch (...) {
        if (cudaStreamEndCapture(stream, &graph) == cudaSuccess) cudaGraphDestroy(graph);
        throw;
    }
    check(cudaStreamEndCapture(stream, &graph));
    const std::shared_ptr<CUgraph_st> owner(graph, cudaGraphDestroy);
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiate(&executable, graph));
    Graph result(executable, cudaGraphExecDestroy);
    check(cudaGraphUpload(executable, stream));
    return result;
}

/// A graph's pointers are fixed, so it takes several to go round more slots than one has calls.
/// They are replayed by themselves, in a circle, for the same reason that `Rotation` is shared.
Samples time_graphs(const Workload& work, const Contender& contender, int rounds) {
    cudaStream_t stream = work.stream.get();
    Rotation rotation{work.slots};
    std::vector<Graph> graphs;
    for (int covered = 0; covered < work.slots; covered += contender.calls) {
        graphs.push_back(capture(stream, [&] { rotation.run(contender.call, contender.calls); }));
    }
    for (const Graph& graph : graphs) check(cudaGraphLaunch(graph.get(), stream));
    check(cudaStreamSynchronize(stream));
    Samples samples;
    for (int round = 0; round < rounds; ++round) {
        const auto replay = [&] {
            check(cudaGraphLaunch(graphs[round % graphs.size()].get(), stream));
        };
        samples.push_back(time_once(stream, replay).device_us / contender.calls);
    }
    return samples;
}

}  // namespace

std::vector<Timing> time_in_turn(const Workload& work, std::span<const Contender> contenders,
                                 int rounds) {
    const bool on_device = work.job.memory == Memory::device;
    Rotation rotation{work.slots};
    for (const Contender& contender : contenders) {
        rotation.run(contender.call, std::max(1, contender.calls / 4));  // warms up
    }
    check(cudaDeviceSynchronize());

    std::vector<Timing> timings(contenders.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t index = 0; index < contenders.size(); ++index) {
            const Contender& contender = contenders[index];
            const auto [device_us, host_us] = time_once(
                work.stream.get(), [&] { rotation.run(contender.call, contender.calls); });
            timings[index].stream.push_back((on_device ? device_us : host_us) / contender.calls);
            if (on_device) timings[index].host.push_back(host_us / contender.calls);
        }
    }
    for (std::size_t index = 0; on_device && index < contenders.size(); ++index) {
        try {
            timings[index].graph = time_graphs(work, contenders[index], rounds);
        } catch (const std::exception& error) {
            timings[index].fault = error.what();
            cudaGetLastError();  // clears it
        }
    }
    return timings;
}

double median(Samples samples) {
    if (samples.empty()) return std::numeric_limits<double>::quiet_NaN();
    std::ranges::sort(samples);
    return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

double median_ratio(const Samples& above, const Samples& below) {
    Samples ratios(std::min(above.size(), below.size()));
    std::ranges::transform(above, below, ratios.begin(), std::divides{});
    return median(ratios);
}

}  // namespace framepass::bench
