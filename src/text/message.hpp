// Builds messages and prints numbers the same way in every locale.
#pragma once

#include <concepts>
#include <span>
#include <string>
#include <string_view>

#include "framepass/error.hpp"
#include "framepass/size.hpp"

namespace framepass {

inline std::string as_text(std::string_view text) { return std::string(text); }
inline std::string as_text(Size size) { return to_string(size); }
template <std::integral T>
std::string as_text(T number) {
    return std::to_string(number);
}
/// The shortest text that reads back to the same number.
std::string as_text(double number);
std::string as_text(float number);

template <class... Parts>
std::string concat(const Parts&... parts) {
    std::string text;
    (text.append(as_text(parts)), ...);
    return text;
}

/// Throws the error for a caller's mistake.
template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
    throw Error(ErrorKind::invalid_argument, concat(parts...));
}

/// Runs `action`, and puts `context()` before the message of any error from it.
template <class Context, class Action>
decltype(auto) in_context(const Context& context, const Action& action) {
    try {
        return action();
    } catch (const Error& error) {
        throw Error(error.kind(), concat(context(), ": ", error.what()));
    }
}

std::string lower_case(std::string_view text);
std::string join(std::span<const std::string> parts, std::string_view separator);

/// Refuses `name`, suggesting the nearest of `known` or else listing them.
[[noreturn]] void refuse_unknown(std::string_view what, std::string_view name,
                                 std::span<const std::string> known);

}  // namespace framepass
