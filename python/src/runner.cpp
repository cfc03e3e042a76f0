#include "runner.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "frames.hpp"
#include "placement.hpp"
#include "values.hpp"

namespace framepass::python {
namespace {

nb::object new_frame(const Placement& placement, const Layout& layout, Size size) {
    if (const std::optional<Shape> shape = layout.shape(size)) {
        return placement.allocate(*shape, layout.dtype_text());
    }
    nb::list planes;
    for (int plane = 0; plane < layout.format().plane_count(); ++plane) {
        planes.append(placement.allocate(layout.plane_shape(size, plane), layout.dtype_text()));
    }
    return nb::tuple(planes);
}

/// One stacked array if the frames fit one, and otherwise a list.
nb::object new_batch(const Placement& placement, const Layout& layout,
                     std::span<const Item> items) {
    const Size size = items.front().output.size;
    const std::optional<Shape> frame = layout.shape(size);
    if (frame &&
        std::ranges::all_of(items, [&](const Item& item) { return item.output.size == size; })) {
        const Shape stack{frame->axes + 1,
                          {std::ssize(items), (*frame)[0], (*frame)[1], (*frame)[2]}};
        return placement.allocate(stack, layout.dtype_text());
    }
    nb::list frames;
    for (const Item& item : items) frames.append(new_frame(placement, layout, item.output.size));
    return frames;
}

/// `dicts` is None or a list. The files' values come first, so that the caller's replace them.
std::vector<ValueList> values_of_each(nb::handle dicts, const ValueList& shared,
                                      const StageFiles& files, nb::handle frame_number,
                                      std::size_t count) {
    if (dicts.is_none() && !files.has_values()) return {};
    if (!dicts.is_none() && nb::len(dicts) != count) {
        throw std::invalid_argument("values is a list of " + std::to_string(nb::len(dicts)) +
                                    ", but there are " + std::to_string(count) + " frames");
    }
    std::vector<ValueList> lists(count);
    for (std::size_t i = 0; i < count; ++i) {
        if (files.has_values()) {
            lists[i].add(files.values(frame_number, i, count));
            lists[i].add(shared.values());
        }
        if (!dicts.is_none()) lists[i].add(nb::object(dicts[i]));
    }
    return lists;
}

}  // namespace

nb::object Runner::call(nb::handle frames, nb::handle out, nb::handle values,
                        nb::handle frame_number, const nb::kwargs& shared_values) const {
    Frames inputs(frames, input_);
    std::optional<Frames> outputs;
    if (!out.is_none()) outputs.emplace(out, output_);
    const Placement placement(inputs.arrays(), outputs ? outputs->arrays() : std::span<Array>(),
                              pipeline_.device());

    std::vector<Item> items(inputs.count());
    for (std::size_t i = 0; i < items.size(); ++i) {
        items[i].input = inputs.view(i);
        const bool as_before = i > 0 && items[i].input.size == items[i - 1].input.size;
        items[i].output.size =
            as_before ? items[i - 1].output.size : pipeline_.output_size(items[i].input.size);
    }

    const bool for_each = nb::isinstance<nb::list>(values);
    ValueList shared;
    if (!for_each && !values.is_none()) shared.add(values);
    shared.add(shared_values);
    const std::vector<ValueList> each = values_of_each(for_each ? values : nb::handle(Py_None),
                                                       shared, files_, frame_number, items.size());
    for (std::size_t i = 0; i < each.size(); ++i) items[i].values = each[i].values();

    nb::object result = nb::borrow(out);
    if (!outputs) {
        result = inputs.is_batch() ? new_batch(placement, output_, items)
                                   : new_frame(placement, output_, items[0].output.size);
        outputs.emplace(result, output_);
        for (Array& array : outputs->arrays()) array.borrow();
    }
    if (inputs.is_batch()) outputs->expect_batch();
    if (outputs->count() != items.size()) {
        output_.refuse("expected " + std::to_string(items.size()) +
                       " frames, as in the input, not " + std::to_string(outputs->count()));
    }
    for (std::size_t i = 0; i < items.size(); ++i) {
        items[i].output = outputs->view(i, items[i].output.size);
    }

    {
        const nb::gil_scoped_release released;
        pipeline_.run(items, placement.stream(), shared.values());
    }
    placement.protect();
    return result;
}

}  // namespace framepass::python
