#include "formats/text/table_reader.hpp"

#include "formats/text/numerals.hpp"

#include <algorithm>

namespace nusselt::io {

Fields split_fields(std::string_view line, char separator) {
    Fields fields(1);
    bool quoted = false;
    char before = 0;
    for (const char c : line) {
        const bool follows_quote = std::exchange(before, c) == '"';
        if (c == '"') {
            // Two in a row, within quotes, stand for one.
            if (!quoted && follows_quote) fields.back() += c;
            quoted = !quoted;
        } else if (!quoted && (c == separator || (separator == ' ' && c == '\t'))) {
            fields.emplace_back();
        } else {
            fields.back() += c;
        }
    }
    for (std::string& field : fields) field = std::string(trim(field));
    if (separator == ' ') std::erase(fields, "");
    while (!fields.empty() && fields.back().empty()) fields.pop_back();
    return fields;
}

bool is_totals_row(const Fields& fields) {
    const auto first =
        std::find_if(fields.begin(), fields.end(), [](const auto& field) { return !field.empty(); });
    if (first == fields.end()) return false;
    const std::string word = lower_case(first->substr(0, first->find_last_not_of(':') + 1));
    return word == "total" || word == "totals" || word == "sum" || word == "subtotal" ||
           word == "grand total";
}

std::string bare_unit(std::string_view field) {
    std::string unit = lower_case(field);
    std::erase_if(unit, [](char c) { return std::string_view(" ()[]").find(c) != std::string_view::npos; });
    return unit;
}

Fields TableReader::split_by_trial(std::string_view line, Blanks blanks,
                                   const std::function<bool(const Fields&)>& fits) {
    const auto is_beside_comma = [](const std::string& field) {
        return field.ends_with(',') || field.starts_with(',');
    };
    Fields longest;
    for (const char separator : {';', '\t', '|', ' ', ','}) {
        Fields fields = split_fields(line, separator);
        if (separator == ' ' &&
            (blanks == Blanks::are_text || std::any_of(fields.begin(), fields.end(), is_beside_comma)))
            continue;
        separator_ = fits(fields) ? separator : '\0';
        if (has_separator()) return fields;
        if (fields.size() > longest.size()) longest = std::move(fields);
    }
    return longest;
}

void TableReader::find_decimal_mark(std::span<const std::size_t> columns) {
    TextReader ahead = *this;
    do {
        if (ahead.rest().starts_with("# ")) continue;
        const Fields fields = split_fields(ahead.rest(), separator_);
        for (const std::size_t column : columns) {
            if (column >= fields.size()) continue;
            const bool fits_point = plain_numeral(fields[column], '.').has_value();
            const bool fits_comma = plain_numeral(fields[column], ',').has_value();
            has_decimal_points_ |= fits_point && !fits_comma;
            has_decimal_commas_ |= fits_comma && !fits_point;
        }
    } while (ahead.next_line());
}

bool TableReader::is_number(const std::string& field) {
    return plain_numeral(field, '.') || plain_numeral(field, ',');
}

double TableReader::number(const std::string& field) const {
    const std::optional<std::string> by_point = plain_numeral(field, '.');
    const std::optional<std::string> by_comma = plain_numeral(field, ',');
    if (!by_point || !by_comma || by_point == by_comma)
        return coordinate(by_point.value_or(by_comma.value_or(field)));
    if (has_decimal_points_ != has_decimal_commas_)
        return coordinate(has_decimal_points_ ? *by_point : *by_comma);
    // With nothing to go by, a point is a decimal mark. So is a comma between semicolons, which are there for
    // its sake.
    const bool has_comma = field.find(',') != std::string::npos;
    if (!has_comma && !has_decimal_commas_) return coordinate(*by_point);
    if (separator_ == ';' && !has_decimal_points_) return coordinate(*by_comma);
    reject("{} may be {} or {}; write it as one of those", excerpt(field), *by_point, *by_comma);
}

}  // namespace nusselt::io
