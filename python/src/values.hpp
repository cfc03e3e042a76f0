#pragma once

#include <nanobind/nanobind.h>

#include <vector>

#include "framepass/value.hpp"

namespace framepass::python {

namespace nb = nanobind;

/// Values for stages, converted from Python, with everything that they refer to.
class ValueList {
public:
    /// Adds a dict's entries: bools, numbers, `Camera`s and (N, 4 to 7) arrays of detections.
    void add(nb::handle dict);
    /// Adds values that refer to something which outlives this list.
    void add(Values values) { values_.insert(values_.end(), values.begin(), values.end()); }

    [[nodiscard]] Values values() const { return values_; }

private:
    [[nodiscard]] ValueData convert(const char* name, nb::handle value);

    std::vector<Value> values_;
    std::vector<std::vector<Detection>> detections_;
    std::vector<std::vector<double>> lists_;
    std::vector<nb::object> objects_;  // names and cameras, in case another thread edits the dict
};

}  // namespace framepass::python
