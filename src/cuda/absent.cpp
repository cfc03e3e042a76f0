// Stands in for the CUDA back end in a build without it.
#include "cuda/backend.hpp"
#include "framepass/error.hpp"

namespace framepass::cuda {
namespace {

[[noreturn]] void refuse_gpu() {
    throw Error(ErrorKind::device,
                "this framepass was built without CUDA; use the cpu device, or rebuild it with the "
                "CUDA toolkit");
}

}  // namespace

class Backend::Gpus {};

std::vector<std::string> gpu_descriptions() { return {}; }

Backend::Backend(const Plan& /*plan*/, const Device& device) {
    if (device.kind == DeviceKind::cuda) refuse_gpu();
}

Backend::~Backend() = default;

// NOLINTBEGIN(readability-convert-member-functions-to-static): they are not static with CUDA
void Backend::prepare(const Call& /*largest*/, const Capacity& /*capacity*/) {}
std::optional<int> Backend::choose_gpu(Call& /*call*/) const { return std::nullopt; }
void Backend::run(int /*gpu*/, Call& /*call*/, Stream /*stream*/) { refuse_gpu(); }
// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace framepass::cuda
