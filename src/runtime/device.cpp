#include "framepass/device.hpp"

#include "cpu/instruction_sets.hpp"
#include "cpu/team.hpp"
#include "cuda/backend.hpp"
#include "framepass/catalog.hpp"
#include "text/spelling.hpp"

namespace framepass {

Device parse_device(std::string_view text) {
    const std::size_t colon = text.find(':');
    const std::string kind = lower_case(text.substr(0, colon));
    const Term detail{.word = std::string(text.substr(colon + 1))};
    const bool has_detail = colon != std::string_view::npos;
    return in_context([] { return "device"; },
                      [&] {
                          if (kind == "auto" && !has_detail) return Device::automatic();
                          if (kind == "cpu") {
                              return Device::cpu(0, has_detail
                                                        ? Spelling<InstructionSet>::read(detail)
                                                        : InstructionSet::best);
                          }
                          if (kind != "cuda") {
                              refuse("'", text.substr(0, 80), "' is not auto, cpu, cuda or cuda:N");
                          }
                          const int index = has_detail ? Spelling<int>::read(detail) : 0;
                          if (index < 0) refuse("GPUs count from 0, not ", index);
                          return Device::cuda(index);
                      });
}

std::string to_string(const Device& device) {
    if (device.kind == DeviceKind::automatic) return "auto";
    if (device.kind == DeviceKind::cuda) return concat("cuda:", device.index);
    if (device.instruction_set == InstructionSet::best) return "cpu";
    return concat("cpu:", Spelling<InstructionSet>::print(device.instruction_set));
}

std::vector<DeviceInfo> available_devices() {
    std::vector<DeviceInfo> devices;
    for (const cpu::Build& build : cpu::runnable_builds()) {
        devices.push_back({Device::cpu(0, build.set),
                           concat(build.description, ", ", cpu::usable_cores(), " cores")});
    }
    const std::vector<std::string> gpus = cuda::gpu_descriptions();
    for (int index = 0; index < std::ssize(gpus); ++index) {
        devices.push_back({Device::cuda(index), gpus[index]});
    }
    return devices;
}

std::string_view version() { return FRAMEPASS_VERSION; }

}  // namespace framepass
