#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string_view>

#include "framepass/error.hpp"

namespace framepass::test {

/// Whether `action` throws an `Error` of this kind whose message holds `cause`.
inline testing::AssertionResult refuses(const std::function<void()>& action, std::string_view cause,
                                        ErrorKind kind = ErrorKind::invalid_argument) {
    try {
        action();
    } catch (const Error& error) {
        if (error.kind() != kind)
            return testing::AssertionFailure() << "another kind of error: " << error.what();
        if (std::string_view(error.what()).find(cause) != std::string_view::npos)
            return testing::AssertionSuccess();
        return testing::AssertionFailure() << "'" << cause << "' is not in: " << error.what();
    }
    return testing::AssertionFailure() << "no error about '" << cause << "'";
}

}  // namespace framepass::test
