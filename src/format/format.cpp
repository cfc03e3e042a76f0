#include "framepass/format.hpp"

#include <algorithm>
#include <cmath>

#include "format/levels.hpp"
#include "format/table.hpp"
#include "framepass/catalog.hpp"
#include "text/declaration.hpp"

namespace framepass {

// NOLINTBEGIN(misc-use-internal-linkage): found by argument-dependent lookup
std::vector<std::string> names_of(YuvMatrix /*tag*/) { return {"bt601", "bt709", "bt2020"}; }
std::vector<std::string> names_of(YuvRange /*tag*/) { return {"limited", "full"}; }
// NOLINTEND(misc-use-internal-linkage)

namespace {

Declaration declare(const FormatRow& row, FormatOptions& options) {
    Declaration result{row.name, row.summary};
    if (row.kind == FormatKind::rgb || row.kind == FormatKind::gray) {
        result.parameters = {
            parameter("black", options.black, "The code of black; 0 unless given."),
            parameter("white", options.white, "The code of white; full scale, or 1 for floats.")};
    } else if (row.kind == FormatKind::yuv) {
        result.parameters = {
            parameter("matrix", options.matrix, "bt601 for webcams, bt709 for HD video."),
            parameter("range", options.range, "limited (luma 16 to 235) unless given.")};
    } else if (row.kind == FormatKind::tensor) {
        result.parameters = {
            parameter("channels", options.channels, "1 or 3; else as many as the stages leave.")};
    }
    return result;
}

const FormatRow& row_named(std::string_view name) {
    const auto table = format_table();
    const auto found = std::ranges::find(table, lower_case(name), &FormatRow::name);
    if (found != table.end()) return *found;
    std::vector<std::string> names;
    for (const FormatRow& row : table) names.emplace_back(row.name);
    refuse_unknown("format", name, names);
}

void check_options(const Format& format) {
    const FormatOptions& options = format.options();
    const FormatKind kind = format.kind();
    const std::string_view name = format.name();
    if ((options.black || options.white) && kind != FormatKind::rgb && kind != FormatKind::gray) {
        refuse(name, " has no black or white level");
    }
    if ((options.matrix || options.range) && kind != FormatKind::yuv) {
        refuse(name, " has no YUV matrix or range");
    }
    if (options.channels && kind != FormatKind::tensor) refuse(name, " has no channels parameter");
    if (const int channels = options.channels.value_or(3); channels != 1 && channels != 3) {
        refuse(name, ": channels must be 1 or 3, not ", channels);
    }
    const Levels levels = levels_of(format);
    const double span = levels.white - levels.black;
    if (std::isnan(span) || span < 1e-18 || std::abs(levels.black) + span > 1e18) {
        refuse(name, ": white (", levels.white, ") must be above black (", levels.black,
               "), and both finite");
    }
    if (is_integer(format.sample_type()) && (levels.black < 0 || levels.white > levels.opaque)) {
        refuse(name, ": black and white must lie between 0 and ", levels.opaque);
    }
}

}  // namespace

Format::Format(std::string_view text) {
    const std::vector<Invocation> parsed = parse_invocations(text);
    if (parsed.size() != 1) refuse("expected one format, such as rgb8 or nv12(bt709)");
    row_ = &row_named(parsed[0].name);
    declare(*row_, options_).assign(parsed[0].arguments);
    check_options(*this);
}

Format Format::with(const FormatOptions& overrides) const {
    Format result = *this;
    const auto replace = [&](auto member) {
        if (overrides.*member) result.options_.*member = overrides.*member;
    };
    replace(&FormatOptions::black);
    replace(&FormatOptions::white);
    replace(&FormatOptions::matrix);
    replace(&FormatOptions::range);
    replace(&FormatOptions::channels);
    check_options(result);
    return result;
}

std::string Format::to_string() const {
    FormatOptions given = options_;
    FormatOptions defaults;
    return declare(*row_, given).print(declare(*row_, defaults));
}

std::string_view Format::name() const { return row_->name; }
FormatKind Format::kind() const { return row_->kind; }
SampleType Format::sample_type() const { return facts_of(row_->layout.packing).sample; }
std::size_t Format::sample_bytes() const { return bytes_of(sample_type()); }
int Format::channels() const { return facts_of(layout_of(*this).packing).channels; }
bool Format::is_planar() const { return facts_of(row_->layout.packing).planes == 3; }
int Format::plane_count() const { return facts_of(layout_of(*this).packing).planes; }

std::vector<FormatInfo> format_catalog() {
    std::vector<FormatInfo> result;
    for (const FormatRow& row : format_table()) {
        FormatOptions defaults;
        result.push_back({std::string(row.name), std::string(row.summary),
                          row.kind != FormatKind::tensor, declare(row, defaults).help()});
    }
    return result;
}

}  // namespace framepass
