#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

namespace framepass::io {

/// A file that gets its name only in `commit`, so that a failure never costs an older one.
/// "-" (standard output), pipes and devices are written directly.
class OutputFile {
public:
    OutputFile(const std::filesystem::path& path, bool replace);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const std::filesystem::path& unfinished_path() const { return unfinished_; }
    [[nodiscard]] bool can_seek() const { return !target_.empty(); }

    void write(std::span<const std::byte> bytes) const;
    void seek(std::int64_t offset) const;
    void commit();

private:
    void create_unfinished();
    void check_replaceable() const;

    std::string name_;
    bool replace_;
    int descriptor_ = -1;
    std::filesystem::path target_;      // empty when written directly
    std::filesystem::path unfinished_;  // empty while the file has no name
};

}  // namespace framepass::io
