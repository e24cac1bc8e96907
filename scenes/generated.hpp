#pragma once

#include <nusselt/mesh.hpp>

namespace nusselt::scenes {

/// Adds a face with vertices of its own.
void add_face(Mesh& mesh, const std::string& object, const std::vector<Vec3>& corners);

enum class Facing { inward, outward };

/// Adds the objects `name`_x0, _x1, _y0, _y1, _z0 and _z1 (0 is the low side), each of cells x cells quads.
void add_box(Mesh& mesh, const std::string& name, const Vec3& low, const Vec3& size, Facing facing,
             int cells = 1);

/// A closed room of 4 x 3 x 2.5 in which four boxes float: 48 n² quads in 30 objects.
Mesh benchmark_room(int n);

/// A closed cylinder of radius 1 and height 2 that holds six tubes, a ball and a tilted ring: about 730 n²
/// triangles in 11 objects.
Mesh furnace(int n);

/// n x n plots of 40 m, each with a building 8 to 60 m high: 784 n² quads, which all lie in the open.
Mesh district(int n);

/// A corridor along x, with n furnished offices of 5 x 7 x 3 on either side. They begin 1.1 from its middle,
/// and every 5.2 from x = 0. Their windows and doors are the object "glass".
Mesh office_floor(int n);

// Ordinary shapes that are hard to prepare, each of n parts. All but the shelves lie in z = 0 and face up.

/// One regular polygon with n corners on the unit circle.
Mesh disc(int n);
/// The same as n triangles that meet in the middle.
Mesh fan(int n);
/// A unit square, turned by 45 degrees, as n long quads side by side.
Mesh strips(int n);
/// One square, and after it n unit squares that lie on it, two apart.
Mesh rugs(int n);
/// One polygon of about n corners: a spine of 1 x 0.1 with teeth of length 1, as wide as their gaps.
Mesh comb(int n);
/// n floors of 4 x 4, each followed by a panel of 2 x 2 that faces it from 0.01 above.
Mesh shelves(int n);

}  // namespace nusselt::scenes
