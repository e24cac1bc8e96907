// The fields of a line of a table, as spreadsheets write them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nusselt::io {

using Fields = std::vector<std::string>;

/// Quotes protect separators. Blanks as separators count once, however many there are. Empty fields at the
/// end are left out.
Fields split_fields(std::string_view line, char separator);

/// A lone comma in a field is a decimal mark.
std::string with_decimal_point(std::string field);

}  // namespace nusselt::io
