// What formats and stages exist, for help texts and language bindings.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace framepass {

struct ParameterInfo {
    std::string name;
    std::string type;           // such as "number", "WxH" or "bilinear|malvar"
    std::string default_value;  // in the text form; empty if there is none
    std::string help;
    bool required = false;
};

struct StageInfo {
    std::string name;
    std::string summary;
    std::vector<ParameterInfo> parameters;  // in positional order
};

struct FormatInfo {
    std::string name;
    std::string summary;
    std::vector<std::string> aliases;  // its names in other libraries
    bool readable = true;              // every format is writable
    std::vector<ParameterInfo> parameters;
};

[[nodiscard]] std::vector<StageInfo> stage_catalog();
[[nodiscard]] std::vector<FormatInfo> format_catalog();

/// One stage, in any letter case. The error for an unknown name suggests the nearest.
[[nodiscard]] StageInfo stage_info(std::string_view name);

[[nodiscard]] std::string_view version();

}  // namespace framepass
