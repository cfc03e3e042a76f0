#include "io/text.hpp"

#include <iconv.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <memory>

#include "io/input_file.hpp"

namespace framepass::io {
namespace {

std::string from_utf16(std::string utf16, std::string_view name) {
    std::string utf8(utf16.size() * 2, '\0');
    char* in = utf16.data();
    char* out = utf8.data();
    std::size_t in_left = utf16.size();
    std::size_t out_left = utf8.size();
    iconv_t converter = ::iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<std::intptr_t>(converter) != -1) {
        ::iconv(converter, &in, &in_left, &out, &out_left);
        ::iconv_close(converter);
    }
    if (in_left != 0) fail(name, "cannot read it as UTF-16; save it as UTF-8");
    utf8.resize(utf8.size() - out_left);
    return utf8;
}

}  // namespace

std::string plain_text(std::string_view contents, std::string_view name) {
    if (contents.starts_with("\xFF\xFE") || contents.starts_with("\xFE\xFF")) {
        return plain_text(from_utf16(std::string(contents), name), name);
    }
    if (contents.starts_with("\xEF\xBB\xBF")) contents.remove_prefix(3);
    if (contents.find('\0') != std::string_view::npos) {
        fail(name, "not a text file; save it as UTF-8 text");
    }
    std::string text;
    text.reserve(contents.size());
    char previous = '\0';
    for (const char c : contents) {
        if (c != '\n' || previous != '\r') text += c == '\r' ? '\n' : c;
        previous = c;
    }
    return text;
}

std::string fold_name(std::string_view text) {
    std::string folded;
    for (const char c : text) {
        if (c >= 'A' && c <= 'Z') folded += static_cast<char>(c - 'A' + 'a');
        if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) folded += c;
    }
    return folded;
}

std::optional<double> to_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double number = 0;
    const char* const last = std::to_address(text.end());
    const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, number);
    if (error != std::errc{} || end != last) return std::nullopt;
    return number;
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 40;
    std::string shown(text.substr(0, longest));
    std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
    return '"' + shown + (text.size() > longest ? "...\"" : "\"");
}

std::string at_line(std::string_view name, std::size_t line) {
    return std::string(name) + ", line " + std::to_string(line);
}

}  // namespace framepass::io
