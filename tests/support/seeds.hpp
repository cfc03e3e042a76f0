#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace framepass::test {

inline std::uint64_t number_from_environment(const char* name, std::uint64_t fallback) {
    const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): no test sets one
    return text == nullptr ? fallback : std::stoull(text);
}

/// Seeded tests take `case_count` seeds from this one on.
inline std::uint64_t first_seed() { return number_from_environment("FRAMEPASS_TEST_SEED", 1); }

inline std::uint64_t case_count(std::uint64_t usual) {
    return number_from_environment("FRAMEPASS_TEST_CASES", usual);
}

}  // namespace framepass::test
