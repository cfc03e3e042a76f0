// Host frames on a GPU. Kernels work on pinned memory directly, so a frame's upload, compute and
// download overlap in one launch. Pageable frames go through pinned copies; and inputs that are
// read more than once, or not in order, are uploaded first.
#pragma once

#include <array>
#include <vector>

#include "cpu/team.hpp"
#include "cuda/ring.hpp"
#include "cuda/row_choice.hpp"
#include "plan/call.hpp"

namespace framepass::cuda {

/// Whether reading the input across the bus would cost more than uploading it.
bool wants_upload(const Plan& plan);

/// The device memory for the call's uploads.
std::size_t upload_bytes(const Call& call);

/// Points the call's pinned frames at the addresses that the GPU knows them by.
void map_pinned_frames(Call& call);

/// Queues copies of the rows that the plan reads, and points the call's inputs at them.
void upload_inputs(Call& call, std::uint8_t* memory, cudaStream_t stream);

/// Pinned stand-ins for pageable frames, and the threads that copy to and from them.
class Bounce {
public:
    /// A pageable output is written in this many bands, each copied out while the next is made.
    static constexpr int most_bands = 4;

    explicit Bounce(int threads) : team_(threads) {}

    void prepare(const Call& largest);

    /// Copies the pageable inputs, and points the call's pageable frames at their stand-ins.
    void substitute(Call& call);
    /// Call once the work that reads the inputs has been queued.
    void release_inputs(cudaStream_t stream) const;

    [[nodiscard]] int bands() const { return bands_; }
    void mark_band(int band, cudaStream_t stream) const { written_[band].record(stream); }
    /// Waits for each band, and copies it to the caller's outputs.
    void deliver();

private:
    struct PlaneCopy {
        Surface from;
        Surface to;
        int plane;
        std::size_t row_bytes;
        RowChoice rows;
    };

    template <class Rows>
    void copy(const std::vector<PlaneCopy>& planes, cpu::Team::Then then, const Rows& rows_of);

    cpu::Team team_;
    Ring inputs_{2};
    Block outputs_{Block::Kind::pinned};
    std::array<Event, most_bands> written_;
    std::vector<PlaneCopy> input_copies_;
    std::vector<PlaneCopy> output_copies_;
    int bands_ = 1;
    int tallest_ = 0;
};

}  // namespace framepass::cuda
