#pragma once

#include "base/limits.hpp"
#include "geometry/triangulate.hpp"

#include <atomic>
#include <optional>

namespace nusselt {

class PatchGrid;

/// The corners of a flat, convex quadrilateral.
using Quad = std::array<std::uint32_t, 4>;

/// How faces become patches; see SceneOptions. At most one is set.
struct Cutting {
    std::optional<double> max_edge{};
    std::optional<double> patch_size{};

    /// Whichever is set.
    [[nodiscard]] std::optional<double> length() const { return max_edge ? max_edge : patch_size; }
};

/// Counts the patches that all threads cut.
class PatchBudget {
public:
    /// Throws Error (bad_input) unless there is room for so many more.
    void require(double patches, const Cutting& cutting) const;
    void spend(double patches, const Cutting& cutting);

private:
    std::size_t max_patches_ = max_faces();
    std::atomic<std::size_t> spent_ = 0;
};

/// Turns polygons into patches made of triangles, and numbers the patches from zero.
class FaceCutter {
public:
    FaceCutter(std::span<const Vec> shared, const Tolerance& tolerance, PatchBudget& budget)
        : vertices(shared), tolerance_(tolerance), budget_(budget) {}

    struct Shape {
        double area = 0;
        bool warped = false;
    };

    /// Adds one face: its outline, then its holes. Even a face of no area gets a patch.
    Shape cut(std::span<const Ring> rings, const Cutting& cutting);

    VertexPool vertices;
    std::vector<Triangle> triangles;
    /// For each patch so far, its outline if that is a quad.
    std::vector<std::optional<Quad>> quads;

private:
    struct Face {
        std::span<const Ring> rings;
        Plane plane;
        bool is_flat;
        std::optional<Quad> quad{};
        double area = 0;
        double longest_edge = 0;
    };

    void add_patch(std::span<const Corners> pieces, std::optional<Quad> quad = {});
    [[nodiscard]] Vec2 quad_divisions(const Quad& quad, double max_edge) const;
    void cut_quad(const Quad& quad, const Vec2& divisions);
    void cut_to_max_edge(const Face& face, const Cutting& cutting);
    void cut_in_halves(const Corners& corners, const Cutting& cutting);
    void cut_along_grid(const Face& face, const Cutting& cutting);
    void cut_warped(const Face& face, const PatchGrid& grid, double slack, const Cutting& cutting);
    std::optional<Quad> fill(std::vector<Ring> rings, const Plane& plane, double slack,
                             std::vector<Corners>& pieces);

    Tolerance tolerance_;
    PatchBudget& budget_;
    std::size_t unpaid_ = 0;
    std::vector<Corners> whole_;  // The triangles of the face before it is cut.
};

}  // namespace nusselt
