#pragma once

#include "base/numbers.hpp"

#include <nusselt/mesh.hpp>

#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

namespace nusselt::io {

struct FileMaterial {
    Material material{};
    bool is_transparent = false;
};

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

    /// In the last face.
    void add_hole(std::vector<std::uint32_t> corners) {
        for (std::uint32_t& corner : corners) corner += to_index(first_vertex_);
        mesh.holes.push_back({to_index(mesh.face_sizes.size() - 1), std::move(corners)});
    }

    /// For the corners of the last face. `set` is one of the mesh's two.
    void add_uvs(std::vector<Uv>& set, std::span<const Uv> uvs) const {
        set.resize(mesh.corners.size() - uvs.size());
        set.insert(set.end(), uvs.begin(), uvs.end());
    }

    std::optional<double> level_of_detail;  ///< This and the next are asked of CityJSON.
    bool splits_by_semantics = false;

    Mesh mesh;
    std::vector<std::uint32_t> blocker_faces;  ///< This and the next are as in FileNotes.
    std::vector<std::uint32_t> inlaid_faces;
    std::vector<bool> is_transparent;  ///< For each material.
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
void read_cityjson(const std::filesystem::path& file, MeshBuilder& builder);
void read_gltf(const std::filesystem::path& file, MeshBuilder& builder);

}  // namespace nusselt::io
