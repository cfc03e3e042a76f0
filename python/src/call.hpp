#pragma once

#include <optional>
#include <vector>

#include "frames.hpp"
#include "placement.hpp"
#include "runner.hpp"
#include "values.hpp"

namespace framepass::python {

/// The arguments of Python's `Pipeline.__call__`, as the core takes them. Without `out`, it
/// allocates the result.
class Call {
public:
    Call(const Runner& runner, nb::handle frames, nb::handle out, nb::handle values,
         nb::handle frame_number, const nb::kwargs& shared_values);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;

    [[nodiscard]] std::span<const Item> items() const { return items_; }
    [[nodiscard]] Values values() const { return shared_.values(); }
    [[nodiscard]] const Placement& placement() const { return placement_; }
    [[nodiscard]] const nb::object& result() const { return result_; }

    /// Copies, which keep the inputs' and outputs' memory valid after this has ended.
    [[nodiscard]] std::vector<Array> arrays();

    /// Returns the result.
    [[nodiscard]] nb::object run(const Pipeline& pipeline) const;

private:
    Frames inputs_;
    std::optional<Frames> outputs_;
    Placement placement_;
    std::vector<Item> items_;
    ValueList shared_;
    std::vector<ValueList> each_;
    nb::object result_;
};

/// Defines a method whose parameters are those of `Call`'s constructor.
template <class Class, class Method>
void def_call(Class& type, const char* name, const char* help, Method method) {
    type.def(name, std::move(method), nb::arg("frames").none(), nb::arg("out") = nb::none(),
             nb::kw_only(), nb::arg("values") = nb::none(), nb::arg("frame_number") = nb::none(),
             nb::arg("shared_values"), help);
}

}  // namespace framepass::python
