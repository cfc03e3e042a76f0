// One call of one pipeline, as plain data, and the harness that checks it on every target.
#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "support/target.hpp"

namespace framepass::test {

struct ScenarioItem {
    Size size{};
    Bytes frame{};
    Placement input{};
    Placement output{};
    bool in_place = false;
    std::vector<Stage> stages{};  // the call's, with this item's own values in them
};

struct Scenario {
    Format input;
    std::vector<Stage> stages;  // what the pipeline is built from
    Format output;
    std::vector<Stage> call_stages{};  // the same, with the call's values in them
    std::vector<ScenarioItem> items{};
    std::uint64_t variation = 0;  // picks each target's thread count, poison and preparation
    bool judged = true;           // by the reference too; not infinities, menon or large frames
};

std::ostream& operator<<(std::ostream& stream, const Scenario& scenario);

/// Each item's output. Throws if the call changes an input, or any byte outside the outputs' rows.
std::vector<Bytes> run(const Scenario& scenario, const Target& target, int threads = 1,
                       std::uint8_t poison = 0xA5, bool prepared = false);

/// Checks that all targets give the same bytes, and that those lie within tolerance.
class Harness {
public:
    /// Changes a target's output before it is checked, to show that the harness can fail.
    using Sabotage = std::function<void(std::size_t target, Bytes& output)>;

    explicit Harness(std::vector<Target> targets = all_targets(), Sabotage sabotage = {})
        : targets_(std::move(targets)), sabotage_(std::move(sabotage)) {}

    /// The first fault, or nothing.
    [[nodiscard]] std::string check(const Scenario& scenario);

    /// A fault if the 8-bit frames so far lean one way. One frame may: an 8-bit intermediate
    /// rounds a flat area all alike.
    [[nodiscard]] std::string check_bias() const;

private:
    std::string judge(const Scenario& scenario, const ScenarioItem& item, const Bytes& output);

    std::vector<Target> targets_;
    Sabotage sabotage_;
    double bias_sum_ = 0;
    int bias_frames_ = 0;
};

}  // namespace framepass::test
