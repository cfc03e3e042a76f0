#pragma once

#include <vector>

#include "cpu/job.hpp"
#include "framepass/device.hpp"
#include "plan/call.hpp"
#include "runtime/shelf.hpp"

namespace framepass::cpu {

class Workspace;

/// Runs calls on host memory. Concurrent calls each get their own threads and scratch memory.
class Backend {
public:
    Backend(const Plan& plan, const Device& device);
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    ~Backend();

    void prepare(const Call& largest, const Capacity& capacity);
    void run(Call& call);

private:
    int threads_;
    std::vector<Kernel> kernels_;  // one for each pass
    Shelf<Workspace> workspaces_;
};

}  // namespace framepass::cpu
