// A call that always reads its table from device memory, at addresses that never change.
#include "cuda/graph_slot.hpp"

#include "text/message.hpp"

namespace framepass::cuda {
namespace {

class GraphSlot final : public DeviceSlot {
public:
    GraphSlot(const Gpu& gpu, int index, Call& first, const Call& largest, const Capacity& capacity)
        : launcher_(gpu.launcher()),
          workspace_(std::make_shared<Workspace>(index)),
          largest_(largest) {
        const RelaxedCapture relaxed;
        free_ended_graphs_memory();
        workspace_->reserve({.scratch = largest.scratch_bytes(),
                             .table = table_bytes(largest),
                             .meters = largest.items().size() * largest.plan().meters},
                            gpu.private_stream());
        workspace_->tables.prepare(capacity.frames_in_flight, table_bytes(largest));
        first.place(workspace_->scratch());
        for (std::size_t pass = 0; pass < first.plan().passes.size(); ++pass) {
            shapes_.push_back(shape_of(first, pass));
        }
        upload(first, gpu.private_stream());
        check(cudaStreamSynchronize(gpu.private_stream()), "sending a call's values");
    }

    GraphSlot(const GraphSlot&) = delete;
    GraphSlot& operator=(const GraphSlot&) = delete;

    ~GraphSlot() override {
        clean_up_on(workspace_->gpu, [this] { workspace_.reset(); });
    }

    void bind(Call& call, Stream stream) override {
        const GpuScope scope(workspace_->gpu);
        if (capture_of(stream)) refuse("bind a slot outside the graph, and capture only its run");
        upload(call, stream);
    }

    void run(Stream stream) override {
        const GpuScope scope(workspace_->gpu);
        if (const std::optional<Capture> capture = capture_of(stream)) {
            keep_with_graph(workspace_, *capture);
        }
        for (std::size_t pass = 0; pass < shapes_.size(); ++pass) {
            launcher_.launch(largest_, pass, workspace_->memory(true), {.shape = shapes_[pass]},
                             stream);
        }
    }

private:
    void upload(Call& call, cudaStream_t stream) {
        const Placement placement = locate_frames(call);
        if (placement.inputs.has_host() || placement.outputs.has_host() ||
            placement.gpu.value_or(workspace_->gpu) != workspace_->gpu) {
            refuse("this slot's frames must be in the memory of cuda:", workspace_->gpu);
        }
        if (call.items().size() != largest_.items().size()) {
            refuse("this slot takes ", largest_.items().size(), " items, not ",
                   call.items().size());
        }
        for (std::size_t item = 0; item < call.items().size(); ++item) {
            const Size size = size_of(call.items()[item].input);
            const Size fixed = size_of(largest_.items()[item].input);
            if (size != fixed) refuse("this slot takes frames of ", fixed, ", not ", size);
        }
        if (call.boxes().size() > largest_.boxes().size()) {
            refuse("this slot has room for ", largest_.boxes().size(), " detections, not ",
                   call.boxes().size(), "; give it a larger capacity");
        }
        call.place(workspace_->scratch());
        for (std::size_t pass = 0; pass < shapes_.size(); ++pass) {
            if (shapes_[pass].tidy && !shape_of(call, pass).tidy) {
                refuse(
                    "this slot was made with planes and strides aligned to 16 bytes, and these are "
                    "not");
            }
        }
        // The captured kernels look for the boxes after the largest call's values.
        call.pad_values(largest_.values().size());

        workspace_->upload_table(call, stream);
    }

    const Launcher& launcher_;
    std::shared_ptr<Workspace> workspace_;
    const Call& largest_;
    std::vector<Shape> shapes_;
};

}  // namespace

std::unique_ptr<DeviceSlot> make_graph_slot(const Gpu& gpu, int index, Call& first,
                                            const Call& largest, const Capacity& capacity) {
    return std::make_unique<GraphSlot>(gpu, index, first, largest, capacity);
}

}  // namespace framepass::cuda
