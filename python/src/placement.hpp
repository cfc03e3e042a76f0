#pragma once

#include <span>

#include "array.hpp"
#include "framepass/device.hpp"

namespace framepass::python {

/// The library, GPU and stream of one call. The first PyTorch or CuPy array on a GPU decides,
/// outputs before inputs, since what reads the result must be queued behind us.
class Placement {
public:
    /// Makes every array's elements valid, and safe to use on `stream()`.
    Placement(std::span<Array> inputs, std::span<Array> outputs, const Device& device);

    [[nodiscard]] Stream stream() const { return stream_; }

    /// The array whose library and GPU those are; null if everything is in host memory.
    [[nodiscard]] const Array* lead() const { return lead_; }

    /// A new array of the first input's kind, and in its memory.
    [[nodiscard]] nb::object allocate(const Shape& shape, nb::handle dtype) const;

    /// Once the work is queued: keeps the allocators from reusing the arrays before it has run.
    void protect() const;

private:
    template <typename Action>
    void for_each_array(Action action) const;

    std::span<Array> inputs_;
    std::span<Array> outputs_;
    const Array* lead_ = nullptr;
    Stream stream_ = nullptr;
};

}  // namespace framepass::python
