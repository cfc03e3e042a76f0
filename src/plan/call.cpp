#include "plan/call.hpp"

#include <algorithm>
#include <cstring>

#include "format/table.hpp"
#include "framepass/limits.hpp"
#include "plan/boxes.hpp"
#include "text/message.hpp"

namespace framepass {
namespace {

std::size_t round_up(std::size_t bytes, std::size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

std::size_t padded_stride(const Layout& layout, Size size, int plane) {
    return round_up(plane_shape(layout, size, plane).row_bytes, 64);
}

Surface unplaced(Size size) {
    return {.data = {}, .stride = {}, .width = size.width, .height = size.height};
}

Surface surface_of(const View& view) {
    Surface surface = unplaced(view.size);
    for (std::size_t i = 0; i < view.planes.size() && view.planes[i].data; ++i) {
        // An output's view has been checked not to be read-only.
        surface.data[i] = static_cast<std::uint8_t*>(const_cast<void*>(view.planes[i].data));
        surface.stride[i] = static_cast<std::int32_t>(view.planes[i].stride);
    }
    return surface;
}

// The same bytes hold the same pixel in both, and no pixel depends on another's.
bool is_in_place(const Plan& plan, const Surface& input, const Surface& output) {
    const Layout& in = layout_of(plan.input);
    const Layout& out = layout_of(plan.output);
    return std::ranges::equal(input.data, output.data) &&
           std::ranges::equal(input.stride, output.stride) && in.packing == out.packing &&
           in.chroma_shift_y == out.chroma_shift_y && in.fields.run_bytes == out.fields.run_bytes &&
           plan.is_pointwise;
}

// Writing sets them, so every back end must write every pixel to give the same bytes.
bool has_spare_bits(const Layout& layout, int width) {
    return layout.packing == Packing::raw || layout.packing == Packing::yuv10_semiplanar ||
           (layout.packing == Packing::yuv_packed && width % 2 == 1);
}

bool is_scratch(Buffer buffer) {
    return buffer == Buffer::even_scratch || buffer == Buffer::odd_scratch;
}

std::size_t scratch_index(Buffer buffer) { return buffer == Buffer::even_scratch ? 0 : 1; }

void check_count(std::string_view what, std::ptrdiff_t count, int least, int most) {
    if (count < least || count > most) {
        refuse(what, " must be from ", least, " to the limit of ", most, ", not ", count);
    }
}

}  // namespace

Surface padded_surface(const Layout& layout, Size size, std::uint8_t* data) {
    Surface surface = unplaced(size);
    for (int plane = 0; plane < facts_of(layout.packing).planes; ++plane) {
        surface.data[plane] = data;
        surface.stride[plane] = static_cast<std::int32_t>(padded_stride(layout, size, plane));
        data += padded_stride(layout, size, plane) * plane_shape(layout, size, plane).rows;
    }
    return surface;
}

std::size_t padded_bytes(const Layout& layout, Size size) {
    std::size_t bytes = 0;
    for (int plane = 0; plane < facts_of(layout.packing).planes; ++plane) {
        bytes += padded_stride(layout, size, plane) * plane_shape(layout, size, plane).rows;
    }
    return round_up(bytes, 256);
}

void check_capacity(const Capacity& capacity) {
    check_count("the batch", capacity.batch, 1, max_batch);
    check_count("detections", capacity.detections, 0, max_detections);
    check_count("frames_in_flight", capacity.frames_in_flight, 1, 1024);
    check_count("streams", capacity.streams, 1, max_streams);
}

Axes Call::axes(const Frame& frame, const Pass& pass) const {
    Axes result{};
    std::memcpy(&result, &values_[frame.values + pass.steps[0].value], sizeof result);
    return result;
}

void Call::start(std::size_t item_count) {
    items_.resize(item_count);
    frames_.resize(item_count * plan_.passes.size());
    values_.clear();
    boxes_.clear();
    footprints_.clear();
    scratch_bytes_ = 0;
    call_settings_.reset(plan_.program);
}

void Call::bind(std::span<const Item> items, Values values) {
    check_count("the number of items in a batch", std::ssize(items), 0, max_batch);
    start(items.size());
    call_settings_.apply(plan_.program, values);

    const auto bind_item = [&](std::size_t index) {
        const Item& item = items[index];
        bind_views(item, static_cast<int>(index));
        if (!item.values.empty()) {
            item_settings_ = call_settings_;
            item_settings_.apply(plan_.program, item.values);
            bind_values(item_settings_, item.input.size, index);
        } else if (index > 0 && items[index - 1].values.empty() &&
                   items[index - 1].input.size == item.input.size) {
            for (std::size_t pass = 0; pass < plan_.passes.size(); ++pass) {
                frame(pass, index) = frame(pass, index - 1);
            }
        } else {
            bind_values(call_settings_, item.input.size, index);
        }
        reserve_scratch(index);
    };
    if (items.size() == 1) {
        bind_item(0);
    } else {
        for (std::size_t index = 0; index < items.size(); ++index) {
            in_context([&] { return concat("item ", index); }, [&] { bind_item(index); });
        }
    }
    check_disjoint(footprints_);
}

void Call::bind_largest(std::span<const Size> input_sizes, int detections) {
    start(input_sizes.size());
    item_settings_ = call_settings_;
    footprints_.reserve(items_.size() * 2 * Planes().size());
    for (std::size_t index = 0; index < items_.size(); ++index) {
        items_[index] = {};
        items_[index].input = unplaced(input_sizes[index]);
        items_[index].output = unplaced(output_size_of(plan_.program, input_sizes[index]));
        bind_values(call_settings_, input_sizes[index], index);
        reserve_scratch(index);
    }
    const auto painting_passes = std::ranges::count_if(
        plan_.passes, [](const PlannedPass& planned) { return planned.overlay >= 0; });
    boxes_.resize(std::max(boxes_.size(), items_.size() * painting_passes * detections));
}

void Call::bind_views(const Item& item, int index) {
    const View input =
        in_context([] { return "input"; }, [&] { return resolve(item.input, plan_.input); });
    const View output =
        in_context([] { return "output"; }, [&] { return resolve(item.output, plan_.output); });
    if (output.read_only) refuse("the output view is read-only");
    if (const Size size = output_size_of(plan_.program, input.size); output.size != size) {
        refuse("the output is ", output.size, ", but a ", input.size, " input gives ", size);
    }

    BoundItem& bound = items_[index];
    bound.input_memory = bound.output_memory = Memory::pageable;
    bound.input = surface_of(input);
    bound.output = surface_of(output);
    bound.in_place = is_in_place(plan_, bound.input, bound.output);
    const auto add_footprints = [&](const View& view, const Format& format, bool written) {
        const Layout& layout = layout_of(format);
        for (int plane = 0; plane < facts_of(layout.packing).planes; ++plane) {
            footprints_.emplace_back(view.planes[plane], plane_shape(layout, view.size, plane),
                                     index, written);
        }
    };
    if (!bound.in_place) add_footprints(input, plan_.input, false);
    add_footprints(output, plan_.output, true);
}

void Call::bind_values(const Settings& settings, Size input_size, std::size_t index) {
    const std::size_t start = values_.size();
    values_.resize(start + plan_.values_bytes);
    const std::span<std::byte> values = std::span(values_).subspan(start);
    std::ranges::copy(std::as_bytes(std::span(settings.numbers)), values.begin());

    const std::vector<Geometry>& geometry = plan_.program.geometry;
    const Layout& layout = layout_of(plan_.input);
    canvases_.assign(1, {input_size, layout.red_x + 2 * layout.red_y});
    for (std::size_t step = 0; step < geometry.size(); ++step) {
        canvases_.push_back(bind_geometry(geometry[step], settings, canvases_.back(),
                                          &values[plan_.geometry_offsets[step]]));
    }

    for (std::size_t pass = 0; pass < plan_.passes.size(); ++pass) {
        const PlannedPass& planned = plan_.passes[pass];
        const Size source = canvases_[planned.source_steps].size;
        const Size target = canvases_[planned.target_steps].size;
        if (planned.sites) {
            const SiteMap map = site_map_for(*planned.sites, settings.numbers,
                                             canvases_[planned.source_steps].phase);
            std::memcpy(&values[planned.pass.site_map], &map, sizeof map);
        }
        const std::size_t first_box = boxes_.size();
        if (planned.overlay >= 0) {
            append_boxes(settings.detections[planned.overlay], planned.style, target, boxes_);
        }
        frame(pass, index) = {.source = unplaced(source),
                              .target = unplaced(target),
                              .values = static_cast<std::uint32_t>(start),
                              .first_box = static_cast<std::uint32_t>(first_box),
                              .box_count = static_cast<std::uint32_t>(boxes_.size() - first_box),
                              .sparse = 0};
    }
}

void Call::reserve_scratch(std::size_t index) {
    std::array<std::size_t, 2> bytes{};
    for (std::size_t pass = 0; pass < plan_.passes.size(); ++pass) {
        const PlannedPass& planned = plan_.passes[pass];
        if (!is_scratch(planned.target)) continue;
        std::size_t& most = bytes[scratch_index(planned.target)];
        most =
            std::max(most, padded_bytes(planned.pass.target, size_of(frame(pass, index).target)));
    }
    items_[index].scratch = {scratch_bytes_, scratch_bytes_ + bytes[0]};
    scratch_bytes_ += bytes[0] + bytes[1];
}

void Call::place(std::uint8_t* scratch) {
    for (std::size_t pass = 0; pass < plan_.passes.size(); ++pass) {
        const PlannedPass& planned = plan_.passes[pass];
        for (std::size_t index = 0; index < items_.size(); ++index) {
            const BoundItem& item = items_[index];
            const auto place_in = [&](Buffer buffer, const Layout& layout, Surface& surface) {
                if (buffer == Buffer::input) surface = item.input;
                if (buffer == Buffer::output) surface = item.output;
                if (!is_scratch(buffer)) return;
                surface = padded_surface(layout, size_of(surface),
                                         scratch + item.scratch[scratch_index(buffer)]);
            };
            Frame& placed = frame(pass, index);
            place_in(planned.source, planned.pass.source, placed.source);
            place_in(planned.target, planned.pass.target, placed.target);
            const bool same_bytes = placed.source.data[0] == placed.target.data[0];
            placed.sparse = plan_.paints_only && same_bytes &&
                                    !has_spare_bits(planned.pass.target, item.output.width)
                                ? 1
                                : 0;
        }
    }
}

}  // namespace framepass
