#include "io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>
#include <utility>

#include "io/input_file.hpp"

namespace framepass::io {
namespace {

namespace fs = std::filesystem;

fs::path unused_name_beside(const fs::path& target) {
    std::random_device random;
    return target.parent_path() /
           (".framepass-" + std::to_string(random()) + std::to_string(random()) + ".part");
}

}  // namespace

OutputFile::OutputFile(const fs::path& path, bool replace)
    : name_(path == "-" ? "standard output" : path.string()), replace_(replace) {
    struct stat old{};
    const bool exists = ::stat(path.c_str(), &old) == 0;
    if (path == "-") {
        descriptor_ = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    } else if (exists && !S_ISREG(old.st_mode)) {
        descriptor_ = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
    } else {
        std::error_code error;  // links are followed: it is their target that gets replaced
        target_ = fs::weakly_canonical(fs::absolute(path, error), error);
        if (error) fail(name_, "cannot create it: " + error.message());
        check_replaceable();
        create_unfinished();
        if (exists && descriptor_ >= 0) ::fchmod(descriptor_, old.st_mode & 0777U);
    }
    if (descriptor_ < 0) fail_with_errno(name_, "create it");
}

OutputFile::~OutputFile() {
    if (descriptor_ >= 0) ::close(descriptor_);
    if (!unfinished_.empty()) ::unlink(unfinished_.c_str());
}

// A nameless file leaves nothing behind even if the process is killed, but NFS and FAT have none.
void OutputFile::create_unfinished() {
    if (::access("/proc/self/fd", X_OK) == 0) {
        descriptor_ = ::open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
        if (descriptor_ >= 0) return;
    }
    unfinished_ = unused_name_beside(target_);
    descriptor_ = ::open(unfinished_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
}

void OutputFile::check_replaceable() const {
    if (!replace_ && ::access(target_.c_str(), F_OK) == 0) {
        fail(name_, "already exists; pass --force to replace it");
    }
}

void OutputFile::write(std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
        if (count >= 0) {
            bytes = bytes.subspan(count);
        } else if (errno != EINTR) {
            fail_with_errno(name_, "write it");
        }
    }
}

void OutputFile::seek(std::int64_t offset) const {
    if (::lseek(descriptor_, offset, SEEK_SET) < 0) fail_with_errno(name_, "seek in it");
}

void OutputFile::commit() {
    if (can_seek() && unfinished_.empty()) {
        const std::string self = "/proc/self/fd/" + std::to_string(descriptor_);
        const fs::path name = unused_name_beside(target_);
        if (::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0) {
            fail_with_errno(name_, "create it");
        }
        unfinished_ = name;
    }
    if (::close(std::exchange(descriptor_, -1)) != 0) fail_with_errno(name_, "write it");
    if (!can_seek()) return;
    check_replaceable();  // again: a long run gives another program time to create it
    if (std::rename(unfinished_.c_str(), target_.c_str()) != 0) fail_with_errno(name_, "create it");
    unfinished_.clear();
}

}  // namespace framepass::io
