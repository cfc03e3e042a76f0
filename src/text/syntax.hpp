// The one grammar of formats and stages: name(value, key=value) | name ...
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace framepass {

/// A value before its parameter gives it a type: a word or a [list].
struct Term {
    bool is_list = false;
    std::string word{};
    std::vector<Term> items{};
};

struct Argument {
    std::string key;  // empty if positional
    Term value;
};

struct Invocation {
    std::string name;
    std::vector<Argument> arguments;
};

std::vector<Invocation> parse_invocations(std::string_view text);

/// `word`, in quotes if it would not read back as one word.
std::string quoted_if_needed(std::string_view word);

}  // namespace framepass
