// Numbered calls with frames and values of their own. One CPU thread gives the right results.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <ostream>
#include <vector>

#include "support/target.hpp"

namespace framepass::test {

enum class Memory { pageable, pinned, registered, device };

std::ostream& operator<<(std::ostream& stream, Memory memory);

/// Bytes in one kind of memory. Reading and writing wait for the default stream alone.
class Buffer {
public:
    Buffer(Memory memory, const Bytes& bytes);

    [[nodiscard]] std::uint8_t* data() const { return data_.get(); }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] Bytes load() const;
    void store(const Bytes& bytes) const;

private:
    void copy(void* to, const void* from) const;

    Memory memory_;
    std::size_t size_;
    std::shared_ptr<std::uint8_t> data_;
    std::optional<PinnedRange> registration_;
};

struct Job {
    const char* name;
    const char* input;
    const char* stages;
    const char* output;
    Size size{160, 96};
    int batch = 1;
    int boxes = 0;

    [[nodiscard]] Pipeline pipeline(const Device& device) const;
    [[nodiscard]] Pipeline prepared(const Device& device, Capacity capacity = {}) const;
    [[nodiscard]] Job at(Size other) const;
};

inline std::ostream& operator<<(std::ostream& stream, const Job& job) { return stream << job.name; }

namespace jobs {

inline constexpr Job identity{"identity", "rgb8", "", "rgb8"};
inline constexpr Job gamma{"gamma", "rgb8", "gamma(1)", "rgb8"};
inline constexpr Job letterbox{"letterbox", "nv12(bt709)", "letterbox(48x48)", "chw_f16"};
inline constexpr Job enhance{"enhance", "rgb8", "enhance", "rgb8"};
inline constexpr Job with_scratch{"with_scratch", "rggb8",
                                  "enhance | undistort(matrix=[99,0,80,0,99,48,0,0,1], "
                                  "distortion=[-0.2,0,0,0,0], calibrated_size=160x96)",
                                  "bgr8"};
inline constexpr Job few_boxes{"few_boxes", "rgb8", "overlay", "rgb8", {160, 96}, 1, 5};
// These two are too large for kernel parameters.
inline constexpr Job many_boxes{"many_boxes", "rgb8", "overlay", "rgb8", {160, 96}, 1, 1500};
inline constexpr Job big_batch{"big_batch", "uyvy(bt601)", "gamma(1) | resize(16x8)",
                               "rgb8",      {32, 24},      200};

inline constexpr std::array all{gamma,     letterbox,  enhance,  with_scratch,
                                few_boxes, many_boxes, big_batch};

}  // namespace jobs

inline std::string job_name(const testing::TestParamInfo<Job>& info) { return info.param.name; }

/// One call of a job. Its pixels and all its values follow from `number`.
class Workload {
public:
    Workload(const Job& job, int number, Memory inputs, Memory outputs);
    Workload(const Job& job, int number, Memory memory) : Workload(job, number, memory, memory) {}
    Workload(const Workload&) = delete;
    Workload& operator=(const Workload&) = delete;

    [[nodiscard]] std::span<const Item> items() const { return items_; }
    [[nodiscard]] Values values() const { return values_; }
    [[nodiscard]] const Buffer& input() const { return input_; }
    [[nodiscard]] const Buffer& output() const { return output_; }
    [[nodiscard]] const Bytes& expected() const { return expected_; }

    void run(const Pipeline& pipeline, Stream stream = nullptr) const {
        pipeline.run(items_, stream, values_);
    }

    /// Overwrites what the values refer to, as a caller may once a call has returned.
    void spoil_values();
    void spoil_input() const { input_.store(Bytes(input_.size(), 0xFF)); }
    /// Checks the output, and blanks it for another run.
    [[nodiscard]] testing::AssertionResult is_right() const;

private:
    void choose_values(const Job& job, const Pipeline& pipeline, int number);

    Pipeline judge_;
    Bytes expected_;
    Buffer input_;
    Buffer output_;
    Camera camera_;
    std::vector<Detection> detections_;
    std::vector<Value> values_;
    std::vector<Value> odd_items_values_;
    std::vector<Item> items_;
};

/// Numbered from 0.
std::deque<Workload> workloads(const Job& job, int count, Memory memory);

/// Runs each workload `repeats` times on a thread of its own, all at once, and checks every result.
void expect_right_on_threads(const std::deque<Workload>& loads, int repeats,
                             const std::function<void(const Workload&)>& run_and_wait);

/// Runs 100,000 crops of random sizes and places, unprepared, and counts the allocations that come
/// after the largest.
long late_allocations_over_random_crops(const Device& device, Memory memory);

/// Resizes a pageable frame whose unread rows fault when they are touched.
void expect_only_sampled_rows_are_read(const Device& device);

}  // namespace framepass::test
