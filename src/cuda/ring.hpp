#pragma once

#include <deque>

#include "cuda/resources.hpp"

namespace framepass::cuda {

/// Pinned blocks that the host fills and the GPU reads later, used in turn.
class Ring {
public:
    explicit Ring(std::size_t length) : length_(length) {}

    void prepare(std::size_t length, std::size_t bytes) {
        length_ = std::max(length, places_.size());
        places_.resize(length_);
        for (Place& place : places_) place.reserve(bytes);
    }

    [[nodiscard]] std::size_t length() const { return length_; }

    /// Waits only if the GPU has not yet read the block from a whole turn ago.
    std::uint8_t* next(std::size_t bytes) {
        current_ = (current_ + 1) % length_;
        if (current_ >= places_.size()) places_.resize(current_ + 1);
        if (!places_[current_].read.is_reached()) places_[current_].read.wait();
        return places_[current_].reserve(bytes);
    }

    /// Call once the work that reads the last block has been queued.
    void release_after(cudaStream_t stream) const { places_[current_].read.record(stream); }

private:
    struct Place {
        Block block{Block::Kind::pinned};
        Event read;

        std::uint8_t* reserve(std::size_t bytes) {
            if (!block.holds(bytes)) read.wait();
            return block.reserve(bytes);
        }
    };

    std::deque<Place> places_;
    std::size_t length_;
    std::size_t current_ = 0;
};

}  // namespace framepass::cuda
