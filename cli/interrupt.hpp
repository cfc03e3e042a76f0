#pragma once

#include <filesystem>

namespace framepass::cli {

/// Turns a closed pipe and a file-size limit, which would end the process, into write errors.
void report_write_signals_as_errors();

/// Has Ctrl-C, a hang-up or a termination remove this file first. An empty path is no file.
void remove_on_interrupt(const std::filesystem::path& path);

}  // namespace framepass::cli
