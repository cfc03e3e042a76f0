#include "text/spelling.hpp"

#include <array>
#include <charconv>

#include "framepass/limits.hpp"

namespace framepass {
namespace {

const std::string& word_of(const Term& term) {
    if (term.is_list) refuse("expected one value, not a list");
    return term.word;
}

template <class Number>
std::optional<Number> number_in(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    Number value{};
    const auto [end, error] =
        std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), value);
    if (error != std::errc() || end != std::to_address(text.end())) return std::nullopt;
    return value;
}

template <class Number>
Number read_number(const Term& term, std::string_view what) {
    const std::optional<Number> value = number_in<Number>(word_of(term));
    if (!value) refuse("'", term.word.substr(0, 80), "' is not ", what, ", or is out of range");
    return *value;
}

}  // namespace

std::string Spelling<std::string>::read(const Term& term) {
    if (word_of(term).empty()) refuse("the path is empty");
    return term.word;
}

std::string Spelling<std::string>::print(const std::string& value) {
    return value.empty() ? "" : quoted_if_needed(value);
}

double Spelling<double>::read(const Term& term) { return read_number<double>(term, "a number"); }

int Spelling<int>::read(const Term& term) { return read_number<int>(term, "a whole number"); }

bool Spelling<bool>::read(const Term& term) {
    return choose(term, std::array<std::string, 2>{"false", "true"}) == 1;
}

Size Spelling<Size>::read(const Term& term) {
    if (term.items.size() != 2) return parse_size(word_of(term));
    return parse_size(concat(word_of(term.items[0]), "x", word_of(term.items[1])));
}

Detection Spelling<Detection>::read(const Term& term) {
    const std::vector<Term>& items = term.items;
    if (items.size() < 4 || items.size() > 7) {
        refuse("a detection is ", type(), ", of which the last three are optional");
    }
    const auto edge = [&](std::size_t i) { return read_number<float>(items[i], "a number"); };
    Detection result{edge(0), edge(1), edge(2), edge(3)};
    if (items.size() > 4) result.class_id = Spelling<int>::read(items[4]);
    if (items.size() > 5) result.track = Spelling<int>::read(items[5]);
    if (items.size() > 6) result.lost = Spelling<int>::read(items[6]);
    return result;
}

std::string Spelling<Detection>::print(const Detection& value) {
    return concat("[", value.left, ",", value.top, ",", value.right, ",", value.bottom, ",",
                  value.class_id, ",", value.track, ",", value.lost, "]");
}

std::size_t choose(const Term& term, std::span<const std::string> names) {
    const auto found = std::ranges::find(names, lower_case(word_of(term)));
    if (found == names.end()) refuse_unknown("value", term.word, names);
    return found - names.begin();
}

Size parse_size(std::string_view text) {
    const std::size_t cross = text.find_first_of("xX");
    const auto width = number_in<long long>(text.substr(0, cross));
    const auto height = number_in<long long>(text.substr(cross + 1));
    if (cross == std::string_view::npos || !width || !height) {
        refuse("'", text.substr(0, 80), "' is not a size; write width x height, as in 1920x1080");
    }
    if (std::min(*width, *height) < 1 || std::max(*width, *height) > max_side) {
        refuse("size ", text, " is out of range: each side must be from 1 to ", max_side);
    }
    return {static_cast<int>(*width), static_cast<int>(*height)};
}

std::string to_string(Size size) { return concat(size.width, "x", size.height); }

}  // namespace framepass
