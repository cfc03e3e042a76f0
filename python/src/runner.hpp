#pragma once

#include <nanobind/nanobind.h>

#include <utility>

#include "framepass/pipeline.hpp"
#include "layout.hpp"
#include "stage_files.hpp"

namespace framepass::python {

/// A pipeline that takes and returns Python arrays.
class Runner {
public:
    Runner(StageFiles files, Pipeline pipeline)
        : files_(std::move(files)),
          pipeline_(std::move(pipeline)),
          input_(pipeline_.input_format(), "input"),
          output_(pipeline_.output_format(), "out") {}

    [[nodiscard]] const StageFiles& files() const { return files_; }
    [[nodiscard]] const Pipeline& pipeline() const { return pipeline_; }

    /// Python's `Pipeline.__call__`.
    [[nodiscard]] nb::object call(nb::handle frames, nb::handle out, nb::handle values,
                                  nb::handle frame_number, const nb::kwargs& shared_values) const;

private:
    StageFiles files_;
    Pipeline pipeline_;
    Layout input_;
    Layout output_;
};

}  // namespace framepass::python
