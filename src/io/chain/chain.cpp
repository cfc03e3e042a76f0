#include "framepass/io/chain.hpp"

#include <algorithm>
#include <utility>

#include "framepass/io/calibration.hpp"
#include "framepass/io/detections.hpp"
#include "io/input_file.hpp"
#include "io/text.hpp"

namespace framepass::io {
namespace {

/// The file's camera, with whatever the stage itself says in its place.
Camera load_camera(const std::string& file, const Undistort& stage) {
    Camera camera = read_calibration(file, stage.camera.model);
    for (const auto field :
         {&Camera::matrix, &Camera::distortion, &Camera::rectification, &Camera::projection}) {
        if (!(stage.camera.*field).empty()) camera.*field = stage.camera.*field;
    }
    for (const Size size : {stage.camera.size, stage.calibrated_size}) {
        if (size != Size{}) camera.size = size;
    }
    return camera;
}

std::string value_name(const std::string& stage, int occurrence) {
    return stage + "[" + std::to_string(occurrence) + "]";
}

}  // namespace

struct Chain::Loaded {
    std::vector<Stage> stages;
    std::vector<std::pair<std::string, std::vector<Camera>>> cameras;  // by value name
    std::vector<std::pair<std::string, Detections>> detections;
    std::vector<std::string> notes;

    void load(Undistort& stage, const std::string& name, std::size_t inputs) {
        if (stage.files.empty()) return;
        if (stage.files.size() != 1 && stage.files.size() != inputs) {
            refuse("undistort", std::to_string(stage.files.size()) + " calibration files for " +
                                    std::to_string(inputs) + (inputs == 1 ? " input" : " inputs") +
                                    "; name one for all, or one for each");
        }
        std::vector<Camera> loaded;
        for (const std::string& file : std::exchange(stage.files, {})) {
            loaded.push_back(load_camera(file, stage));
        }
        stage.camera = loaded.front();
        if (loaded.size() > 1) cameras.emplace_back(name, std::move(loaded));
    }

    void load(Overlay& stage, const std::string& name) {
        if (stage.file.empty()) return;
        if (!stage.detections.empty()) refuse("overlay", "give a file or detections=, not both");
        const std::string file = std::exchange(stage.file, {});
        Detections loaded = read_detections(file);
        for (const std::string& column : loaded.ignored_columns) {
            notes.push_back(file + ": ignored the column " + excerpt(column));
        }
        stage.detections = std::move(loaded.every_frame);
        loaded.every_frame.clear();
        if (!loaded.by_frame.empty()) detections.emplace_back(name, std::move(loaded));
    }
};

Chain::Chain(std::string_view text, std::size_t inputs) : Chain(parse_stages(text), inputs) {}

Chain::Chain(std::vector<Stage> stages, std::size_t inputs) {
    auto loaded = std::make_shared<Loaded>();
    int undistorts = 0;
    int overlays = 0;
    for (Stage& stage : stages) {
        if (auto* undistort = std::get_if<Undistort>(&stage)) {
            loaded->load(*undistort, value_name("undistort", undistorts++), inputs);
        } else if (auto* overlay = std::get_if<Overlay>(&stage)) {
            loaded->load(*overlay, value_name("overlay", overlays++));
        }
    }
    loaded->stages = std::move(stages);
    loaded_ = std::move(loaded);
}

const std::vector<Stage>& Chain::stages() const { return loaded_->stages; }

const std::vector<std::string>& Chain::notes() const { return loaded_->notes; }

std::vector<Value> Chain::values(std::int64_t frame, std::size_t input) const {
    std::vector<Value> values;
    for (const auto& [name, cameras] : loaded_->cameras) {
        if (input >= cameras.size()) {
            refuse("undistort", "no calibration file for input " + std::to_string(input));
        }
        values.push_back({name, std::cref(cameras[input])});
    }
    for (const auto& [name, detections] : loaded_->detections) {
        values.push_back({name, detections.at(frame)});
    }
    return values;
}

int Chain::most_detections() const {
    std::size_t most = 0;
    for (const auto& [name, detections] : loaded_->detections) {
        for (const auto& [frame, boxes] : detections.by_frame) most = std::max(most, boxes.size());
    }
    return static_cast<int>(most);
}

}  // namespace framepass::io
