#pragma once

#include "base/numbers.hpp"
#include "formats/meshes/companion.hpp"
#include "scene/solver_listing.hpp"
#include "scene/specular.hpp"

#include <nusselt/scene.hpp>

#include <filesystem>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string_view>

namespace nusselt::io {

struct FileMaterial {
    Material material{};
    bool is_transparent = false;
};

/// Leaves a share of a material everywhere, and lets the rest of the light through a filter.
inline void dissolve(Material& material, double opacity, const Rgb& filter = {1, 1, 1}) {
    if (opacity >= 1) return;
    const double clear = material.is_glass ? max_pane_transmittance : 1;
    for (std::size_t i = 0; i < 3; ++i) {
        material.transmittance[i] = opacity * material.transmittance[i] + (1 - opacity) * clear * filter[i];
        for (Rgb* share : {&material.reflectance, &material.specular, &material.mirror})
            (*share)[i] = opacity * std::min((*share)[i], 1.0);
        material.emission[i] *= opacity;
    }
}

/// What the readers fill, file after file.
class MeshBuilder {
public:
    /// From here on vertices count from zero again, and faces belong to an object named after the file.
    void begin_file(const std::filesystem::path& file) {
        first_vertex_ = mesh.positions.size();
        stem_ = file.stem().string();
        set_object({});
        use_material(add_material({}));
    }

    [[nodiscard]] const std::string& file_stem() const { return stem_; }
    [[nodiscard]] std::size_t vertex_count() const { return mesh.positions.size() - first_vertex_; }

    [[nodiscard]] const Vec3& vertex(std::uint32_t number) const {
        return mesh.positions[first_vertex_ + number];
    }

    /// An empty name stands for the default.
    void set_object(std::string_view name) { mesh.objects.emplace_back(name.empty() ? stem_ : name); }

    std::uint32_t add_material(FileMaterial given) {
        mesh.materials.emplace_back();
        is_transparent.push_back(false);
        redefine_material(to_index(mesh.materials.size() - 1), std::move(given));
        return to_index(mesh.materials.size() - 1);
    }
    void redefine_material(std::uint32_t number, FileMaterial given) {
        mesh.materials[number] = std::move(given.material);
        is_transparent[number] = given.is_transparent;
    }
    void use_material(std::uint32_t number) { material_ = number; }

    std::uint32_t add_vertex(const Vec3& position) {
        mesh.positions.push_back(position);
        return to_index(vertex_count() - 1);
    }

    void add_face(std::span<const std::uint32_t> corners) {
        for (const std::uint32_t corner : corners) mesh.corners.push_back(to_index(first_vertex_ + corner));
        mesh.face_sizes.push_back(to_index(corners.size()));
        mesh.face_objects.push_back(to_index(mesh.objects.size() - 1));
        mesh.face_materials.push_back(material_);
    }

    /// A further flat part of the last face, which is curved.
    void add_facet(std::span<const std::uint32_t> corners) {
        later_facets.push_back(to_index(mesh.face_sizes.size()));
        add_face(corners);
    }

    /// In the last face.
    void add_hole(std::vector<std::uint32_t> corners) {
        for (std::uint32_t& corner : corners) corner += to_index(first_vertex_);
        mesh.holes.push_back({to_index(mesh.face_sizes.size() - 1), std::move(corners)});
    }

    /// For the corners of the last face. `list` is one of the mesh's. Earlier corners that lack a value get
    /// `absent`.
    template <typename Value, typename Values>
    void add_corner_values(std::vector<Value>& list, const Values& values, const Value& absent = {}) const {
        list.resize(mesh.corners.size() - values.size(), absent);
        list.insert(list.end(), values.begin(), values.end());
    }
    static constexpr Rgb no_colour{1, 1, 1};
    static constexpr Uv no_emission_uv{std::numeric_limits<double>::infinity(), 0};

    /// After the last file.
    void complete_corner_values() {
        const auto complete = [&]<typename Value>(std::vector<Value>& list, const Value& absent) {
            if (!list.empty()) list.resize(mesh.corners.size(), absent);
        };
        complete(mesh.uvs, {});
        complete(mesh.lightmap_uvs, {});
        complete(mesh.normals, {});
        complete(mesh.colours, no_colour);
        complete(mesh.emission_uvs, no_emission_uv);
        for (std::size_t i = 0; i < mesh.emission_uvs.size(); ++i) {
            if (mesh.emission_uvs[i] == no_emission_uv)
                mesh.emission_uvs[i] = mesh.uvs.empty() ? Uv{} : mesh.uvs[i];
        }
    }

    /// Whether or not it is then read, no output may replace it.
    void note_named_file(const std::filesystem::path& naming, std::string_view name) {
        named_files.insert(locate_companion(naming, std::string(name)));
    }

    std::optional<double> level_of_detail;  ///< This and the next are asked of CityJSON.
    bool splits_by_semantics = false;
    SceneOptions options;   ///< For meshes of finite elements. A section adds its symmetry.
    double area_scale = 1;  ///< And this, as in FileNotes.
    /// Those after the one that is being read. A reader takes from here the further files of its mesh.
    std::span<const std::filesystem::path> later_files;

    /// Radiance's hold from one file to the next.
    struct Modifier {
        std::string type{};
        std::optional<std::uint32_t> material{};  ///< Unset if its type is not read.
        std::string pattern{};                    ///< One that changes it, if any.
    };
    std::map<std::string, Modifier> modifiers;

    Mesh mesh;
    std::vector<std::uint32_t> blocker_faces;  ///< These four are as in FileNotes.
    std::vector<std::uint32_t> inlaid_faces;
    std::vector<std::uint32_t> later_facets;
    SolverListing listing;
    std::vector<std::string> volume_names;  ///< Of all files, if the options name a cavity.
    std::vector<bool> is_transparent;       ///< For each material.
    std::set<std::filesystem::path> named_files;
    std::vector<std::string> short_faces;  ///< The places of this file's faces with under three corners.
    std::vector<std::string> warnings;
    std::vector<std::string> appearance_faults;  ///< What could not be read of colours and textures.

private:
    std::size_t first_vertex_ = 0;
    std::string stem_;
    std::uint32_t material_ = 0;
};

// Each adds one file to the builder, or throws Error (bad_input) with the file, the place and the cause.
void read_obj(const std::filesystem::path& file, MeshBuilder& builder);
void read_stl(const std::filesystem::path& file, MeshBuilder& builder);
void read_ply(const std::filesystem::path& file, MeshBuilder& builder);
void read_vs3(const std::filesystem::path& file, MeshBuilder& builder);
void read_gmsh(const std::filesystem::path& file, MeshBuilder& builder);
void read_inp(const std::filesystem::path& file, MeshBuilder& builder);
void read_nastran(const std::filesystem::path& file, MeshBuilder& builder);
void read_vtk(const std::filesystem::path& file, MeshBuilder& builder);
void read_vtu(const std::filesystem::path& file, MeshBuilder& builder);
void read_foam(const std::filesystem::path& file, MeshBuilder& builder);
void read_elmer(const std::filesystem::path& file, MeshBuilder& builder);
void read_cityjson(const std::filesystem::path& file, MeshBuilder& builder);
void read_radiance(const std::filesystem::path& file, MeshBuilder& builder);
void read_hbjson(const std::filesystem::path& file, MeshBuilder& builder);
void read_gltf(const std::filesystem::path& file, MeshBuilder& builder);

}  // namespace nusselt::io
