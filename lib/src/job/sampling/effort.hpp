#pragma once

#include "job/sampling/receivers.hpp"

namespace nusselt {

/// How many times the usual effort goes to a row with something close in front of it. A hemicube sees from
/// one point, which is its main error there; rays start from all over the row, and hardly suffer.
constexpr double hemicube_crowding = 6;
constexpr double ray_crowding = 1.7;

/// How many views each row gets when the caller does not say; none for a row without area. It does not
/// depend on the machine.
std::vector<std::size_t> default_view_counts(const Receivers& receivers, double crowding);

}  // namespace nusselt
