#include "formats/text/table_reader.hpp"

#include <algorithm>

namespace nusselt::io {

namespace {

std::string with_decimal_point(std::string field) {
    if (field.find('.') == std::string::npos && std::count(field.begin(), field.end(), ',') == 1) {
        field[field.find(',')] = '.';
    }
    return field;
}

}  // namespace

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

bool TableReader::is_number(const std::string& field) {
    return to_number(with_decimal_point(field)).has_value();
}

double TableReader::number(const std::string& field) const {
    return coordinate(with_decimal_point(field));
}

}  // namespace nusselt::io
