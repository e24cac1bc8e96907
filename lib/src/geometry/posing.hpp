#pragma once

#include "geometry/geometry.hpp"

#include <glm/mat4x4.hpp>

namespace nusselt {

struct Pose {
    bool operator==(const Pose&) const = default;

    [[nodiscard]] Vec place(const Vec& point) const { return transform * glm::dvec4(point, 1); }
    [[nodiscard]] bool mirrors() const { return glm::determinant(transform) < 0; }

    glm::dmat4 transform{1};  ///< In the scene's own coordinates.
    bool is_visible = true;
};

/// A scene's faces in parts that move as one. Part 0 stands still, and may have no faces.
struct Parts {
    std::vector<std::uint32_t> of_face;
    std::vector<Pose> poses{{}};
};

/// Moves each part, hidden or not. No two share a vertex then, and no patch is renumbered. A mirrored face
/// radiates on the mirror image of its side. Throws Error (bad_input) if the scene would cross a plane of
/// symmetry.
LooseGeometry pose_faces(LooseGeometry faces, const Parts& parts, const Symmetry& symmetry = {});

/// The same, but what is hidden loses its triangles, and does not count for the bounds.
LooseGeometry pose_visible_faces(const LooseGeometry& faces, const Parts& parts, const Symmetry& symmetry);

/// The mesh must have its face sizes filled in. A hidden face shrinks to a point of one that is not.
Mesh pose_mesh(Mesh mesh, const Parts& parts);

}  // namespace nusselt
