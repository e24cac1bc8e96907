// Tables, as spreadsheets write them.
#pragma once

#include "formats/text/text_reader.hpp"

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace nusselt::io {

using Fields = std::vector<std::string>;

/// Quotes protect separators. Blanks as separators count once, however many there are. Empty fields at the
/// end are left out.
Fields split_fields(std::string_view line, char separator);

/// Reads rows whose separator is not known beforehand. A lone comma in a field is a decimal mark.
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

    [[nodiscard]] static bool is_number(const std::string& field);
    /// Throws Error (bad_input) with the place.
    [[nodiscard]] double number(const std::string& field) const;

private:
    char separator_ = 0;
};

}  // namespace nusselt::io
