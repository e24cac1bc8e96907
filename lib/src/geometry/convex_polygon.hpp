#pragma once

#include "geometry/geometry.hpp"

namespace nusselt {

/// A flat convex polygon on its way to become a patch, or two: one on each side.
struct ConvexPolygon {
    std::vector<Vec> corners;
    Vec normal;
    std::uint32_t front;  ///< The patches of the given scene that it is part of.
    std::uint32_t back;
    std::array<std::uint8_t, 2> thinning{1, 1};  ///< Of the front and the back; see SceneData.

    [[nodiscard]] double area() const;
    [[nodiscard]] Vec middle() const;
    /// How far it reaches along its longest edge, or across that if more.
    [[nodiscard]] double size() const;
};

/// The geometry's patches, each cut along a grid of at most this spacing. What only shades is not cut.
std::vector<ConvexPolygon> polygons_of(const Geometry& geometry, double spacing);

/// The parts on either side of a plane. Corners within `tolerance` of it stay whole.
std::array<ConvexPolygon, 2> split(const ConvexPolygon& polygon, const Plane& plane, double tolerance);

/// Appends its parts on a grid of at most this spacing.
void subdivide(ConvexPolygon polygon, double spacing, std::vector<ConvexPolygon>& parts);

/// Appends the polygon, cut along the lines where other faces stand on it or pass through it. No patch then
/// carries light under a wall, or lies half under a box.
void cut_at_contacts(ConvexPolygon polygon, const Geometry& geometry, std::vector<ConvexPolygon>& parts);

}  // namespace nusselt
