#include "formats/text/numerals.hpp"

#include "formats/text/text_reader.hpp"

#include <algorithm>
#include <array>

namespace nusselt::io {

namespace {

std::size_t leading_digits(std::string_view text) {
    return std::min(text.find_first_not_of("0123456789"), text.size());
}

// Takes off the front of `rest` the groups of three digits that follow one kind of mark.
std::string take_thousands(std::string_view& rest, char decimal_mark) {
    const std::array<std::string_view, 7> marks{
        decimal_mark == ',' ? "." : ",", " ", "'", "\u2019", "\u00A0", "\u2009", "\u202F"};
    std::string digits;
    for (const std::string_view mark : marks) {
        while (rest.starts_with(mark) && leading_digits(rest.substr(mark.size())) == 3) {
            digits += rest.substr(mark.size(), 3);
            rest.remove_prefix(mark.size() + 3);
        }
        if (!digits.empty()) break;
    }
    return digits;
}

}  // namespace

std::optional<std::string> plain_numeral(std::string_view text, char mark) {
    const std::size_t start = std::min(text.find_first_of("0123456789.,"), text.size());
    const std::size_t digits = leading_digits(text.substr(start));
    std::string plain(text.substr(0, start + digits));
    std::string_view rest = text.substr(start + digits);
    if (digits >= 1 && digits <= 3 && text[start] != '0') {
        plain += take_thousands(rest, mark);
        // No one writes thousands before an exponent.
        if (plain.size() > start + digits && rest.find_first_of("eE") != std::string_view::npos) return {};
    }
    if (rest.starts_with(mark)) {
        plain += '.';
        rest.remove_prefix(1);
    }
    plain += rest;
    if (rest.find_first_of(".,") != std::string_view::npos || !to_number(plain)) return {};
    return plain;
}

}  // namespace nusselt::io
