// Ranks take rows in turn, which evens out their work, and the first puts them together again.
#pragma once

#include "app_support.hpp"
#include "ranks.hpp"

#include <nusselt/nusselt.hpp>

namespace nusselt::cli {

RowRange own_rows(const RowRange& all, const Ranks& ranks);

/// Every rank calls these with its own part. On the first, it becomes the whole.
void gather(FormFactors& factors, const Ranks& ranks);
void gather(SkyFactors& factors, const Ranks& ranks);

/// Every rank calls this with its own rows. The first gets all of them in its sink.
Report gather(const SolarRows& own, const std::function<void(const SolarRow&)>& sink, const Ranks& ranks);

}  // namespace nusselt::cli
