#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>

namespace framepass::cpu {

/// Aligned memory that only grows, and loses its contents when it does. It starts out zeroed.
class Scratch {
public:
    std::uint8_t* reserve(std::size_t bytes) {
        if (bytes <= capacity_) return memory_.get();
        // Huge pages spare a warp's gathers most of their TLB misses.
        constexpr std::size_t huge_page = std::size_t{2} << 20;
        const std::size_t unit = bytes < huge_page ? 4096 : huge_page;
        bytes = (bytes + unit - 1) / unit * unit;
        capacity_ = 0;
        memory_.reset();
        memory_.reset(static_cast<std::uint8_t*>(std::aligned_alloc(unit, bytes)));
        if (!memory_) throw std::bad_alloc();
        if (unit == huge_page) madvise(memory_.get(), bytes, MADV_HUGEPAGE);
        std::uninitialized_value_construct_n(memory_.get(), bytes);
        capacity_ = bytes;
        return memory_.get();
    }

private:
    struct Free {
        void operator()(void* memory) const { std::free(memory); }
    };

    std::unique_ptr<std::uint8_t, Free> memory_;
    std::size_t capacity_ = 0;
};

}  // namespace framepass::cpu
