#pragma once

#include <stdexcept>
#include <string>

namespace framepass {

enum class ErrorKind {
    invalid_argument,  // a bad format, stage, value, size or view
    file,              // a file that cannot be read, understood or written
    device,            // no such device, or the CUDA driver failed
    out_of_memory,     // the pipeline still works afterwards
};

/// The one exception type that framepass throws. Arguments are checked before any pixel is written.
class Error : public std::runtime_error {
public:
    Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

    [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

private:
    ErrorKind kind_;
};

}  // namespace framepass
