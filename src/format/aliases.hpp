#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace framepass {

/// Another library's name for one of our formats.
struct Alias {
    std::string name;
    std::string format;  // in the text form, so it may set options, as in "i420(range=full)"
};

const std::vector<Alias>& format_aliases();

/// By its exact spelling, or else in any letter case if that leaves one meaning; null if unknown.
const Alias* find_alias(std::string_view name);

}  // namespace framepass
