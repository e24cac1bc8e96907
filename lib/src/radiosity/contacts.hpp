#pragma once

#include "radiosity/piece.hpp"

namespace nusselt::radiosity {

/// Appends the piece, cut along the lines where other faces stand on it or pass through it. No patch then
/// carries light under a wall, or lies half under a box.
void cut_at_contacts(Piece piece, const Geometry& geometry, std::vector<Piece>& parts);

}  // namespace nusselt::radiosity
