#include "framepass/pipeline.hpp"

#include <new>

#include "cpu/backend.hpp"
#include "cuda/backend.hpp"
#include "plan/call.hpp"
#include "plan/describe.hpp"
#include "runtime/float_environment.hpp"
#include "runtime/shelf.hpp"
#include "stage/stage.hpp"

namespace framepass {
namespace {

// What every entry point that computes or allocates runs inside.
template <class Action>
decltype(auto) guarded(const Action& action) {
    const DefaultFloatEnvironment environment;
    try {
        return action();
    } catch (const std::bad_alloc&) {
        throw Error(ErrorKind::out_of_memory, "out of host memory");
    }
}

}  // namespace

class Pipeline::Engine {
public:
    Engine(const Format& input, std::vector<Stage> chain, const Format& output, const Device& where)
        : stages(std::move(chain)),
          device(where),
          plan(make_plan(input, lower_stages(input, stages, has_one_channel(output)), output)),
          cpu_(plan, device),
          gpus_(plan, device) {}

    void prepare(Size input_size, const Capacity& capacity) {
        std::vector<Shelf<Call>::Loan> calls;
        while (calls.empty() || std::ssize(calls) < capacity.streams) {
            calls.push_back(calls_.borrow(plan));
            calls.back()->bind_largest(input_size, capacity);
        }
        if (device.kind != DeviceKind::cuda) cpu_.prepare(*calls[0], capacity);
        if (device.kind != DeviceKind::cpu) gpus_.prepare(*calls[0], capacity);
    }

    void run(std::span<const Item> items, Stream stream, Values values) {
        const Shelf<Call>::Loan call = calls_.borrow(plan);
        call->bind(items, values);
        if (items.empty()) return;
        if (const std::optional<int> gpu = gpus_.choose_gpu(*call)) {
            gpus_.run(*gpu, *call, stream);
        } else {
            cpu_.run(*call);
        }
    }

    const std::vector<Stage> stages;
    const Device device;
    const Plan plan;

private:
    Shelf<Call> calls_;
    cpu::Backend cpu_;
    cuda::Backend gpus_;
};

Pipeline::Pipeline(const Format& input, std::vector<Stage> stages, const Format& output,
                   const Device& device)
    : engine_(guarded(
          [&] { return std::make_shared<Engine>(input, std::move(stages), output, device); })) {}

void Pipeline::prepare(Size input_size, const Capacity& capacity) const {
    guarded([&] { engine_->prepare(input_size, capacity); });
}

void Pipeline::run(const View& input, const View& output, Stream stream, Values values) const {
    const Item item{.input = input, .output = output};
    run({&item, 1}, stream, values);
}

void Pipeline::run(std::span<const Item> items, Stream stream, Values values) const {
    guarded([&] { engine_->run(items, stream, values); });
}

Size Pipeline::output_size(Size input_size) const {
    return output_size_of(engine_->plan.program, input_size);
}

const Format& Pipeline::input_format() const { return engine_->plan.input; }
const Format& Pipeline::output_format() const { return engine_->plan.output; }
const std::vector<Stage>& Pipeline::stages() const { return engine_->stages; }
const Device& Pipeline::device() const { return engine_->device; }

std::vector<std::string> Pipeline::live_values() const {
    return live_value_names(engine_->plan.program);
}

std::string Pipeline::describe(Size input_size) const {
    return guarded([&] { return framepass::describe(engine_->plan, input_size); });
}

}  // namespace framepass
