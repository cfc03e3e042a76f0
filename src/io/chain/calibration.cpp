#include "framepass/io/calibration.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <string>
#include <vector>

#include "framepass/limits.hpp"
#include "io/input_file.hpp"
#include "io/text.hpp"

namespace framepass::io {
namespace {

constexpr std::size_t max_mebibytes = 16;
constexpr std::size_t max_numbers = 64;  // in one entry
constexpr std::string_view supported = "give one camera as ROS camera_info or OpenCV YAML";

using Keys = std::initializer_list<std::string_view>;  // as `fold_name` leaves them

/// A key of the file with its value.
class Entry {
public:
    Entry(const YAML::Node& key, const YAML::Node& value, std::string_view file)
        : where_(at_line(file, key.Mark().line + 1)), key_(key.Scalar()), value_(value) {}

    [[noreturn]] void reject(const std::string& problem) const {
        fail(where_, excerpt(key_) + " " + problem);
    }

    [[nodiscard]] const std::string& key() const { return key_; }
    [[nodiscard]] const std::string& word() const { return value_.Scalar(); }

    /// A number, a list, a list of rows, or a map with `data` and perhaps `rows` and `cols`.
    [[nodiscard]] std::vector<double> numbers() const {
        std::vector<double> found;
        if (!value_.IsMap()) {
            append(value_, 2, found);
            return found;
        }
        std::vector<double> shape;
        bool has_data = false;
        for (const auto& field : value_) {
            const std::string name = fold_name(field.first.Scalar());
            if (name == "rows" || name == "cols") append(field.second, 0, shape);
            if (name == "data") append(field.second, 2, found);
            has_data = has_data || name == "data";
        }
        if (!has_data) reject("has no data");
        if (shape.size() == 2 && shape[0] * shape[1] != static_cast<double>(found.size())) {
            reject("has " + std::to_string(found.size()) +
                   " numbers, which is not its rows times its cols; decimals need a point");
        }
        return found;
    }

    [[nodiscard]] std::vector<double> numbers(std::initializer_list<std::size_t> counts,
                                              const std::string& expected) const {
        std::vector<double> found = numbers();
        if (std::ranges::count(counts, found.size()) == 0) {
            reject("has " + std::to_string(found.size()) + " numbers, but needs " + expected);
        }
        return found;
    }

private:
    void append(const YAML::Node& node, int depth, std::vector<double>& found) const {
        if (node.IsSequence() && depth > 0) {
            if (node.size() > max_numbers) reject("has too many numbers");
            for (const auto& element : node) append(element, depth - 1, found);
            return;
        }
        // Not as<double>(), which follows the global locale.
        const std::optional<double> number = to_number(node.Scalar());
        if (!number || !std::isfinite(*number)) {
            reject("holds " + excerpt(node.Scalar()) + ", which is not a finite number");
        }
        found.push_back(*number);
    }

    std::string where_;
    std::string key_;
    YAML::Node value_;
};

class Document {
public:
    Document(const std::string& text, std::string_view name) : name_(name) {
        if (text.starts_with("<?xml") || text.starts_with("<opencv_storage")) {
            reject("XML calibrations are not read yet");
        }
        try {
            root_ = YAML::Load(text);
        } catch (const YAML::Exception& error) {
            fail(at_line(name, error.mark.line + 1),
                 "not valid YAML (" + excerpt(error.msg) +
                     "); check the brackets, and use plain spaces to indent and after colons");
        }
        if (!root_.IsMap()) reject("not a calibration, for it has no YAML keys");
    }

    [[noreturn]] void reject(const std::string& problem) const {
        fail(name_, problem + "; " + std::string(supported));
    }

    [[nodiscard]] bool has(Keys keys) const {
        return std::ranges::any_of(root_, [&](const auto& field) { return is(field.first, keys); });
    }

    /// The entry under any one of these names.
    [[nodiscard]] std::optional<Entry> find(Keys keys) const {
        std::optional<Entry> found;
        for (const auto& field : root_) {
            if (!is(field.first, keys)) continue;
            const Entry entry(field.first, field.second, name_);
            if (found) entry.reject("repeats " + excerpt(found->key()) + "; keep one of them");
            found.emplace(entry);
        }
        return found;
    }

private:
    static bool is(const YAML::Node& key, Keys keys) {
        return std::ranges::count(keys, fold_name(key.Scalar())) > 0;
    }

