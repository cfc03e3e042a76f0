// The CUDA back end, as the rest of the library sees it. A build without CUDA has absent.cpp.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "framepass/device.hpp"
#include "plan/call.hpp"

namespace framepass::cuda {

/// Empty without a driver or a GPU.
std::vector<std::string> gpu_descriptions();

/// Does not start CUDA unless the device is a GPU, or the process has started it already.
class Backend {
public:
    Backend(const Plan& plan, const Device& device);
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    ~Backend();

    void prepare(const Call& largest, const Capacity& capacity);

    /// Finds out where the call's frames lie, and which GPU should run it: none for the CPU.
    [[nodiscard]] std::optional<int> choose_gpu(Call& call) const;

    void run(int gpu, Call& call, Stream stream);

private:
    class Gpus;
    std::unique_ptr<Gpus> gpus_;
};

}  // namespace framepass::cuda
