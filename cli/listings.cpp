#include "listings.hpp"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include <framepass/catalog.hpp>
#include <framepass/device.hpp>
#include <framepass/format.hpp>

namespace framepass::cli {
namespace {

using Rows = std::vector<std::pair<std::string, std::string>>;

std::string two_columns(const Rows& rows) {
    std::size_t width = 0;
    for (const auto& [left, right] : rows) width = std::max(width, left.size());
    std::string text;
    for (const auto& [left, right] : rows) {
        const std::size_t gap = right.empty() ? 0 : width + 2 - left.size();
        text.append(left).append(gap, ' ').append(right).append("\n");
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

/// What follows the pattern in a raw format's name, such as "12_mipi". Empty for other formats.
std::string raw_suffix(const std::string& name) {
    const bool raw = Format(name).kind() == FormatKind::bayer || name.starts_with("mono");
    return raw ? name.substr(4) : "";
}

/// As many of the other names as fit beside a format.
std::string some_aliases(const FormatInfo& format) {
    constexpr std::size_t room = 38;
    std::string text;
    for (const std::string& alias : format.aliases) {
        if (alias.starts_with("V4L2_") || Format(alias) != Format(format.name)) continue;
        if (text.size() + alias.size() > room) continue;
        text.append(text.empty() ? "" : " ").append(alias);
    }
    return text;
}

std::string with_parameters(const auto& info) {
    Rows rows;
    for (const ParameterInfo& parameter : info.parameters) rows.push_back(explain(parameter));
    return info.summary + "\n\n" + signature(info.name, info.parameters) + "\n" + two_columns(rows);
}

}  // namespace

std::string list_formats() {
    constexpr std::size_t name_width = 10;
    Rows plain;
    Rows raw;
    std::map<std::string, std::size_t> raw_rows;  // by suffix
    for (const FormatInfo& format : format_catalog()) {
        const std::string suffix = raw_suffix(format.name);
        if (suffix.empty()) {
            std::string left = format.name;
            left.resize(std::max(name_width, left.size() + 1), ' ');
            plain.emplace_back(left + format.summary + (format.readable ? "" : " (output only)"),
                               some_aliases(format));
        } else if (const auto [row, is_new] = raw_rows.emplace(suffix, raw.size()); is_new) {
            raw.emplace_back(format.name, some_aliases(format));
        } else {
            raw[row->second].first.append(" ").append(format.name);
        }
    }
    return two_columns(plain) +
           "\nRaw, by its top-left 2x2 cell, with other names of each line's first:\n" +
           two_columns(raw) +
           "\nV4L2, GenICam, ROS, GStreamer and FFmpeg names work too; some are on the right.\n"
           "`framepass formats NAME` shows a format's parameters and all its names.\n";
}

std::string describe_format(std::string_view name) {
    const std::vector<FormatInfo> catalog = format_catalog();
    const FormatInfo& format = *std::ranges::find(catalog, Format(name).name(), &FormatInfo::name);
    std::map<std::string, std::string> names;  // by what they mean
    for (const std::string& alias : format.aliases) {
        names[Format(alias).to_string()].append(" ").append(alias);
    }
    std::string text = with_parameters(format);
    for (const auto& [meaning, aliases] : names) {
        text.append("\nOther names of ")
            .append(meaning)
            .append(":\n ")
            .append(aliases)
            .append("\n");
    }
    return text;
}

std::string list_stages() {
    Rows rows;
    for (const StageInfo& stage : stage_catalog()) rows.emplace_back(stage.name, stage.summary);
    return two_columns(rows) + "\n`framepass stages NAME` shows a stage's parameters.\n";
}

std::string describe_stage(std::string_view name) { return with_parameters(stage_info(name)); }

std::string list_devices() {
    Rows rows;
    for (const DeviceInfo& info : available_devices()) {
        rows.emplace_back(to_string(info.device), info.description);
    }
    return two_columns(rows);
}

}  // namespace framepass::cli
