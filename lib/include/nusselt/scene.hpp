#pragma once

#include <nusselt/export.h>
#include <nusselt/error.hpp>
#include <nusselt/mesh.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace nusselt {

/// What one row, and one column, stands for.
enum class GroupBy {
    patch,  ///< A piece made by SceneOptions::max_edge or patch_size; without those, a face.
    face,   ///< A polygon as it was written.
    object,
    material,
};

enum class UpAxis { y, z };

/// What a flat Gmsh mesh in z = 0 stands for. In a section, its lines radiate, and its elements are the
/// volumes.
enum class Section {
    none,          ///< A plate.
    planar,        ///< A body that is endless along z. Areas are for one unit of its length.
    axisymmetric,  ///< A body of revolution around the y axis.
};

/// The lists hold patterns for object names, in which `*` is any text and `?` one character. A pattern
/// that matches no object is tried on materials, then on faces, and is an error if it matches none of those.
struct SceneOptions {
    std::optional<double> max_edge{};  ///< Cuts faces into patches with no longer edge.
    std::optional<UpAxis> up{};        ///< Unset: +Y for glTF, +Z for all else.
    /// Degrees that true north lies counter-clockwise, seen from above, from +Y (from -Z when up is +Y).
    double north = 0;
    std::vector<std::string> flip{};       ///< These radiate on their other side.
    std::vector<std::string> two_sided{};  ///< The backs of these get rows too, after all the fronts.
    std::vector<std::string> blockers{};   ///< These only shade, and get no rows.
    /// For x, y and z, where a plane across that axis mirrors the scene. Only the given part has rows, and
    /// each column includes its mirror images.
    std::array<std::optional<double>, 3> symmetry{};
    /// For CityJSON, the level of detail, such as 1 or 2.2. Unset: each object's highest.
    std::optional<double> lod{};
    bool semantics = false;  ///< For CityJSON, makes objects of each building's roofs, walls and so on.
    /// In place of `max_edge`: cuts each face along a grid of at most this spacing, which gives far fewer
    /// patches on a polygon of many corners or a long triangle.
    std::optional<double> patch_size{};
    /// For files with volume elements: patterns for the volumes that are gas, or "none". The others are
    /// solid, and faces look into the gas and out of the solids. Empty: it is decided from the file, and a
    /// warning says how.
    std::vector<std::string> cavity{};
    /// For an axis with a plane of `symmetry`, a second one, with the scene between them.
    std::array<std::optional<double>, 3> opposite_symmetry{};
    Vec3 periods{};  ///< Along each axis, the distance at which the scene repeats, or 0.
    /// For one axis through the origin, how many times the scene fits around it.
    std::array<int, 3> sectors{};
    Section section = Section::none;
};

/// What stands behind one row, in the scene's own coordinates.
struct Surface {
    std::string name{};  ///< Unique among the rows.
    double area = 0;     ///< What is left exposed where faces coincide. 0 for a sensor.
    Vec3 centroid{};
    Vec3 normal{};  ///< The mean, of length one; zero where the normals cancel.
};

/// Where a patch comes from, and which faces of Patches::pieces it is made of.
struct PatchInfo {
    std::uint32_t face = 0;      ///< In the mesh that the scene was made from.
    std::uint32_t object = 0;    ///< Into the pieces' `objects`.
    std::uint32_t material = 0;  ///< Into the pieces' `materials`.
    bool is_back = false;        ///< It is the back of a two-sided face.
    std::uint32_t first_piece = 0;
    std::uint32_t piece_count = 0;  ///< Mostly one; none if it is wholly covered.
};

struct Patches {
    std::vector<PatchInfo> list{};  ///< In the order of the rows of GroupBy::patch.
    /// Flat triangles and quads that face as their patches do, with the UVs that the scene has.
    Mesh pieces{};
};

namespace detail {
struct Access;
struct EngineState;
struct SceneData;
}  // namespace detail

/// Geometry that is ready for any engine. It never changes, is cheap to copy, and threads may share it.
/// All ways to make one throw Error (bad_input).
class Scene {
public:
    NUSSELT_API explicit Scene(const Mesh& mesh, const SceneOptions& options = {});

    /// `positions` holds x, y and z of each vertex, and `indices` three vertices for each face.
    [[nodiscard]] NUSSELT_API static Scene from_triangles(std::span<const double> positions,
                                                          std::span<const std::uint32_t> indices,
                                                          const SceneOptions& options = {});
    [[nodiscard]] NUSSELT_API static Scene from_triangles(std::span<const float> positions,
                                                          std::span<const std::uint32_t> indices,
                                                          const SceneOptions& options = {});

    /// Reads OBJ, glTF, GLB, PLY, STL, View3D, CityJSON or a solver's mesh, by the file's extension.
    [[nodiscard]] NUSSELT_API static Scene load(const std::filesystem::path& file,
                                                const SceneOptions& options = {});
    /// Several files as one scene, in the order given.
    [[nodiscard]] NUSSELT_API static Scene load(std::span<const std::filesystem::path> files,
                                                const SceneOptions& options = {});
    /// Without this, two names in braces would be taken for the two ends of one.
    [[nodiscard]] static Scene load(std::initializer_list<std::filesystem::path> files,
                                    const SceneOptions& options = {}) {
        return load(std::span(files), options);
    }

    /// The rows (and columns) of this scene's matrix, in order.
    [[nodiscard]] NUSSELT_API std::vector<Surface> surfaces(GroupBy by = GroupBy::face) const;
    [[nodiscard]] NUSSELT_API std::size_t surface_count(GroupBy by = GroupBy::face) const;
    [[nodiscard]] NUSSELT_API Patches patches() const;
    [[nodiscard]] NUSSELT_API UpAxis up() const;
    /// Oddities of the geometry, one line for each kind. Every Report repeats them.
    [[nodiscard]] NUSSELT_API const std::vector<std::string>& warnings() const;

private:
    friend struct detail::Access;
    explicit Scene(std::shared_ptr<const detail::SceneData> data);

    std::shared_ptr<const detail::SceneData> data_;
};

}  // namespace nusselt
