#include "cpu/instruction_sets.hpp"

#include <hwy/targets.h>

#include <algorithm>

#include "text/spelling.hpp"

namespace framepass {

std::vector<std::string> names_of(InstructionSet /*tag*/) {
    return {"best", "scalar", "neon", "avx2", "avx512", "avx512_vbmi"};
}

namespace cpu {

// Below AVX2 Highway's multiply-add is not fused, so older CPUs get the scalar build.
const std::vector<Build>& runnable_builds() {
    static const std::vector<Build> builds = [] {
        std::vector<Build> found;
#ifdef __x86_64__
        const auto has = [targets = hwy::SupportedTargets()](auto target) {
            return (targets & target) != 0;
        };
        if (has(HWY_AVX3_DL)) {
            found.push_back(
                {InstructionSet::avx512_vbmi, "AVX-512 with VBMI", avx512_vbmi::choose_kernel});
        }
        if (has(HWY_AVX3)) {
            found.push_back({InstructionSet::avx512, "AVX-512", avx512::choose_kernel});
        }
        if (has(HWY_AVX2)) found.push_back({InstructionSet::avx2, "AVX2", avx2::choose_kernel});
#elif defined(__aarch64__)
        found.push_back({InstructionSet::neon, "NEON", neon::choose_kernel});
#endif
        found.push_back({InstructionSet::scalar, "no vector unit", scalar::choose_kernel});
        return found;
    }();
    return builds;
}

const Build& build_for(InstructionSet set) {
    const std::vector<Build>& builds = runnable_builds();
    if (set == InstructionSet::best) return builds.front();
    const auto found = std::ranges::find(builds, set, &Build::set);
    if (found == builds.end()) {
        throw Error(ErrorKind::device,
                    concat("this CPU does not run ", Spelling<InstructionSet>::print(set)));
    }
    return *found;
}

}  // namespace cpu
}  // namespace framepass
