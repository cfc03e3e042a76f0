#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <optional>

#include "cuda/workspace.hpp"

namespace framepass::cuda {

struct Capture {
    unsigned long long id;
    cudaGraph_t graph;
};

/// The capture that `stream` is part of, if any.
std::optional<Capture> capture_of(cudaStream_t stream);

/// Makes the graph being captured one of the workspace's owners.
void keep_with_graph(const std::shared_ptr<Workspace>& workspace, const Capture& capture);

/// Frees the workspaces whose graphs have ended. Call it where waiting for the GPU is allowed.
void free_ended_graphs_memory();

/// One pipeline's workspaces on one GPU.
class WorkspacePool {
public:
    explicit WorkspacePool(int gpu) : gpu_(gpu) {}
    WorkspacePool(const WorkspacePool&) = delete;
    WorkspacePool& operator=(const WorkspacePool&) = delete;
    ~WorkspacePool();

    /// Makes at least `count` workspaces, and calls `grow` on each.
    void prepare(int count, const std::function<void(Workspace&)>& grow);

    struct Entry {
        explicit Entry(int gpu) : workspace(gpu) {}

        Workspace workspace;
        std::optional<unsigned long long> stream{};  // its last user
        bool lent = false;
    };

    /// Until it ends, no other call gets the workspace. Its end marks the work queued meanwhile.
    class Loan {
    public:
        Loan(WorkspacePool& pool, cudaStream_t stream);
        Loan(const Loan&) = delete;
        Loan& operator=(const Loan&) = delete;
        ~Loan();

        [[nodiscard]] Workspace& workspace() const { return entry_->workspace; }

    private:
        WorkspacePool& pool_;
        cudaStream_t stream_;
        Entry* entry_;
    };

    /// A graph may be replayed at any time on any stream, so it gets a workspace of its own. The
    /// calls captured from one stream share one.
    std::shared_ptr<Workspace> for_graph(const Capture& capture, cudaStream_t stream,
                                         const Needs& needs);

private:
    Entry& lend(cudaStream_t stream);

    int gpu_;
    std::mutex mutex_;
    std::list<Entry> entries_;
    std::weak_ptr<Workspace> last_captured_;
    std::pair<unsigned long long, cudaStream_t> last_capture_{};
};

}  // namespace framepass::cuda
