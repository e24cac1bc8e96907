#pragma once

#include "geometry/geometry.hpp"

namespace nusselt {

/// Throws Error (bad_input) for a plane that is nowhere, or that cuts through the bounds.
Box with_mirror_images(Box bounds, const Symmetry& symmetry);

/// The geometry's origin must lie on the planes. Throws Error (bad_input) for a face that lies in one.
void add_mirror_images(Geometry& geometry, const Symmetry& symmetry);

}  // namespace nusselt
