#include "cuda/gpu.hpp"

#include "text/message.hpp"

namespace framepass::cuda {

/// What one call goes through. All but the stream may be absent.
struct Gpu::Route {
    cudaStream_t stream;
    const Placement& placement;
    const Needs& needs;
    const Completion::Events* events;
    Workspace* workspace = nullptr;
    Bounce* bounce = nullptr;
    bool is_captured = false;
};

Gpu::Gpu(const Plan& plan, int index, int copy_threads)
    : launcher_(plan, index),
      uploads_(wants_upload(plan) && !launcher_.is_integrated()),
      copy_threads_(copy_threads),
      workspaces_(index) {}

Needs Gpu::needs_of(const Call& call, bool has_host_inputs) const {
    return {.scratch = call.scratch_bytes(),
            .table = launcher_.may_need_table(call) ? table_bytes(call) : 0,
            .meters = call.items().size() * call.plan().meters,
            .uploads = has_host_inputs && uploads_ ? upload_bytes(call) : 0};
}

Bounce& Gpu::bounce_of(Workspace& workspace) const {
    if (!workspace.bounce) workspace.bounce = std::make_unique<Bounce>(copy_threads_);
    return *workspace.bounce;
}

void Gpu::prepare(const Call& largest, const Capacity& capacity) {
    const RelaxedCapture relaxed;
    free_ended_graphs_memory();
    const Needs needs = needs_of(largest, capacity.host_frames);
    if (needs.uploads > 0) {
        cudaFuncAttributes attributes{};
        check(cudaFuncGetAttributes(&attributes, row_copy_kernel()),
              "loading kernels for this GPU");
    }
    workspaces_.prepare(capacity.streams, [&](Workspace& workspace) {
        workspace.reserve(needs, private_stream());
        if (needs.table > 0) workspace.tables.prepare(capacity.frames_in_flight, needs.table);
        if (capacity.host_frames) bounce_of(workspace).prepare(largest);
        check(cudaStreamSynchronize(private_stream()), "zeroing statistics");
    });
}

void Gpu::run(Call& call, const Placement& placement, cudaStream_t stream,
              const Completion::Events* events) {
    const Needs needs = needs_of(call, placement.inputs.has_host());
    const bool has_pageable = placement.inputs.pageable || placement.outputs.pageable;
    Route route{stream, placement, needs, events};
    if (!needs.any() && !has_pageable) return queue(call, route);

    if (const std::optional<Capture> capture = capture_of(stream)) {
        if (has_pageable) refuse("a CUDA graph cannot use pageable host memory; pin the frames");
        const std::shared_ptr<Workspace> workspace = workspaces_.for_graph(*capture, stream, needs);
        route.workspace = workspace.get();
        route.is_captured = true;
        return queue(call, route);
    }
    const WorkspacePool::Loan loan(workspaces_, stream);
    route.workspace = &loan.workspace();
    route.workspace->reserve(needs, stream);
    // All allocation comes before any change to the call, so that the CPU can still take it over.
    if (needs.table > 0) route.workspace->tables.next(needs.table);
    if (has_pageable) route.bounce = &bounce_of(*route.workspace);
    queue(call, route);
    if (route.bounce) route.bounce->deliver();
}

void Gpu::queue(Call& call, const Route& route) const {
    const auto& [stream, placement, needs, events, workspace, bounce, is_captured] = route;
    const auto release_inputs = [&route] {
        if (route.bounce) route.bounce->release_inputs(route.stream);
        if (route.events) route.events->inputs_read.record(route.stream);
    };
    if (bounce) bounce->substitute(call);
    if (placement.inputs.pinned || placement.outputs.pinned) map_pinned_frames(call);
    const bool only_uploads_are_read = needs.uploads > 0 && !placement.inputs.device;
    if (needs.uploads > 0) upload_inputs(call, workspace->uploads(), stream);
    if (only_uploads_are_read) release_inputs();

    call.place(workspace ? workspace->scratch() : nullptr);
    const bool uses_table = needs.table > 0 && launcher_.needs_table(call);
    if (uses_table && is_captured) workspace->capture_table(call, stream);
    if (uses_table && !is_captured) workspace->upload_table(call, stream);
    const CallMemory memory = workspace ? workspace->memory(uses_table) : CallMemory{};

    const std::vector<PlannedPass>& passes = call.plan().passes;
    for (std::size_t pass = 0; pass < passes.size(); ++pass) {
        const bool is_last = pass + 1 == passes.size();
        const bool is_banded = is_last && placement.outputs.pageable;
        Launcher::Options options{.shape = shape_of(call, pass),
                                  .parts = is_banded ? bounce->bands() : 1};
        options.shape.over_bus = passes.size() == 1 && !uploads_ && !launcher_.is_integrated() &&
                                 placement.inputs.has_host() && placement.outputs.has_host();
        for (; options.part < options.parts; ++options.part) {
            launcher_.launch(call, pass, memory, options, stream);
            if (is_banded) bounce->mark_band(options.part, stream);
        }
    }
    if (!only_uploads_are_read) release_inputs();
    if (events) events->done.record(stream);
}

}  // namespace framepass::cuda
