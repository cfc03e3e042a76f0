#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "framepass/stages.hpp"
#include "framepass/value.hpp"

namespace framepass::io {

/// Stages with the calibration and detection files that they name loaded. It is immutable, and
/// copies share what was loaded.
///
///     const io::Chain chain("undistort([left.yaml, right.yaml]) | overlay(tracks.csv)", 2);
///     const Pipeline pipeline(from, chain.stages(), to);
///     pipeline.run(right, output, stream, chain.values(frame, 1));
class Chain {
public:
    /// `inputs` is the number of cameras in a batch. An undistort stage names one file for all of
    /// them or one for each. Camera parameters given beside a file replace the file's.
    explicit Chain(std::string_view text, std::size_t inputs = 1);
    explicit Chain(std::vector<Stage> stages, std::size_t inputs = 1);

    /// For a `Pipeline`: they name no files, and hold whatever is the same for every item.
    [[nodiscard]] const std::vector<Stage>& stages() const;

    /// What differs by frame or input, both counted from 0. The values refer to this chain.
    [[nodiscard]] std::vector<Value> values(std::int64_t frame, std::size_t input = 0) const;

    /// The longest list of detections among the values, for `Capacity::detections`.
    [[nodiscard]] int most_detections() const;

    /// What the user should hear about the files, such as columns that were ignored.
    [[nodiscard]] const std::vector<std::string>& notes() const;

private:
    struct Loaded;
    std::shared_ptr<const Loaded> loaded_;
};

}  // namespace framepass::io
