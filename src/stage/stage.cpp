// What is done alike for every stage: parsing, printing, help and lowering.
#include "stage/stage.hpp"

#include <algorithm>
#include <utility>

#include "framepass/catalog.hpp"
#include "framepass/limits.hpp"

namespace framepass {
namespace {

// The declaration refers to `stage`.
Declaration declare_any(Stage& stage) {
    return std::visit([](auto& held) { return declare(held); }, stage);
}

template <std::size_t... Index>
std::vector<Stage> default_stages(std::index_sequence<Index...> /*all*/) {
    return {Stage(std::in_place_index<Index>)...};
}

std::vector<Stage> default_stages() {
    return default_stages(std::make_index_sequence<std::variant_size_v<Stage>>());
}

Stage stage_named(std::string_view name) {
    std::vector<std::string> names;
    for (Stage& stage : default_stages()) {
        names.emplace_back(declare_any(stage).name);
        if (names.back() == lower_case(name)) return stage;
    }
    refuse_unknown("stage", name, names);
}

StageInfo info_of(Stage stage) {
    const Declaration declaration = declare_any(stage);
    return {std::string(declaration.name), std::string(declaration.summary), declaration.help()};
}

void check_count(std::size_t count) {
    if (count > max_stages) refuse(count, " stages are past the limit of ", max_stages);
}

}  // namespace

std::vector<Stage> parse_stages(std::string_view text) {
    const std::vector<Invocation> invocations = parse_invocations(text);
    check_count(invocations.size());
    std::vector<Stage> stages;
    for (const Invocation& invocation : invocations) {
        stages.push_back(stage_named(invocation.name));
        declare_any(stages.back()).assign(invocation.arguments);
    }
    return stages;
}

std::string to_string(const Stage& stage) {
    Stage given = stage;
    Stage defaults = default_stages()[stage.index()];
    return declare_any(given).print(declare_any(defaults));
}

std::string to_string(std::span<const Stage> stages) {
    std::vector<std::string> texts;
    for (const Stage& stage : stages) texts.push_back(to_string(stage));
    return join(texts, " | ");
}

std::vector<StageInfo> stage_catalog() {
    std::vector<StageInfo> result;
    for (Stage& stage : default_stages()) result.push_back(info_of(std::move(stage)));
    return result;
}

StageInfo stage_info(std::string_view name) { return info_of(stage_named(name)); }

Program lower_stages(const Format& input, std::span<const Stage> stages, bool gray_output) {
    check_count(stages.size());
    const bool names_demosaic = std::ranges::any_of(
        stages, [](const Stage& stage) { return std::holds_alternative<Demosaic>(stage); });
    ProgramBuilder builder(input, gray_output, names_demosaic);
    std::vector<Stage> defaults = default_stages();
    for (const Stage& stage : stages) {
        const std::string_view name = declare_any(defaults[stage.index()]).name;
        builder.begin_stage(name);
        in_context([&] { return name; },
                   [&] { std::visit([&](const auto& held) { lower(held, builder); }, stage); });
    }
    return std::move(builder).finish();
}

Format natural_output(const Format& input, std::span<const Stage> stages) {
    const Program program = lower_stages(input, stages, false);
    if (program.for_network) return Format("chw_f32");
    return Format(program.channels == 1 ? "gray8" : "rgb8");
}

}  // namespace framepass
