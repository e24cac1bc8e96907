#include "c_api/mesh.hpp"

#include "base/limits.hpp"
#include "base/numbers.hpp"

#include <cmath>
#include <map>
#include <numeric>

namespace nusselt::c {

namespace {

// Faces of the same name and colours share a material.
void add_materials(const nusselt_mesh& given, Mesh& mesh) {
    const std::vector<std::string> names = texts_of(given.materials);
    std::map<std::tuple<std::uint32_t, Rgb, Rgb>, std::uint32_t> numbers;
    for (std::size_t face = 0; face < given.face_count; ++face) {
        Material material;
        if (given.reflectance != nullptr) material.reflectance = triple(given.reflectance + 3 * face);
        if (given.emission != nullptr) material.emission = triple(given.emission + 3 * face);
        for (const Rgb& colour : {material.reflectance, material.emission}) {
            if (std::isnan(colour[0] + colour[1] + colour[2]))
                fail(ErrorCode::bad_input, "a colour of face {} is not a number", face);
        }
        const bool is_named = given.face_materials != nullptr;
        const std::uint32_t name = is_named ? given.face_materials[face] : 0;
        if (is_named && name >= names.size())
            fail(ErrorCode::bad_input, "face {} has material {}, and there are only {}", face, name,
                 names.size());
        const auto [place, is_new] =
            numbers.try_emplace({name, material.reflectance, material.emission}, to_index(numbers.size()));
        mesh.face_materials.push_back(place->second);
        if (!is_new) continue;
        material.name = is_named ? names[name] : fmt::format("material:{}", numbers.size());
        mesh.materials.push_back(material);
    }
}

std::vector<Uv> uvs_from(const double* values, std::size_t corners) {
    std::vector<Uv> uvs;
    for (std::size_t i = 0; values != nullptr && i < corners; ++i)
        uvs.push_back({values[2 * i], values[2 * i + 1]});
    return uvs;
}

void add_holes(const nusselt_mesh& given, Mesh& mesh) {
    const std::uint32_t* corners = given.hole_corners;
    for (std::size_t hole = 0; hole < given.hole_count; ++hole) {
        const std::uint32_t* end =
            required(corners, "hole_corners") + required(given.hole_sizes, "hole_sizes")[hole];
        mesh.holes.push_back({required(given.hole_faces, "hole_faces")[hole], {corners, end}});
        corners = end;
    }
}

}  // namespace

Mesh mesh_from(const nusselt_mesh& given) {
    const std::size_t faces = given.face_count;
    if (faces > max_faces() || given.vertex_count > 0xFFFFFFFF)
        fail(ErrorCode::bad_input, "there is no room for {} faces of {} vertices", faces, given.vertex_count);
    Mesh mesh{.objects = texts_of(given.objects)};
    for (std::size_t i = 0; i < given.vertex_count; ++i)
        mesh.positions.push_back(triple(required(given.positions, "positions") + 3 * i));
    if (given.face_sizes != nullptr) mesh.face_sizes.assign(given.face_sizes, given.face_sizes + faces);
    const std::size_t corners =
        given.face_sizes == nullptr
            ? 3 * faces
            : std::accumulate(mesh.face_sizes.begin(), mesh.face_sizes.end(), std::size_t{0});
    if (corners > 0) mesh.corners.assign(given.corners, required(given.corners, "corners") + corners);
    if (given.face_objects != nullptr)
        mesh.face_objects.assign(given.face_objects, given.face_objects + faces);
    if (given.reflectance != nullptr || given.emission != nullptr || given.face_materials != nullptr)
        add_materials(given, mesh);
    mesh.uvs = uvs_from(given.uvs, corners);
    mesh.lightmap_uvs = uvs_from(given.lightmap_uvs, corners);
    add_holes(given, mesh);
    return mesh;
}

ShownMesh::ShownMesh(Mesh mesh) : mesh_(std::move(mesh)) {
    for (const std::string& name : mesh_.objects) objects_.push_back(name.c_str());
    for (const Material& material : mesh_.materials) materials_.push_back(material.name.c_str());
    objects_.push_back(nullptr);
    materials_.push_back(nullptr);
    for (const std::uint32_t material : mesh_.face_materials) {
        reflectance_.push_back(mesh_.materials[material].reflectance);
        emission_.push_back(mesh_.materials[material].emission);
    }
    for (const Hole& hole : mesh_.holes) {
        hole_faces_.push_back(hole.face);
        hole_sizes_.push_back(to_index(hole.corners.size()));
        hole_corners_.insert(hole_corners_.end(), hole.corners.begin(), hole.corners.end());
    }
    const auto flat = [](const auto& tuples) { return tuples.empty() ? nullptr : tuples[0].data(); };
    shown_ = {.size = sizeof shown_,
              .vertex_count = mesh_.positions.size(),
              .positions = flat(mesh_.positions),
              .face_count = mesh_.face_sizes.size(),
              .corners = mesh_.corners.data(),
              .face_sizes = mesh_.face_sizes.data(),
              .objects = objects_.data(),
              .face_objects = mesh_.face_objects.data(),
              .reflectance = flat(reflectance_),
              .emission = flat(emission_),
              .materials = materials_.data(),
              .face_materials = mesh_.face_materials.data(),
              .uvs = flat(mesh_.uvs),
              .lightmap_uvs = flat(mesh_.lightmap_uvs),
              .hole_count = hole_faces_.size(),
              .hole_faces = hole_faces_.data(),
              .hole_sizes = hole_sizes_.data(),
              .hole_corners = hole_corners_.data()};
}

}  // namespace nusselt::c
