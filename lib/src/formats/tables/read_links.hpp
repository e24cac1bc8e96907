#pragma once

#include "formats/tables/headed_table.hpp"

#include <nusselt/thermal.hpp>

namespace nusselt::io {

/// The rows of each node that the surfaces file names.
using NamedNodes = std::unordered_map<std::string, std::vector<std::uint32_t>>;

/// Throws Error (bad_input) with the line.
std::vector<Link> read_links(const ThermalFiles& files, RowSelector& selector,
                             std::span<const Condition> conditions, const NamedNodes& nodes);

}  // namespace nusselt::io
