#include "format/options.hpp"

#include <algorithm>
#include <cmath>

#include "format/levels.hpp"

namespace framepass {

// NOLINTBEGIN(misc-use-internal-linkage): found by argument-dependent lookup
std::vector<std::string> names_of(YuvMatrix /*tag*/) { return {"bt601", "bt709", "bt2020"}; }
std::vector<std::string> names_of(YuvRange /*tag*/) { return {"limited", "full"}; }
std::vector<std::string> names_of(ChromaFilter /*tag*/) { return {"nearest", "linear"}; }
std::vector<std::string> names_of(ChromaSiting /*tag*/) { return {"left", "center"}; }
std::vector<std::string> names_of(Endian /*tag*/) { return {"little", "big"}; }
// NOLINTEND(misc-use-internal-linkage)

namespace {

// Every option, and whether this row takes it.
std::vector<std::pair<Parameter, bool>> all_options(const FormatRow& row, FormatOptions& options) {
    const bool is_yuv = row.kind == FormatKind::yuv;
    const bool is_tensor = row.kind == FormatKind::tensor;
    const bool in_words = row.layout.fields.run_bytes == 8;
    const bool is_i8 =
        row.layout.is_other_type && facts_of(row.layout.packing).sample == SampleType::u8;
    return {
        {parameter(
             "black", options.black,
             "The code of black; 0 unless given. Bayer may have one for each site of a cell."),
         !is_yuv && !is_tensor},
        {parameter("white", options.white, "The code of white; full scale, or 1 for floats."),
         !is_yuv && !is_tensor},
        {parameter("shift", options.shift, "The spare bits below the sample; 0 unless given."),
         in_words},
        {parameter("endian", options.endian, "The order of a word's bytes; little unless given."),
         in_words},
        {parameter("matrix", options.matrix, "bt601 for webcams, bt709 for HD video."), is_yuv},
        {parameter("range", options.range, "limited (luma 16 to 235) unless given."), is_yuv},
        {parameter("chroma", options.chroma, "How an input's is upsampled; nearest unless given."),
         is_yuv},
        {parameter("siting", options.siting, "Where chroma lies in a pair; left unless given."),
         is_yuv},
        {parameter("scale", options.scale, "The value of one step; 1/127 unless given."), is_i8},
        {parameter("zero_point", options.zero_point, "The code of 0; 0 unless given."), is_i8},
        {parameter("channels", options.channels, "1 or 3; else as many as the stages leave."),
         is_tensor},
    };
}

void check_levels(const Format& format) {
    const std::size_t blacks = format.options().black.size();
    if (blacks > 1 && (blacks != 4 || format.kind() != FormatKind::bayer)) {
        refuse("black needs one value, or four for a Bayer format, not ", blacks);
    }
    const Levels levels = levels_of(format);
    for (const double black : levels.cell_black) {
        const double span = levels.white - black;
        if (std::isnan(span) || span < 1e-18 || std::abs(black) + span > 1e18) {
            refuse("white (", levels.white, ") must be above black (", black, "), and both finite");
        }
        if (is_integer(format.sample_type()) && (black < 0 || levels.white > levels.opaque)) {
            refuse("black and white must lie between 0 and ", levels.opaque);
        }
    }
}

void check_tensor(const FormatOptions& options) {
    if (const int channels = options.channels.value_or(3); channels != 1 && channels != 3) {
        refuse("channels must be 1 or 3, not ", channels);
    }
    if (const double scale = options.scale.value_or(1);
        std::isnan(scale) || scale < 1e-12 || scale > 1e12) {
        refuse("scale must be finite and above 0, not ", scale);
    }
    if (const int zero = options.zero_point.value_or(0); zero < -128 || zero > 127) {
        refuse("zero_point must lie between -128 and 127, not ", zero);
    }
}

}  // namespace

Declaration declare(const FormatRow& row, FormatOptions& options) {
    Declaration result{row.name, row.summary};
    for (auto& [declared, is_taken] : all_options(row, options)) {
        if (is_taken) result.parameters.push_back(std::move(declared));
    }
    return result;
}

void check_options(const Format& format) {
    FormatOptions options = format.options();
    for (const auto& [declared, is_taken] : all_options(format.row(), options)) {
        if (!is_taken && !declared.print().empty()) {
            refuse(format.name(), " has no ", declared.name, " parameter");
        }
    }
    in_context([&] { return format.name(); },
               [&] {
                   if (const int shift = options.shift.value_or(0);
                       options.shift && (shift < 0 || shift > 16 - format.bits())) {
                       refuse("shift must lie between 0 and ", 16 - format.bits(), ", not ", shift);
                   }
                   if (format.kind() == FormatKind::tensor) return check_tensor(options);
                   check_levels(format);
               });
}

FormatOptions merged(FormatOptions options, const FormatOptions& overrides) {
    const auto replace = [&](auto... members) {
        ((options.*members = overrides.*members ? overrides.*members : options.*members), ...);
    };
    replace(&FormatOptions::white, &FormatOptions::shift, &FormatOptions::endian,
            &FormatOptions::matrix, &FormatOptions::range, &FormatOptions::chroma,
            &FormatOptions::siting, &FormatOptions::channels, &FormatOptions::scale,
            &FormatOptions::zero_point);
    if (!overrides.black.empty()) options.black = overrides.black;
    return options;
}

}  // namespace framepass
