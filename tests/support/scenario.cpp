#include "support/scenario.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <sstream>
#include <stdexcept>

#include "reference/reference.hpp"
#include "support/random.hpp"

namespace framepass::test {
namespace {

constexpr std::size_t samples_for_bias = 256;

/// By their bits, since a box may hold NaN.
bool same_boxes(const std::vector<Detection>& a, const std::vector<Detection>& b) {
    return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

/// What values refer to, beside the stages.
struct ValueStore {
    std::deque<std::string> names;
    std::deque<std::vector<double>> lists;
};

/// The live values that turn stage `before` into `after`, with no count in their names.
std::vector<Value> changes(const Stage& before, const Stage& after, ValueStore& store) {
    std::vector<Value> values;
    values.reserve(2);
    const auto compare = [&]<typename Kind, typename Field>(const char* name, Field Kind::* field,
                                                            const auto& data_of) {
        const auto* stage = std::get_if<Kind>(&after);
        if (stage != nullptr && stage->*field != std::get<Kind>(before).*field)
            values.push_back({name, data_of(stage->*field)});
    };
    const auto list = [&](const auto& numbers) {
        return std::span<const double>(store.lists.emplace_back(numbers.begin(), numbers.end()));
    };
    compare("gamma", &Gamma::exponent, std::identity());
    compare("gain.factor", &Gain::factor, std::identity());
    compare("enhance.max_gain", &Enhance::max_gain, std::identity());
    compare("enhance.enabled", &Enhance::enabled, std::identity());
    compare("white_balance.gains", &WhiteBalance::gains,
            [&](const auto& gains) { return list(*gains); });
    compare("warp", &Warp::matrix, list);
    compare("curve", &Curve::values, list);
    compare("crop.area", &Crop::area, list);
    compare("undistort.camera", &Undistort::camera,
            [](const Camera& camera) { return std::cref(camera); });
    const auto* overlay = std::get_if<Overlay>(&after);
    if (overlay != nullptr &&
        !same_boxes(overlay->detections, std::get<Overlay>(before).detections)) {
        values.push_back({"overlay", std::span<const Detection>(overlay->detections)});
    }
    return values;
}

/// The live values that turn `before` into `after`. They refer to `after`, and to `store`.
std::vector<Value> values_between(const std::vector<Stage>& before, const std::vector<Stage>& after,
                                  ValueStore& store) {
    std::vector<Value> values;
    for (auto stage = after.begin(); stage != after.end(); ++stage) {
        const auto alike = [&](const Stage& other) { return other.index() == stage->index(); };
        for (const Value& value : changes(before.at(stage - after.begin()), *stage, store)) {
            std::string& name = store.names.emplace_back(value.name);
            if (std::ranges::count_if(after, alike) > 1) {
                name.insert(std::min(name.find('.'), name.size()),
                            '[' + std::to_string(std::count_if(after.begin(), stage, alike)) + ']');
            }
            values.push_back({name, value.data});
        }
    }
    return values;
}

/// Whether an 8-bit intermediate may come before the output's own rounding.
bool may_round_twice(const Format& input, const std::vector<Stage>& stages) {
    using reference::holds;
    return std::ranges::any_of(stages,
                               holds<Resize, Letterbox, Undistort, Warp, Recipe, Overlay>) ||
           (input.bits() == 8 && std::ranges::any_of(stages, holds<Crop, Flip, Rotate>));
}

std::string difference(const std::vector<Bytes>& ours, const std::vector<Bytes>& first) {
    for (std::size_t i = 0; i < ours.size(); ++i) {
        if (ours[i] == first[i]) continue;
        const auto [mine, theirs] = std::ranges::mismatch(ours[i], first[i]);
        if (ours[i].size() != first[i].size())
            return "item " + std::to_string(i) + ": another size";
        return "item " + std::to_string(i) + ": byte " + std::to_string(mine - ours[i].begin()) +
               " is " + std::to_string(*mine) + ", not " + std::to_string(*theirs);
    }
    return {};
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Scenario& scenario) {
    constexpr std::size_t most_items = 6;
    constexpr std::size_t most_text = 3000;
    const std::string text = to_string(scenario.stages);
    stream << scenario.input.to_string() << " -> " << text.substr(0, most_text) << " -> "
           << scenario.output.to_string();
    for (std::size_t i = 0; i < std::min(scenario.items.size(), most_items); ++i) {
        const ScenarioItem& item = scenario.items[i];
        stream << "\n  item " << i << ": " << to_string(item.size) << " at " << item.input << " to "
               << to_string(reference::output_size(item.size, item.stages));
        if (item.in_place) stream << " in place";
        if (!item.in_place) stream << " at " << item.output;
        if (to_string(item.stages) != text)
            stream << "\n    with values: " << to_string(item.stages).substr(0, most_text);
    }
    return stream;
}

std::vector<Bytes> run(const Scenario& scenario, const Target& target, int threads,
                       std::uint8_t poison, bool prepared) {
    Device device = target.device;
    if (device.kind == DeviceKind::cpu) device.threads = threads;
    const Pipeline pipeline(scenario.input, scenario.stages, scenario.output, device);

    ValueStore store;
    std::deque<std::vector<Value>> item_values;
    std::vector<PlacedFrame> inputs;
    std::vector<PlacedFrame> outputs;
    std::vector<Item> items;
    for (const ScenarioItem& item : scenario.items) {
        inputs.emplace_back(target, scenario.input, item.size, item.input, poison)
            .store(item.frame);
        outputs.push_back(item.in_place
                              ? inputs.back()
                              : PlacedFrame(target, pipeline.output_format(),
                                            reference::output_size(item.size, item.stages),
                                            item.output, poison));
        item_values.push_back(values_between(scenario.call_stages, item.stages, store));
        items.push_back({inputs.back().view(), outputs.back().view(), item_values.back()});
    }
    const std::vector<Value> values = values_between(scenario.stages, scenario.call_stages, store);

    // Preparing for less than the call brings must cost time only.
    if (prepared) pipeline.prepare(scenario.items.front().size);
    if (items.size() == 1 && items[0].values.empty()) {
        pipeline.run(items[0].input, items[0].output, nullptr, values);
    } else {
        pipeline.run(items, nullptr, values);
    }

    std::vector<Bytes> results;
    for (std::size_t i = 0; i < items.size(); ++i) {
        results.push_back(outputs[i].load());
        if (!scenario.items[i].in_place && inputs[i].load() != scenario.items[i].frame)
            throw std::runtime_error("the input of item " + std::to_string(i) + " was written");
    }
    return results;
}

std::string Harness::judge(const Scenario& scenario, const ScenarioItem& item,
                           const Bytes& output) {
    const reference::Verdict verdict = reference::judge(
        reference::evaluate(scenario.input, item.stages, scenario.output, item.size, item.frame),
        output);
    if (!verdict.fault.empty() || verdict.counted < samples_for_bias) return verdict.fault;
    bias_sum_ += verdict.bias;
    ++bias_frames_;
    if (may_round_twice(scenario.input, item.stages) || std::abs(verdict.bias) < 0.05) return {};
    return "a bias of " + std::to_string(verdict.bias) + " levels";
}

std::string Harness::check(const Scenario& scenario) {
    Random random(scenario.variation);
    std::vector<Bytes> first;
    for (std::size_t t = 0; t < targets_.size(); ++t) {
        const int threads = random.pick({1, 1, 1, 1, 2, 2, 3, 5});
        // A byte that is left unwritten, or comes from padding, then differs between targets.
        const auto poison = static_cast<std::uint8_t>(0xFF - 0x25 * t);
        std::ostringstream where;
        where << targets_[t] << ", " << threads << " threads";
        std::vector<Bytes> outputs;
        try {
            outputs = run(scenario, targets_[t], threads, poison, random.chance(0.2));
        } catch (const std::exception& error) {
            return where.str() + ": " + error.what();
        }
        if (sabotage_) sabotage_(t, outputs.back());
        if (t == 0) first = outputs;
        if (const std::string fault = difference(outputs, first); !fault.empty()) {
            where << ", differs from " << targets_[0] << " in " << fault;
            return where.str();
        }
    }
    for (std::size_t i = 0; scenario.judged && i < first.size(); ++i) {
        if (const std::string fault = judge(scenario, scenario.items[i], first[i]); !fault.empty())
            return "item " + std::to_string(i) + " is out of tolerance: " + fault;
    }
    return {};
}

std::string Harness::check_bias() const {
    // One frame's bias is at most a level; that much is left to chance.
    if (std::abs(bias_sum_) <= 1 + 0.01 * bias_frames_) return {};
    return "a mean bias of " + std::to_string(bias_sum_ / bias_frames_) + " levels over " +
           std::to_string(bias_frames_) + " frames";
}

}  // namespace framepass::test
