// The Markdown report, on standard output.
#pragma once

#include <string>

#include "job.hpp"
#include "measure.hpp"

namespace framepass::bench {

/// The hardware, the versions, the method and the table's head.
void print_heading(const std::string& picture, int rounds);

/// Returns whether the outputs were right and everything could be timed.
[[nodiscard]] bool print_row(const Job& job, const Result& result);

void print_failure(const Job& job, const std::string& cause);

}  // namespace framepass::bench
