// Shares each pass out among threads, in bands of rows.
#include "cpu/backend.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <cstring>

#include "cpu/instruction_sets.hpp"
#include "cpu/scratch.hpp"
#include "cpu/team.hpp"

namespace framepass::cpu {
namespace {

// Pixels read and written. Less than this is done before a sleeping thread wakes.
constexpr std::size_t pixels_per_thread = 1 << 18;

std::size_t area(const Surface& surface) {
    return static_cast<std::size_t>(surface.width) * surface.height;
}

std::size_t row_floats(const Pass& pass, const Frame& frame, const ColumnTaps& columns) {
    if (pass.stencil == Stencil::menon) return menon_floats;
    return pass.source.packing == Packing::raw ? site_cache_floats(frame.source.width)
                                               : 8 * columns.plane_floats();
}

// One core of a Xeon writes a frame that is well past its L2 a fifth faster around the caches, even
// if the L3 holds it. On AMD's CPUs the L3 is much the faster.
bool should_stream([[maybe_unused]] const PlannedPass& planned,
                   [[maybe_unused]] const Frame& frame) {
#ifdef __x86_64__
    const std::size_t bytes =
        static_cast<std::size_t>(std::abs(frame.target.stride[0])) * frame.target.height;
    return planned.target == Buffer::output && bytes >= 4 << 20 &&
           frame.source.data[0] != frame.target.data[0] && __builtin_cpu_is("intel");
#else
    return false;
#endif
}

// One thread's memory, and the job that it has set up there.
class alignas(64) Member {
public:
    void begin_pass(std::size_t items) {
        job_.pass = nullptr;
        totals_.assign(items, Totals{});
    }

    const Job& job_for(const Call& call, std::size_t pass_index, std::size_t item,
                       const Reading* readings) {
        if (job_.pass && item == item_) return job_;
        job_.pass = nullptr;
        const PlannedPass& planned = call.plan().passes[pass_index];
        const Frame& frame = call.frames(pass_index)[item];
        const std::byte* values = call.values().data() + frame.values;
        const std::span<const Box> boxes = call.boxes().subspan(frame.first_box, frame.box_count);
        if (planned.overlay >= 0) box_index_.build(boxes, size_of(frame.target));

        columns_.resize(call.plan().passes.size());
        ColumnTaps& columns = columns_[pass_index];
        if (planned.pass.sampler == Sampler::separable) {
            columns.build(call.axes(frame, planned.pass).x, frame.target.width);
        }
        std::uint8_t* rows =
            rows_.reserve(row_floats(planned.pass, frame, columns) * sizeof(float));
        item_ = item;
        job_ = {&planned.pass,
                frame,
                values,
                readings,
                boxes.data(),
                &box_index_,
                &columns,
                reinterpret_cast<float*>(rows),
                should_stream(planned, frame),
                &totals_[item]};
        return job_;
    }

    void add_totals_to(Totals& sum, std::size_t item) const {
        for (int c = 0; c < 3; ++c) {
            sum.sums[c] += totals_[item].sums[c];
            sum.counts[c] += totals_[item].counts[c];
        }
        sum.brightest = std::max(sum.brightest, totals_[item].brightest);
    }

    void reserve_boxes(std::size_t count, Size size) { box_index_.reserve(count, size); }

private:
    Job job_{};
    std::size_t item_ = 0;
    BoxIndex box_index_;
    std::vector<ColumnTaps> columns_;
    Scratch rows_;
    std::vector<Totals> totals_;
};

}  // namespace

class Workspace {
public:
    explicit Workspace(int threads) : team_(threads), members_(threads) {}

    void prepare(const Call& largest, const Capacity& capacity) {
        team_.start();
        reserve(largest);
        for (std::size_t pass = 0; pass < largest.plan().passes.size(); ++pass) {
            for (Member& member : members_) {
                member.begin_pass(largest.items().size());
                const Job& job = member.job_for(largest, pass, 0, nullptr);
                if (largest.plan().passes[pass].overlay < 0) continue;
                member.reserve_boxes(capacity.detections, size_of(job.frame.target));
            }
        }
    }

    void run(Call& call, std::span<const Kernel> kernels) {
        call.place(reserve(call));
        for (std::size_t pass = 0; pass < kernels.size(); ++pass) {
            run_pass(call, pass, kernels[pass],
                     pass + 1 < kernels.size() ? Team::Then::spin : Team::Then::sleep);
        }
    }

private:
    std::uint8_t* reserve(const Call& call) {
        readings_.resize(call.items().size() * call.plan().meters);
        return scratch_.reserve(call.scratch_bytes());
    }

    void run_pass(const Call& call, std::size_t pass_index, Kernel kernel, Team::Then then) {
        const std::span<const Frame> frames = call.frames(pass_index);
        // The same for every pass of a call, so that the last one puts to sleep what the others
        // woke.
        std::size_t pixels = 0;
        for (const Call::BoundItem& item : call.items()) {
            pixels += area(item.input) + area(item.output);
        }
        const int threads = static_cast<int>(
            std::clamp<std::size_t>(pixels / pixels_per_thread, 1, members_.size()));
        const auto members = std::span(members_).first(threads);
        for (Member& member : members) member.begin_pass(frames.size());

        // Several bands for each thread even out their speeds.
        const std::size_t bands =
            threads == 1 ? 1 : (std::size_t{4} * threads + frames.size() - 1) / frames.size();
        const std::size_t meters = call.plan().meters;
        team_.run(threads, frames.size() * bands, then, [&](int member, std::size_t index) {
            const std::size_t item = index / bands;
            const int height = frames[item].target.height;
            const auto edge = [&](std::size_t band) {
                return std::min(height, static_cast<int>((height + 1) / 2 * band / bands * 2));
            };
            const int top = edge(index % bands);
            const int bottom = edge(index % bands + 1);
            if (top == bottom) return;
            kernel(
                members[member].job_for(call, pass_index, item, readings_.data() + item * meters),
                top, bottom);
            hwy::FlushStream();
        });

        const Pass& pass = call.plan().passes[pass_index].pass;
        for (std::size_t item = 0; pass.meters && item < frames.size(); ++item) {
            Totals totals{};
            for (const Member& member : members) member.add_totals_to(totals, item);
            readings_[item * meters + pass.meter] = scalar::reading_for(totals, pass);
        }
    }

    Team team_;
    std::vector<Member> members_;
    Scratch scratch_;
    std::vector<Reading> readings_;
};

Backend::Backend(const Plan& plan, const Device& device) : threads_(threads_for(device)) {
    const Build& build = build_for(device.instruction_set);
    for (const PlannedPass& planned : plan.passes) {
        kernels_.push_back(build.choose_kernel(planned.pass));
    }
}

Backend::~Backend() = default;

void Backend::prepare(const Call& largest, const Capacity& capacity) {
    std::vector<Shelf<Workspace>::Loan> loans;
    while (std::ssize(loans) < capacity.streams) {
        loans.push_back(workspaces_.borrow(threads_));
        loans.back()->prepare(largest, capacity);
    }
}

void Backend::run(Call& call) { workspaces_.borrow(threads_)->run(call, kernels_); }

}  // namespace framepass::cpu
