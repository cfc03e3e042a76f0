#include "listings.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <framepass/catalog.hpp>
#include <framepass/device.hpp>

namespace framepass::cli {
namespace {

using Rows = std::vector<std::pair<std::string, std::string>>;

std::string two_columns(const Rows& rows) {
    std::size_t width = 0;
    for (const auto& [left, right] : rows) width = std::max(width, left.size());
    std::string text;
    for (const auto& [left, right] : rows) {
        text.append(left).append(width + 2 - left.size(), ' ').append(right).append("\n");
    }
    return text;
}

/// Such as "letterbox(size, fill=114, antialias=false)".
std::string signature(const std::string& name, const std::vector<ParameterInfo>& parameters) {
    if (parameters.empty()) return name;
    std::string text = name + "(";
    for (const ParameterInfo& parameter : parameters) {
        if (!text.ends_with('(')) text += ", ";
        text += parameter.name;
        if (!parameter.required) text.append("=").append(parameter.default_value);
    }
    return text + ")";
}

std::pair<std::string, std::string> explain(const ParameterInfo& parameter) {
    return {"  " + parameter.name + ": " + parameter.type, parameter.help};
}

}  // namespace

std::string list_formats() {
    Rows formats;
    Rows parameters;
    for (const FormatInfo& format : format_catalog()) {
        formats.emplace_back(signature(format.name, format.parameters),
                             format.summary + (format.readable ? "" : " (output only)"));
        for (const ParameterInfo& parameter : format.parameters) {
            if (std::ranges::count(parameters, explain(parameter)) == 0) {
                parameters.push_back(explain(parameter));
            }
        }
    }
    return two_columns(formats) + "\nParameters:\n" + two_columns(parameters);
}

std::string list_stages() {
    Rows rows;
    for (const StageInfo& stage : stage_catalog()) rows.emplace_back(stage.name, stage.summary);
    return two_columns(rows) + "\n`framepass stages NAME` shows a stage's parameters.\n";
}

std::string describe_stage(std::string_view name) {
    const StageInfo stage = stage_info(name);
    Rows rows;
    for (const ParameterInfo& parameter : stage.parameters) rows.push_back(explain(parameter));
    return stage.summary + "\n\n" + signature(stage.name, stage.parameters) + "\n" +
           two_columns(rows);
}

std::string list_devices() {
    Rows rows;
    for (const DeviceInfo& info : available_devices()) {
        rows.emplace_back(to_string(info.device), info.description);
    }
    return two_columns(rows);
}

}  // namespace framepass::cli
