#include "cpu/team.hpp"

#include <pthreadpool.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <new>
#include <utility>

#include "framepass/limits.hpp"
#include "text/message.hpp"

namespace framepass::cpu {

int usable_cores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

int threads_for(const Device& device) {
    if (device.threads < 0 || device.threads > max_threads) {
        refuse("threads must be from 1 to ", max_threads, ", or 0 for all cores, not ",
               device.threads);
    }
    return device.threads > 0 ? device.threads : usable_cores();
}

// A forked child has the pool's memory but not its threads, and would wait for them for ever.
Team::~Team() {
    if (owner_ == getpid()) pthreadpool_destroy(pool_);
}

void Team::start() {
    if (size_ == 1 || owner_ == getpid()) return;
    pool_ = pthreadpool_create(size_);
    if (!pool_) throw std::bad_alloc();
    owner_ = getpid();
}

void Team::share(const Work& work, int members, Then then) {
    start();
    work_ = work;
    next_ = 0;
    const auto join = [](void* team, std::size_t member) {
        static_cast<Team*>(team)->take_tasks(static_cast<int>(member));
    };
    pthreadpool_parallelize_1d(pool_, join, this, std::min(members, size_),
                               then == Then::sleep ? PTHREADPOOL_FLAG_YIELD_WORKERS : 0);
    finished_.exchange(0);
    if (failed_.exchange(false)) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Team::take_tasks(int member) {
    try {
        for (std::size_t index = next_++; index < work_.count; index = next_++) {
            work_.call(work_.task, member, index);
        }
    } catch (...) {
        if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
    ++finished_;
}

}  // namespace framepass::cpu
