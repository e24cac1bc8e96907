// A driver may report success for work that it did not do. These throw Fault (lost_work).
#pragma once

#include "job/rows/reduction.hpp"

namespace nusselt {

/// View i must carry the stamp `first_stamp` + i, with its bytes in these places.
void verify_stamps(const RowBatch& rows, std::uint32_t first_stamp, const BytePlaces& places);

/// Each segment must come to its checksum, in ascending slots that exist, and the entries to their digest.
void verify_sums(const RowBatch& rows, const BatchLayout& layout, std::size_t slot_count);

}  // namespace nusselt
