#pragma once

#include <memory>

namespace framepass {

/// The progress of one `Pipeline::submit`. Dropping it neither waits nor cancels.
class Completion {
public:
    /// Of work that is already done.
    Completion() = default;

    /// Whether the inputs may be overwritten or handed back to the camera.
    [[nodiscard]] bool inputs_are_free() const;
    void wait_for_inputs() const;

    /// Whether the outputs have been written.
    [[nodiscard]] bool is_done() const;
    void wait() const;

    struct Events;  // opaque outside the library
    explicit Completion(std::shared_ptr<const Events> events) : events_(std::move(events)) {}

private:
    std::shared_ptr<const Events> events_;
};

}  // namespace framepass
