#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstddef>
#include <exception>

#include "framepass/device.hpp"

struct pthreadpool;  // NOLINT(readability-identifier-naming): the library's type

namespace framepass::cpu {

/// How many cores this process may run on.
int usable_cores();

/// The size of a team for this device: the one that it names, or one thread for each core.
int threads_for(const Device& device);

/// Threads that share out numbered tasks. They start when first needed, and again in a forked
/// child. One caller at a time.
class Team {
public:
    explicit Team(int size) : size_(size) {}
    Team(const Team&) = delete;
    Team& operator=(const Team&) = delete;
    ~Team();

    [[nodiscard]] int size() const { return size_; }
    void start();

    /// What the threads do afterwards: spin for more work that follows at once, or sleep.
    enum class Then { spin, sleep };

    /// Calls `task(member, index)` for each index below `count`, on at most `members` threads, of
    /// which the caller's is one. Rethrows a task's exception.
    template <class Task>
    void run(int members, std::size_t count, Then then, const Task& task) {
        if (members <= 1 || count <= 1) {
            for (std::size_t index = 0; index < count; ++index) task(0, index);
            return;
        }
        const auto call = [](const void* erased, int member, std::size_t index) {
            (*static_cast<const Task*>(erased))(member, index);
        };
        share({call, &task, count}, members, then);
    }

private:
    struct Work {
        void (*call)(const void* task, int member, std::size_t index);
        const void* task;
        std::size_t count;
    };

    void share(const Work& work, int members, Then then);
    void take_tasks(int member);

    int size_;
    Work work_{};
    // These also order memory at the fork and the join in a way that ThreadSanitizer can see.
    std::atomic<std::size_t> next_{0};
    std::atomic<int> finished_{0};
    std::atomic<bool> failed_{false};
    std::exception_ptr failure_;
    pthreadpool* pool_ = nullptr;
    pid_t owner_ = 0;
};

}  // namespace framepass::cpu
