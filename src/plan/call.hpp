#pragma once

#include <array>
#include <span>
#include <vector>

#include "format/overlap.hpp"
#include "framepass/pipeline.hpp"
#include "plan/plan.hpp"
#include "plan/settings.hpp"

namespace framepass {

enum class Memory : std::uint8_t { pageable, pinned, device };

/// One call's items and values, checked and bound to a plan. It keeps its memory from call to call.
class Call {
public:
    struct BoundItem {
        // A back end that stages the frames elsewhere changes these before `place`.
        Surface input;
        Surface output;
        std::array<std::size_t, 2> scratch;  // byte offsets of the even and odd buffers
        bool in_place;
        Memory input_memory;  // the CUDA back end finds these out
        Memory output_memory;
    };

    explicit Call(const Plan& plan) : plan_(plan) {}

    /// Throws for anything that would stop the call, so that back ends meet no bad argument.
    void bind(std::span<const Item> items, Values values);
    /// Sizes everything as `bind` would for the largest call, with no frames behind it.
    void bind_largest(std::span<const Size> input_sizes, int detections);
    /// Makes the values this long, which moves what follows them in a table.
    void pad_values(std::size_t bytes) { values_.resize(bytes); }
    /// Fills in the frames' addresses, given `scratch_bytes()` of memory aligned to 256 bytes.
    void place(std::uint8_t* scratch);

    [[nodiscard]] const Plan& plan() const { return plan_; }
    [[nodiscard]] std::span<BoundItem> items() { return items_; }
    [[nodiscard]] std::span<const BoundItem> items() const { return items_; }
    [[nodiscard]] std::size_t scratch_bytes() const { return scratch_bytes_; }
    /// Pass by pass, and item by item within each.
    [[nodiscard]] std::span<const Frame> frames() const { return frames_; }
    [[nodiscard]] std::span<const Frame> frames(std::size_t pass) const {
        return frames().subspan(pass * items_.size(), items_.size());
    }
    [[nodiscard]] std::span<const std::byte> values() const { return values_; }
    [[nodiscard]] std::span<const Box> boxes() const { return boxes_; }
    /// Of a separable pass.
    [[nodiscard]] Axes axes(const Frame& frame, const Pass& pass) const;

private:
    void start(std::size_t item_count);
    void bind_views(const Item& item, int index);
    void bind_values(const Settings& settings, Size input_size, std::size_t index);
    void reserve_scratch(std::size_t index);
    Frame& frame(std::size_t pass, std::size_t item) {
        return frames_[pass * items_.size() + item];
    }

    const Plan& plan_;
    std::vector<BoundItem> items_;
    std::vector<Frame> frames_;
    std::vector<std::byte> values_;  // the allocator aligns this to 16 bytes
    std::vector<Box> boxes_;
    std::size_t scratch_bytes_ = 0;

    Settings call_settings_;
    Settings item_settings_;
    std::vector<Canvas> canvases_;  // before each geometry step, and after the last
    std::vector<Footprint> footprints_;
};

void check_capacity(const Capacity& capacity);

/// A frame's planes one after another from `data`, with rows aligned for the fastest access.
Surface padded_surface(const Layout& layout, Size size, std::uint8_t* data);
/// The memory that takes: a multiple of 256 bytes.
std::size_t padded_bytes(const Layout& layout, Size size);

inline Size size_of(const Surface& surface) { return {surface.width, surface.height}; }

}  // namespace framepass
