#pragma once

#include <memory>
#include <span>

#include "framepass/pipeline.hpp"

namespace framepass {

/// A call whose frames and values are kept in device memory, so that a CUDA graph that has captured
/// `run` can be replayed on other buffers:
///
///     Slot slot(pipeline, first_items);
///     ... capture slot.run(stream) ...
///     slot.bind(next_items, stream, values);   // for each frame, outside the graph
///     cudaGraphLaunch(graph, stream);
///
/// One thread at a time may use a slot.
class Slot {
public:
    /// `items` are in CUDA memory. They fix the batch, the sizes and, if their planes and strides
    /// are multiples of 16 bytes, that alignment. `capacity` gives the detections and frames in
    /// flight.
    Slot(const Pipeline& pipeline, std::span<const Item> items, const Capacity& capacity = {});
    Slot(Slot&& other) noexcept;
    Slot& operator=(Slot&& other) noexcept;
    ~Slot();

    /// Queues the change on `stream`: runs queued there afterwards use these frames and values.
    void bind(std::span<const Item> items, Stream stream = nullptr, Values values = {});

    void run(Stream stream = nullptr);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace framepass
