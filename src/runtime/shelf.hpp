#pragma once

#include <array>
#include <atomic>
#include <memory>

#include "framepass/limits.hpp"

namespace framepass {

/// Idle objects for concurrent calls to borrow. It has no lock, so a fork cannot leave one held.
template <class T>
class Shelf {
public:
    struct Return {
        Shelf* shelf;
        void operator()(T* object) const { shelf->put(object); }
    };
    using Loan = std::unique_ptr<T, Return>;

    Shelf() = default;
    Shelf(const Shelf&) = delete;
    Shelf& operator=(const Shelf&) = delete;
    ~Shelf() {
        for (std::atomic<T*>& place : places_) delete place.load();
    }

    /// An idle object, or else a new one made from `arguments`.
    template <class... Arguments>
    Loan borrow(const Arguments&... arguments) {
        for (std::atomic<T*>& place : places_) {
            if (!place.load(std::memory_order_relaxed)) continue;
            if (T* object = place.exchange(nullptr)) return {object, {this}};
        }
        return {new T(arguments...), {this}};
    }

private:
    void put(T* object) {
        for (std::atomic<T*>& place : places_) {
            T* empty = nullptr;
            if (place.compare_exchange_strong(empty, object)) return;
        }
        delete object;
    }

    std::array<std::atomic<T*>, max_streams> places_{};
};

}  // namespace framepass
