#pragma once

#include "base/limits.hpp"
#include "geometry/triangulate.hpp"

#include <optional>

namespace nusselt {

/// The corners of a flat, convex quadrilateral.
using Quad = std::array<std::uint32_t, 4>;

/// Turns polygons into patches made of triangles, and numbers the patches from zero.
class FaceCutter {
public:
    FaceCutter(TriangleMesh& mesh, const Tolerance& tolerance) : mesh_(mesh), tolerance_(tolerance) {}

    struct Shape {
        double area = 0;
        bool warped = false;
    };

    /// Adds one face: its outline, then its holes. Even a face of no area gets a patch.
    Shape cut(std::span<const Ring> rings, std::optional<double> max_edge);

    /// For each patch so far, its outline if that is a quad.
    [[nodiscard]] const std::vector<std::optional<Quad>>& patch_quads() const { return quads_; }

private:
    void add_patch(std::span<const Corners> triangles, std::optional<Quad> quad = {});
    void cut_grid(const Quad& quad, double max_edge);
    void cut_in_halves(const Corners& corners, double max_edge);
    void require_room(double more_patches, double max_edge) const;

    TriangleMesh& mesh_;
    Tolerance tolerance_;
    std::size_t max_patches_ = max_faces();
    std::vector<std::optional<Quad>> quads_;
};

}  // namespace nusselt