    std::string_view name_;
    YAML::Node root_;
};

[[noreturn]] void explain_missing_matrix(const Document& file) {
    if (file.has({"cam0", "cam1"})) file.reject("Kalibr camera chains are not read yet");
    if (file.has({"sensortype", "tbs"})) file.reject("EuRoC sensor files are not read yet");
    if (file.has({"m1", "m2", "d1", "d2", "r1", "r2", "cameramatrix1", "cameramatrix2", "left",
                  "right", "leftk", "kleft", "cameramatrixleft"})) {
        file.reject("files of several cameras are not read yet");
    }
    file.reject("no camera_matrix (or K)");
}

bool all_zero(const std::vector<double>& numbers) {
    return std::ranges::all_of(numbers, [](double number) { return number == 0; });
}

/// Catches a transposed matrix, and the zeros of a camera that was never calibrated.
void check_pinhole_form(const Entry& entry, const std::vector<double>& m) {
    const std::size_t row = m.size() / 3;
    if (m[0] <= 0 || m[row + 1] <= 0 || m[row] != 0 || m[2 * row] != 0 || m[2 * row + 1] != 0 ||
        m[2 * row + 2] != 1) {
        entry.reject("must have the rows [fx 0 cx], [0 fy cy], [0 0 1], with fx and fy above 0");
    }
}

std::optional<LensModel> read_model(const Document& file) {
    if (const auto entry = file.find({"distortionmodel"})) {
        const std::string word = fold_name(entry->word());
        for (const char* pinhole :
             {"plumbbob", "rationalpolynomial", "radtan", "radialtangential", "pinhole"}) {
            if (word == pinhole) return LensModel::pinhole;
        }
        if (word == "equidistant" || word == "fisheye") return LensModel::fisheye;
        if (!word.empty()) {
            entry->reject("is " + excerpt(entry->word()) +
                          ", not plumb_bob, rational_polynomial or equidistant; if it is OpenCV's "
                          "model by another name, pass model=pinhole or model=fisheye");
        }
    }
    if (const auto entry = file.find({"fisheyemodel"})) {
        return all_zero(entry->numbers({1}, "0 or 1")) ? LensModel::pinhole : LensModel::fisheye;
    }
    return std::nullopt;
}

std::vector<double> read_distortion(const Document& file, std::optional<LensModel> model) {
    const auto entry = file.find({"distortioncoefficients", "distortioncoeffs", "distcoeffs",
                                  "distcoeff", "distcoefs", "distortion", "dist", "d"});
    if (!entry) file.reject("no distortion_coefficients (or D)");
    std::vector<double> numbers = entry->numbers({0, 4, 5, 8, 12, 14}, "4, 5, 8, 12 or 14");
    if (model == LensModel::fisheye) {
        // Some drivers pad the list to five.
        while (numbers.size() > 4 && numbers.back() == 0) numbers.pop_back();
        if (numbers.size() > 4) entry->reject("has more than the fisheye model's 4 numbers");
    }
    return numbers;
}

std::vector<double> read_projection(const Document& file) {
    const auto entry = file.find({"projectionmatrix", "newcameramatrix", "p"});
    if (!entry) return {};
    std::vector<double> numbers = entry->numbers({9, 12}, "9 or 12");
    if (all_zero(numbers)) return {};
    check_pinhole_form(*entry, numbers);
    return numbers;
}

std::vector<double> read_rectification(const Document& file, bool has_projection) {
    // Beside a translation, R is the camera's pose.
    const bool posed = file.has({"t", "tvec", "translation"});
    const auto entry =
        posed ? file.find({"rectificationmatrix"}) : file.find({"rectificationmatrix", "r"});
    if (!entry) return {};
    std::vector<double> numbers = entry->numbers({9}, "9");
    if (all_zero(numbers)) return {};
    if (fold_name(entry->key()) == "r" && !has_projection &&
        numbers != std::vector<double>{1, 0, 0, 0, 1, 0, 0, 0, 1}) {
        entry->reject(
            "may be a pose or a rectification; name it rectification_matrix or remove it");
    }
    return numbers;
}

int to_side(const Entry& entry, double number) {
    if (number < 1 || number > max_side || number != std::floor(number)) {
        entry.reject("must be whole pixels, from 1 to " + std::to_string(max_side));
    }
    return static_cast<int>(number);
}

Size read_size(const Document& file) {
    const bool prefixed = file.has({"imagewidth", "imageheight"});
    const auto width = file.find({prefixed ? "imagewidth" : "width"});
    const auto height = file.find({prefixed ? "imageheight" : "height"});
    if (width && height) {
        return {to_side(*width, width->numbers({1}, "one")[0]),
                to_side(*height, height->numbers({1}, "one")[0])};
    }
    if (width) width->reject("has no height beside it");
    if (height) height->reject("has no width beside it");
    const auto pair = file.find({"resolution", "imagesize"});
    if (!pair) return {};
    const std::vector<double> sides = pair->numbers({2}, "a width and a height");
    return {to_side(*pair, sides[0]), to_side(*pair, sides[1])};
}

}  // namespace

Camera parse_calibration(std::string_view contents, std::string_view name,
                         std::optional<LensModel> model) {
    const Document file(plain_text(contents, name), name);
    const auto matrix = file.find({"cameramatrix", "intrinsicmatrix", "mtx", "k", "m"});
    if (!matrix) explain_missing_matrix(file);

    Camera camera;
    camera.matrix = matrix->numbers({9}, "9");
    check_pinhole_form(*matrix, camera.matrix);
    camera.model = model ? model : read_model(file);
    camera.distortion = read_distortion(file, camera.model);
    camera.projection = read_projection(file);
    camera.rectification = read_rectification(file, !camera.projection.empty());
    camera.size = read_size(file);
    return camera;
}

Camera read_calibration(const std::filesystem::path& path, std::optional<LensModel> model) {
    return parse_calibration(read_file(path, max_mebibytes), path.string(), model);
}

}  // namespace framepass::io
