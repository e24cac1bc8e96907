#include "formats/text/text_reader.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"

#include <fast_float/fast_float.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace nusselt::io {

namespace {

bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\v' || c == '\f' || c == '\0';
}

std::string_view without_plus(std::string_view word) {
    return word.size() > 1 && word[0] == '+' && word[1] != '-' ? word.substr(1) : word;
}

}  // namespace

std::string decode_text(const std::filesystem::path& file, std::string bytes) {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        if (bytes.size() > std::numeric_limits<std::int32_t>::max())
            reject(file, "a file in UTF-16 must be under 2 GiB; save it as UTF-8");
        const icu::UnicodeString text(bytes.data(), static_cast<std::int32_t>(bytes.size() / 2 * 2),
                                      "UTF-16");
        bytes.clear();
        text.toUTF8String(bytes);
    }
    while (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
    while (bytes.ends_with('\x1A') || bytes.ends_with('\0')) bytes.pop_back();
    return bytes;
}

std::string_view trim(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

std::optional<double> to_number(std::string_view word) {
    word = without_plus(word);
    double value = 0;
    const auto [end, error] = fast_float::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc::invalid_argument && end == word.data() + word.size()) return value;
    // Typeset numbers have a minus of their own, in front and in the exponent.
    constexpr std::string_view minus = "\u2212";
    if (word.find(minus) == std::string_view::npos || word.size() > 64) return {};
    return to_number(std::string(word).replace(word.find(minus), minus.size(), "-"));
}

bool TextReader::next_line() {
    line_ = {};
    if (unread_.empty()) return false;
    const auto* end =
        std::find_if(unread_.begin(), unread_.end(), [](char c) { return c == '\n' || c == '\r'; });
    line_ = {unread_.begin(), end};
    unread_.remove_prefix(line_.size());
    unread_.remove_prefix(unread_.starts_with("\r\n") ? 2 : std::min<std::size_t>(unread_.size(), 1));
    // Files that were joined end to end have marks in their midst.
    if (line_.starts_with("\xEF\xBB\xBF")) line_.remove_prefix(3);
    ++line_number_;
    return true;
}

void TextReader::join_continued_lines() {
    if (!rest().ends_with('\\')) return;
    joined_.clear();
    while (rest().ends_with('\\')) {
        joined_ += rest();
        joined_.back() = ' ';
        next_line();
    }
    joined_ += line_;
    line_ = joined_;
}

std::string_view TextReader::word() {
    const auto* start = std::find_if_not(line_.begin(), line_.end(), is_blank);
    const auto* end = std::find_if(start, line_.end(), is_blank);
    line_ = {end, line_.end()};
    return {start, end};
}

std::string_view TextReader::word_on_any_line() {
    std::string_view found = word();
    while (found.empty() && next_line()) found = word();
    return found;
}

double TextReader::coordinate(std::string_view word) const {
    if (word.empty()) reject("a number is missing");
    const std::optional<double> value = to_number(word);
    if (!value) {
        reject(
            "{} is not a number{}", excerpt(word),
            word.find(',') == std::string_view::npos ? "" : "; write decimals with a point, and no commas");
    }
    if (!(std::abs(*value) <= max_coordinate)) reject("{} is out of range", excerpt(word));
    return *value;
}

std::int64_t TextReader::integer(std::string_view word) const {
    if (word.empty()) reject("a whole number is missing");
    const std::string_view digits = without_plus(word);
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (error == std::errc::result_out_of_range) reject("{} is too large", excerpt(word));
    if (error != std::errc() || end != digits.data() + digits.size())
        reject("{} is not a whole number", excerpt(word));
    return value;
}

Vec3 TextReader::point() {
    return {coordinate(word()), coordinate(word()), coordinate(word())};
}

void TextReader::reject_at(std::size_t line, std::string_view cause) const {
    io::reject(file_, "line {}: {}", std::max<std::size_t>(line, 1), cause);
}

}  // namespace nusselt::io
