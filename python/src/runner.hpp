#pragma once

#include <nanobind/nanobind.h>

#include <utility>

#include "framepass/pipeline.hpp"
#include "layout.hpp"
#include "stage_files.hpp"

namespace framepass::python {

/// A pipeline, with the files that its stages name and the shapes of its arrays.
class Runner {
public:
    Runner(StageFiles files, Pipeline pipeline)
        : files_(std::move(files)),
          pipeline_(std::move(pipeline)),
          input_(pipeline_.input_format(), "input"),
          output_(pipeline_.output_format(), "out") {}

    [[nodiscard]] const StageFiles& files() const { return files_; }
    [[nodiscard]] const Pipeline& pipeline() const { return pipeline_; }
    [[nodiscard]] const Layout& input() const { return input_; }
    [[nodiscard]] const Layout& output() const { return output_; }

private:
    StageFiles files_;
    Pipeline pipeline_;
    Layout input_;
    Layout output_;
};

}  // namespace framepass::python
