#pragma once

#include "format/table.hpp"
#include "text/declaration.hpp"

namespace framepass {

/// The options that a row takes, tied to `options`.
Declaration declare(const FormatRow& row, FormatOptions& options);

/// Refuses options that the format does not take, and values that make no sense.
void check_options(const Format& format);

/// `options`, with each that `overrides` sets replaced.
FormatOptions merged(FormatOptions options, const FormatOptions& overrides);

}  // namespace framepass
