#pragma once

#include <nusselt/mesh.hpp>

namespace nusselt {

/// Fills in what the caller may leave empty. Throws Error (bad_input) unless every index is in range and
/// every corner is a point.
void complete_and_check(Mesh& mesh);

}  // namespace nusselt
