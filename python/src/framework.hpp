#pragma once

#include <nanobind/nanobind.h>

#include "dlpack.hpp"
#include "framepass/device.hpp"

namespace framepass::python {

namespace nb = nanobind;

/// The `gpu` of an array in host memory.
inline constexpr int on_host = -1;

/// An array library: one of the adapters in _frameworks.py, whose methods are documented there.
/// It lives as long as the process.
struct Framework {
    nb::handle adapter;
    nb::handle borrow;
    nb::handle hand_over;
    nb::handle empty;
    nb::handle stream;
    nb::handle protect;
    bool has_streams = false;  // it has a current CUDA stream, and can allocate on it
    bool has_autograd = false;
    const dlpack::ExchangeApi* exchange = nullptr;  // stands in for `borrow` and `stream`
};

/// The library that `array` belongs to. Raises TypeError for an object that is no array.
[[nodiscard]] const Framework& framework_of(nb::handle array);

[[nodiscard]] Stream current_stream(const Framework& framework, int gpu);

}  // namespace framepass::python
