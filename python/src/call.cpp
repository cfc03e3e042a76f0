#include "call.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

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

Call::Call(const Runner& runner, nb::handle frames, nb::handle out, nb::handle values,
           nb::handle frame_number, const nb::kwargs& shared_values)
    : inputs_(frames, runner.input()),
      outputs_(out.is_none() ? std::nullopt
                             : std::optional<Frames>(std::in_place, out, runner.output())),
      placement_(inputs_.arrays(), outputs_ ? outputs_->arrays() : std::span<Array>(),
                 runner.pipeline().device()),
      items_(inputs_.count()),
      result_(nb::borrow(out)) {
    for (std::size_t i = 0; i < items_.size(); ++i) {
        items_[i].input = inputs_.view(i);
        const bool as_before = i > 0 && items_[i].input.size == items_[i - 1].input.size;
        items_[i].output.size = as_before ? items_[i - 1].output.size
                                          : runner.pipeline().output_size(items_[i].input.size);
    }

    const bool for_each = nb::isinstance<nb::list>(values);
    if (!for_each && !values.is_none()) shared_.add(values);
    shared_.add(shared_values);
    each_ = values_of_each(for_each ? values : nb::handle(Py_None), shared_, runner.files(),
                           frame_number, items_.size());
    for (std::size_t i = 0; i < each_.size(); ++i) items_[i].values = each_[i].values();

    const Layout& layout = runner.output();
    if (!outputs_) {
        result_ = inputs_.is_batch() ? new_batch(placement_, layout, items_)
                                     : new_frame(placement_, layout, items_[0].output.size);
        outputs_.emplace(result_, layout);
        for (Array& array : outputs_->arrays()) array.borrow();
    }
    if (inputs_.is_batch()) outputs_->expect_batch();
    if (outputs_->count() != items_.size()) {
        layout.refuse("expected " + std::to_string(items_.size()) +
                      " frames, as in the input, not " + std::to_string(outputs_->count()));
    }
    for (std::size_t i = 0; i < items_.size(); ++i) {
        items_[i].output = outputs_->view(i, items_[i].output.size);
    }
}

std::vector<Array> Call::arrays() {
    std::vector<Array> all(inputs_.arrays().begin(), inputs_.arrays().end());
    if (outputs_) all.insert(all.end(), outputs_->arrays().begin(), outputs_->arrays().end());
    return all;
}

nb::object Call::run(const Pipeline& pipeline) const {
    {
        const nb::gil_scoped_release released;
        pipeline.run(items_, placement_.stream(), values());
    }
    placement_.protect();
    return result_;
}

}  // namespace framepass::python
