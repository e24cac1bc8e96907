#pragma once

#include "geometry/geometry.hpp"
#include "scene/solver_listing.hpp"
#include "scene/specular.hpp"

#include <nusselt/scene.hpp>

namespace nusselt {

/// Names for faces, each name once.
struct Labels {
    std::vector<std::string> names;
    std::vector<std::uint32_t> of_face;
};

/// What a scene's files say besides their mesh.
struct FileNotes {
    std::vector<std::string> warnings{};
    std::vector<std::string> appearance_warnings{};  ///< These matter only to radiosity.
    std::vector<std::uint32_t> blocker_faces{};
    std::vector<std::uint32_t> inlaid_faces{};  ///< They are meant to cover part of another. Ascending.
    std::vector<std::uint32_t> see_through_faces{};
    /// Faces of the mesh that make up one curved face with the one before. Ascending.
    std::vector<std::uint32_t> later_facets{};
    SolverListing listing{};
    double area_scale = 1;  ///< See Symmetry.
};

constexpr std::uint8_t max_thinning = 16;

struct detail::SceneData {
    Mesh source;  ///< As it was given, with what the caller may leave empty filled in.
    std::vector<std::filesystem::path> files;        ///< Those that it was read from, if any.
    std::vector<std::filesystem::path> named_files;  ///< Their buffers, material libraries and textures.
    std::vector<FaceRole> roles;
    Cutting cutting;
    Symmetry symmetry;
    std::vector<std::uint32_t> inlaid_faces;  ///< These two are as in FileNotes.
    std::vector<std::uint32_t> see_through_faces;
    std::vector<std::uint32_t> first_facets;  ///< For each face of the mesh; empty if none is curved.
    SolverListing listing;
    /// Set if objects have moved since they were cut, so that cutting the source would give other patches.
    std::shared_ptr<const LooseGeometry> moved_faces;

    Geometry geometry;
    SpecularSurfaces specular;
    /// Only in a solver's scene, whose rows are patches: by how much each one's rays are thinned out, as a
    /// power of two up to `max_thinning`. A row then has that many views for each sample, divided by its own.
    std::vector<std::uint8_t> thinning;
    Labels objects;
    Labels materials;
    UpAxis up = UpAxis::z;
    double north = 0;
    bool has_blockers = false;
    std::vector<std::string> warnings;
    std::size_t geometry_warning_count = 0;  ///< They are the last.
    std::vector<std::string> appearance_warnings;
    // These two matter only if the scene is meant to be an enclosure, and are empty if there is no such
    // thing.
    std::string outward_shell;  ///< A warning.
    std::string open_edges;     ///< Where they are.

    /// What the facets of a curved face have in common.
    [[nodiscard]] std::uint32_t whole_face(std::uint32_t face) const {
        return first_facets.empty() ? face : first_facets[face];
    }
    [[nodiscard]] Vec up_vector() const { return up == UpAxis::y ? Vec(0, 1, 0) : Vec(0, 0, 1); }
};

using detail::SceneData;

/// Fills in what the caller may leave empty. Throws Error (bad_input) unless every index is in range and
/// every corner is a point.
void complete_and_check(Mesh& mesh);

/// Looks for what a modeller did not mean, and words it: one line for each kind, with a way to mend it.
void inspect(SceneData& scene);

/// The warning that these faces are treated as opaque.
std::string see_through_warning(const SceneData& scene, std::span<const std::uint32_t> faces);

/// Settles the faces as the scene's geometry, and adds the warnings about it.
void finish_scene(SceneData& scene, LooseGeometry faces);

/// Checks the mesh and the options, and prepares the geometry.
SceneData build_scene(Mesh mesh, const SceneOptions& options, FileNotes notes = {});

/// The same scene, in which these faces have two sides too.
std::shared_ptr<const SceneData> with_backs(const std::shared_ptr<const SceneData>& given,
                                            const std::function<bool(std::size_t)>& is_two_sided);

/// For each cell, whether it is an underside that no light reaches, though rays from it would escape
/// downward: that of a closed object where it stands on another, or one that CityJSON calls a GroundSurface.
std::vector<bool> buried_cells(const SceneData& scene);

}  // namespace nusselt
