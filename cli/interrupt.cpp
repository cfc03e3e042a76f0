#include "interrupt.hpp"

#include <unistd.h>

#include <array>
#include <climits>
#include <csignal>

namespace framepass::cli {
namespace {

std::array<char, PATH_MAX> path_to_remove{};  // a handler may not allocate

extern "C" void remove_and_end(int signal_number) {
    ::unlink(path_to_remove.data());
    std::signal(signal_number, SIG_DFL);
    std::raise(signal_number);
}

}  // namespace

void report_write_signals_as_errors() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

void remove_on_interrupt(const std::filesystem::path& path) {
    if (path.empty()) return;
    path.native().copy(path_to_remove.data(), path_to_remove.size() - 1);
    for (const int signal_number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
        // One that was ignored, as under nohup, stays so.
        if (std::signal(signal_number, remove_and_end) == SIG_IGN) {
            std::signal(signal_number, SIG_IGN);
        }
    }
}

}  // namespace framepass::cli
