// A driver may report success for work that it did not do. These throw Error (path_failed) naming `who`.
#pragma once

#include "matrix/reduction.hpp"

#include <string_view>

namespace nusselt {

/// View i must carry the stamp `first_stamp` + i, with its bytes in these places.
void verify_stamps(const RowBatch& rows, std::uint32_t first_stamp, const BytePlaces& places,
                   std::string_view who);

/// Each segment must come to its checksum, in ascending slots that exist.
void verify_sums(const RowBatch& rows, const BatchLayout& layout, std::size_t slot_count,
                 std::string_view who);

}  // namespace nusselt
