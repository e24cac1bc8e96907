// Ranks take rows in turn, which evens out their work, and the first puts them together again.
#pragma once

#include "ranks.hpp"

#include <nusselt/nusselt.hpp>

namespace nusselt::cli {

RowRange own_rows(const RowRange& all, const Ranks& ranks);

/// Every rank calls these with its own part. On the first, it becomes the whole.
void gather(FormFactors& factors, const Ranks& ranks);
void gather(SkyFactors& factors, const Ranks& ranks);

}  // namespace nusselt::cli
