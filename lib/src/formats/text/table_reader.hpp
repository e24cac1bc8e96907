// Tables, as spreadsheets write them.
#pragma once

#include "formats/text/text_reader.hpp"

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace nusselt::io {

using Fields = std::vector<std::string>;

/// Quotes protect separators. Blanks as separators count once, however many there are. Empty fields at the
/// end are left out.
Fields split_fields(std::string_view line, char separator);

/// Whether the first field that is not empty is a word such as "Total".
bool is_totals_row(const Fields& fields);

/// A unit as a heading gives it, in lower case and without brackets.
std::string bare_unit(std::string_view field);

/// Reads rows whose separator and decimal mark are not known beforehand.
class TableReader : public TextReader {
public:
    using TextReader::TextReader;

    /// Whether the columns may be set apart by blanks.
    enum class Blanks { are_text, may_separate };
    /// Splits a line at the first separator for which `fits` holds; if none does, into the most fields.
    /// Commas come last, so that they may be decimal marks beside any other.
    Fields split_by_trial(std::string_view line, Blanks blanks,
                          const std::function<bool(const Fields&)>& fits);
    /// Whether the last trial found a separator that fits.
    [[nodiscard]] bool has_separator() const { return separator_ != 0; }
    /// The rest of this line, at that separator.
    [[nodiscard]] Fields split() const { return split_fields(rest(), separator_); }

    /// Looks at these columns, from this line to the last, for what decides a number such as 1,500.
    void find_decimal_mark(std::span<const std::size_t> columns);

    [[nodiscard]] static bool is_number(const std::string& field);
    /// Throws Error (bad_input) with the place.
    [[nodiscard]] double number(const std::string& field) const;

private:
    char separator_ = 0;
    bool has_decimal_points_ = false;
    bool has_decimal_commas_ = false;
};

}  // namespace nusselt::io
