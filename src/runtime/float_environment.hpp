#pragma once

#include <cfenv>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace framepass {

/// Default rounding, no flush to zero and no traps while it lives, whatever the caller has set.
/// Threads that start meanwhile inherit that.
class DefaultFloatEnvironment {
public:
#ifdef __x86_64__
    // fesetenv also loads the x87 state, which takes a fifth of a microsecond.
    DefaultFloatEnvironment() : saved_(_mm_getcsr()) { _mm_setcsr(_MM_MASK_MASK); }
    ~DefaultFloatEnvironment() { _mm_setcsr(saved_); }
#else
    DefaultFloatEnvironment() {
        std::fegetenv(&saved_);
        std::fesetenv(FE_DFL_ENV);
    }
    ~DefaultFloatEnvironment() { std::fesetenv(&saved_); }
#endif
    DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
    DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;

private:
#ifdef __x86_64__
    unsigned saved_;
#else
    std::fenv_t saved_{};
#endif
};

}  // namespace framepass
