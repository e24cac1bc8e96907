#pragma once

#include "geometry/box_tree.hpp"
#include "geometry/cell.hpp"

#include <nusselt/mesh.hpp>

namespace nusselt {

/// What is asked of one face of a mesh.
struct FaceRole {
    bool flipped = false;
    bool two_sided = false;
    bool blocker = false;
};

/// As in SceneOptions.
struct Symmetry {
    std::array<std::optional<double>, 3> planes{};
    std::array<std::optional<double>, 3> opposite_planes{};
    Vec3 periods{};
    std::array<int, 3> sectors{};
    /// The areas of rows, for each unit of those of their patches. A section is modelled as a slice of the
    /// whole.
    double area_scale = 1;

    bool operator==(const Symmetry& other) const = default;
};

struct Patch {
    std::uint32_t face = 0;
    bool is_back = false;
    bool is_blocker = false;
    double area = 0;
};

/// Faces that deserve a warning.
struct Findings {
    std::vector<std::uint32_t> without_area;
    std::vector<std::uint32_t> warped;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> covered;  ///< The loser, then the winner.
};

/// An object that moves. It was settled on its own, and shares no vertex with the rest.
struct Body {
    std::size_t first_triangle = 0;
    std::size_t triangle_count = 0;
    BoxTree tree{};  ///< It counts from the first triangle.
    bool is_visible = true;
    std::uint64_t revision = 0;  ///< Rises with each change.
};

/// A mesh with every doubt settled: triangles only, none of which overlap, and no cracks between them.
struct Geometry {
    Vec origin{0};  ///< The middle of the scene. All positions here are relative to it.
    double size = 1;
    Tolerance tolerance;
    TriangleMesh mesh;
    BoxTree tree;                ///< Of the triangles.
    std::vector<Patch> patches;  ///< In the order of their faces; fronts first, then backs.
    std::vector<Quad> cells;     ///< Patch after patch; see Cell.
    std::vector<std::size_t> cell_starts;
    Findings findings;
    double area_scale = 1;  ///< See Symmetry.
    /// Where the scene goes on for ever, it stands between mirrors: the sides of this box that are finite.
    Box mirrors{Vec(-std::numeric_limits<double>::infinity()), Vec(std::numeric_limits<double>::infinity())};
    /// Only a scene in motion has these. Their triangles come last, and are not in `tree`.
    std::vector<Body> bodies;

    [[nodiscard]] std::size_t still_triangle_count() const {
        return bodies.empty() ? mesh.triangles.size() : bodies[0].first_triangle;
    }

    /// What bodies must stay inside.
    [[nodiscard]] Box room_to_move() const { return {Vec(-size / 2), Vec(size / 2)}; }

    /// As BoxTree::search(), over the triangles of the bodies too.
    template <typename Enter, typename Visit>
    void search(const Enter& enter, const Visit& visit) const {
        tree.search(enter, visit);
        for (const Body& body : bodies) {
            if (body.is_visible)
                body.tree.search(enter,
                                 [&](std::uint32_t own) { visit(to_index(body.first_triangle + own)); });
        }
    }

    /// Sets the origin, the size and the tolerance, and moves no vertex.
    void set_bounds(const Box& bounds);

    /// A patch that is hidden has no area, and so none.
    [[nodiscard]] std::span<const Quad> cells_of(std::uint32_t patch) const {
        return patches[patch].area == 0 ? std::span<const Quad>() : all_cells_of(patch);
    }
    [[nodiscard]] std::span<const Quad> all_cells_of(std::uint32_t patch) const {
        return std::span(cells).subspan(cell_starts[patch], cell_starts[patch + 1] - cell_starts[patch]);
    }
};

/// Calls `visit(triangle, is_back, cell)` for each side that belongs to a patch. Not for mirror images.
template <typename Visit>
void for_each_side(const Geometry& geometry, const Visit& visit) {
    // A patch is one cell, or has one for each of its triangles in turn.
    std::vector<std::size_t> next = geometry.cell_starts;
    for (std::size_t i = 0; i < geometry.mesh.triangles.size(); ++i) {
        for (const bool is_back : {false, true}) {
            const std::uint32_t patch =
                is_back ? geometry.mesh.triangles[i].back : geometry.mesh.triangles[i].front;
            if (patch != no_patch)
                visit(i, is_back, geometry.cells_of(patch).size() == 1 ? next[patch] : next[patch]++);
        }
    }
}

/// The last steps, for welded triangles that do not overlap: closes cracks, and fills in the areas, the cells
/// and the tree. `quads` has each patch's outline if that is a quad.
void finish_geometry(Geometry& geometry, std::span<const std::optional<Quad>> quads);

/// Faces that are cut into patches, but neither welded nor overlaid.
struct LooseGeometry {
    Geometry geometry;                       ///< With no tree, cells or areas.
    std::vector<std::optional<Quad>> quads;  ///< For each patch, its outline if that is a quad.
    std::vector<double> face_areas;
};

/// `mesh` must be valid, and have its face sizes filled in. `roles` has one entry for each face.
LooseGeometry cut_faces(const Mesh& mesh, std::span<const FaceRole> roles, const Cutting& cutting,
                        const Symmetry& symmetry = {});

/// No patch or vertex is renumbered. Images become triangles of the same patches, but no cells.
Geometry settle(LooseGeometry loose, const Symmetry& symmetry = {});

/// Throws Error (bad_input) for a plane that is nowhere or cuts through the bounds, or symmetries that do not
/// agree.
Box with_images(Box bounds, const Symmetry& symmetry);

/// The geometry's bounds must be those with the images. Leaves the tree as it is. Throws Error (bad_input)
/// for a face that lies in a plane, or on an image.
void add_images(Geometry& geometry, const Symmetry& symmetry);

/// Makes the geometry's mirrors one more patch, which has no area and no row. Returns whether there are any.
bool add_mirrors(Geometry& geometry);

}  // namespace nusselt
