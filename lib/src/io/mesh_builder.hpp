#pragma once

#include "util/numbers.hpp"

#include <nusselt/mesh.hpp>

#include <filesystem>
#include <span>
#include <string_view>

namespace nusselt::io {

/// What the readers fill, file after file.
class MeshBuilder {
public:
    /// From here on vertices count from zero again, and faces belong to an object named after the file.
    void begin_file(const std::filesystem::path& file) {
        first_vertex_ = mesh.positions.size();
        stem_ = file.stem().string();
        set_object({});
        set_material({});
    }

    [[nodiscard]] const std::string& file_stem() const { return stem_; }
    [[nodiscard]] std::size_t vertex_count() const { return mesh.positions.size() - first_vertex_; }

    /// An empty name stands for the default.
    void set_object(std::string_view name) { mesh.objects.emplace_back(name.empty() ? stem_ : name); }
    void set_material(std::string_view name) { mesh.materials.emplace_back(name.empty() ? "default" : name); }

    std::uint32_t add_vertex(const Vec3& position) {
        mesh.positions.push_back(position);
        return to_index(vertex_count() - 1);
    }

    void add_face(std::span<const std::uint32_t> corners) {
        for (const std::uint32_t corner : corners) mesh.corners.push_back(to_index(first_vertex_ + corner));
        mesh.face_sizes.push_back(to_index(corners.size()));
        mesh.face_objects.push_back(to_index(mesh.objects.size() - 1));
        mesh.face_materials.push_back(to_index(mesh.materials.size() - 1));
    }

    Mesh mesh;
    std::vector<std::string> warnings;

private:
    std::size_t first_vertex_ = 0;
    std::string stem_;
};

// Each adds one file to the builder, or throws Error (bad_input) with the file, the place and the cause.
void read_obj(const std::filesystem::path& file, MeshBuilder& builder);
void read_stl(const std::filesystem::path& file, MeshBuilder& builder);
void read_ply(const std::filesystem::path& file, MeshBuilder& builder);
void read_gltf(const std::filesystem::path& file, MeshBuilder& builder);

}  // namespace nusselt::io
