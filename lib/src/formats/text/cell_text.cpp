#include "formats/text/cell_text.hpp"

namespace nusselt::io {

namespace {

// A spreadsheet that splits at another separator than ours does not see our quotes. It may trim blanks too.
bool may_begin_cell(bool might_before, char last) {
    return std::string_view(";\t|\r\n").find(last) != std::string_view::npos ||
           (might_before && (last == ' ' || last == '"'));
}

}  // namespace

std::string guard_formulas(std::string_view name) {
    std::string text;
    bool at_start = true;
    for (const char c : name) {
        const std::string_view dangers = text.empty() ? "=+-@'\t\r" : "=+-@'";
        if (at_start && dangers.find(c) != std::string_view::npos) text += '\'';
        text += c;
        at_start = may_begin_cell(at_start, c);
    }
    return text;
}

std::string without_guards(std::string_view text) {
    std::string name;
    bool at_start = true;
    for (const char c : text) {
        if (!at_start || c != '\'') name += c;
        at_start = may_begin_cell(at_start, c);
    }
    return name;
}

}  // namespace nusselt::io
