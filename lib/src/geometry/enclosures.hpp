#pragma once

#include "geometry/geometry.hpp"

namespace nusselt {

/// Finds the points from which nothing can escape. The sides of triangles that look into one space across an
/// edge are joined into closed surfaces, so winding, thin sheets and bodies that touch do not matter.
class Enclosures {
public:
    /// The geometry must have no bodies, and outlive this.
    explicit Enclosures(const Geometry& geometry);

    [[nodiscard]] bool hold(const Vec& point) const;

    /// For the front and the back of each triangle, whether any patch or any of these points could see it.
    /// None can see the inside of a closed body that holds nothing, and that nothing passes through.
    [[nodiscard]] std::vector<bool> find_sides_in_view(std::span<const Vec> points) const;

private:
    /// The surfaces that enclose it.
    [[nodiscard]] std::vector<std::uint32_t> around(const Vec& point) const;
    /// Those that may bound what a triangle's patches look into.
    void add_surfaces_met_by(std::uint32_t number, std::vector<std::uint32_t>& surfaces) const;

    const Geometry& geometry_;
    std::vector<std::uint32_t> surfaces_;  // Of the front and the back of each triangle.
};

}  // namespace nusselt
