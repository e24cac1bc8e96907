#include "formats/text/fields.hpp"

#include "formats/text/text_reader.hpp"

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

std::string with_decimal_point(std::string field) {
    if (field.find('.') == std::string::npos && std::count(field.begin(), field.end(), ',') == 1) {
        field[field.find(',')] = '.';
    }
    return field;
}

}  // namespace nusselt::io
