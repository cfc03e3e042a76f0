#include "framepass/format.hpp"

#include <algorithm>

#include "format/aliases.hpp"
#include "format/options.hpp"
#include "framepass/catalog.hpp"

namespace framepass {
namespace {

const FormatRow* find_row(std::string_view name) {
    const auto table = format_table();
    const auto found = std::ranges::find(table, lower_case(name), &FormatRow::name);
    return found == table.end() ? nullptr : &*found;
}

[[noreturn]] void refuse_format(std::string_view name) {
    std::vector<std::string> names;
    for (const FormatRow& row : format_table()) names.push_back(row.name);
    refuse_unknown("format", name, names);
}

}  // namespace

Format::Format(std::string_view text) {
    const std::vector<Invocation> parsed = parse_invocations(text);
    if (parsed.size() != 1) refuse("expected one format, such as rgb8 or nv12(bt709)");
    row_ = find_row(parsed[0].name);
    if (!row_) {
        const Alias* alias = find_alias(parsed[0].name);
        if (!alias) refuse_format(parsed[0].name);
        *this = Format(alias->format);
    }
    declare(*row_, options_).assign(parsed[0].arguments);
    check_options(*this);
}

Format Format::with(const FormatOptions& overrides) const {
    Format result = *this;
    result.options_ = merged(options_, overrides);
    check_options(result);
    return result;
}

std::string Format::to_string() const {
    FormatOptions given = options_;
    FormatOptions defaults;
    return declare(*row_, given).print(declare(*row_, defaults));
}

SampleType Format::sample_type() const {
    const Layout& layout = row_->layout;
    if (layout.packing == Packing::raw) {
        return layout.fields.run_bytes == 8 ? SampleType::u16 : SampleType::u8;
    }
    const SampleType stored = facts_of(layout.packing).sample;
    if (!layout.is_other_type) return stored;
    return stored == SampleType::u8 ? SampleType::i8 : SampleType::bf16;
}

int Format::bits() const {
    if (row_->layout.packing == Packing::raw) return row_->layout.fields.bits;
    return row_->layout.packing == Packing::yuv10_semiplanar ? 10
                                                             : static_cast<int>(8 * sample_bytes());
}

std::string_view Format::name() const { return row_->name; }
FormatKind Format::kind() const { return row_->kind; }
std::size_t Format::sample_bytes() const { return bytes_of(sample_type()); }
bool Format::is_packed() const { return row_->layout.fields.run_bytes % 4 != 0; }
int Format::channels() const { return facts_of(layout_of(*this).packing).channels; }
bool Format::is_planar() const { return facts_of(row_->layout.packing).planes == 3; }
int Format::plane_count() const { return facts_of(layout_of(*this).packing).planes; }

std::vector<FormatInfo> format_catalog() {
    std::vector<FormatInfo> result;
    for (const FormatRow& row : format_table()) {
        FormatOptions defaults;
        result.push_back({row.name,
                          row.summary,
                          {},
                          row.kind != FormatKind::tensor,
                          declare(row, defaults).help()});
    }
    for (const Alias& alias : format_aliases()) {
        const auto found = std::ranges::find(result, alias.format.substr(0, alias.format.find('(')),
                                             &FormatInfo::name);
        if (found != result.end()) found->aliases.push_back(alias.name);
    }
    return result;
}

}  // namespace framepass
