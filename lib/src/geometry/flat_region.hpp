#pragma once

#include "geometry/outline.hpp"
#include "geometry/plane.hpp"

#include <polyclipping/clipper.hpp>

#include <map>
#include <span>

namespace nusselt {

/// A triangle from which other triangles in its plane take bites.
class FlatRegion {
public:
    /// Slivers thinner than `reach` are dropped.
    FlatRegion(VertexPool& pool, const Corners& corners, double reach);

    [[nodiscard]] bool empty() const { return rest_.empty(); }

    /// Keeps what lies in this polygon, in the coordinates of the triangle's Plane.
    void crop(std::span<const Vec2> window);
    /// Throws away what lies under `cover`.
    void remove(std::span<const Corners> cover);
    /// Removes what lies under `cover`, and returns it.
    std::vector<Corners> take(std::span<const Corners> cover);
    /// Returns all that is left.
    std::vector<Corners> take_rest();

private:
    [[nodiscard]] ClipperLib::IntPoint to_units(const Vec2& flat) const;
    ClipperLib::Path to_path(std::span<const std::uint32_t> ring);
    ClipperLib::Paths outlines(std::span<const Corners> triangles);
    [[nodiscard]] ClipperLib::Paths clip(ClipperLib::ClipType operation,
                                         const ClipperLib::Paths& cover) const;
    std::vector<Corners> to_triangles(const ClipperLib::Paths& paths);

    VertexPool& pool_;
    Plane plane_;
    Vec2 origin_;
    double unit_;
    // Corners that are vertices already stay those vertices, so that no crack opens.
    std::map<std::pair<ClipperLib::cInt, ClipperLib::cInt>, std::uint32_t> vertices_;
    ClipperLib::Paths rest_;
};

}  // namespace nusselt
