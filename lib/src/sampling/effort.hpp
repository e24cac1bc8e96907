#pragma once

#include "sampling/receivers.hpp"

namespace nusselt {

/// How many views each row gets when the caller does not say; none for a row without area. It depends on
/// the scene alone, so every path does the same work.
std::vector<std::size_t> default_view_counts(const Receivers& receivers);

}  // namespace nusselt
