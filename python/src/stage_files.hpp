#pragma once

#include <nanobind/nanobind.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "framepass/io/chain.hpp"

namespace framepass::python {

namespace nb = nanobind;

/// Stage text, with the calibration and detection files that it names loaded.
class StageFiles {
public:
    explicit StageFiles(std::string_view text) : StageFiles(parse_stages(text)) {}

    [[nodiscard]] const io::Chain& chain() const { return chain_; }
    /// Whether the files hold something that differs by item or by frame.
    [[nodiscard]] bool has_values() const { return has_values_; }
    /// Text that builds the same stages. It names the files only if `has_values`.
    [[nodiscard]] const std::string& text() const { return text_; }

    /// For one of `count` items. `frame_number` is None, an int, or a list with an int an item.
    [[nodiscard]] std::vector<Value> values(nb::handle frame_number, std::size_t item,
                                            std::size_t count) const;

private:
    explicit StageFiles(const std::vector<Stage>& stages);

    std::size_t cameras_;
    io::Chain chain_;
    bool has_values_;
    bool needs_frame_number_;
    std::string text_;
};

}  // namespace framepass::python
