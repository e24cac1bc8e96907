#include "c_api/mesh.hpp"

#include "base/limits.hpp"
#include "base/numbers.hpp"
#include "physics/radiosity/materials.hpp"

#include <cmath>
#include <map>
#include <numeric>

namespace nusselt::c {

namespace {

// Faces of the same name and colours share a material.
void add_materials(const nusselt_mesh& given, Mesh& mesh) {
    const std::vector<std::string> names = texts_of(given.materials);
    std::map<std::pair<std::uint32_t, std::array<Rgb, 5>>, std::uint32_t> numbers;
    for (std::size_t face = 0; face < given.face_count; ++face) {
        const auto colour_in = [face](const double* colours, const Rgb& otherwise = {}) {
            return colours != nullptr ? triple(colours + 3 * face) : otherwise;
        };
        Material material{.reflectance = colour_in(given.reflectance, Material().reflectance),
                          .emission = colour_in(given.emission),
                          .specular = colour_in(given.specular),
                          .transmittance = colour_in(given.transmittance)};
        const std::array colours{material.reflectance, material.emission, material.specular,
                                 material.transmittance, colour_in(given.glass)};
        material.is_glass = colours.back() != Rgb{};
        if (material.is_glass) material.transmittance = colours.back();
        for (const Rgb& colour : colours) {
            if (std::isnan(colour[0] + colour[1] + colour[2]))
                fail(ErrorCode::bad_input, "a colour of face {} is not a number", face);
        }
        const bool is_named = given.face_materials != nullptr;
        const std::uint32_t name = is_named ? given.face_materials[face] : 0;
        if (is_named && name >= names.size())
            fail(ErrorCode::bad_input, "face {} has material {}, and there are only {}", face, name,
                 names.size());
        const auto [place, is_new] = numbers.try_emplace({name, colours}, to_index(numbers.size()));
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
    const std::array colours{given.reflectance, given.emission, given.specular, given.transmittance,
                             given.glass};
    if (colours != decltype(colours){} || given.face_materials != nullptr) add_materials(given, mesh);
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
    for (const std::uint32_t number : mesh_.face_materials) {
        const Material& material = mesh_.materials[number];
        reflectance_.push_back(material.reflectance);
        emission_.push_back(material.emission);
        specular_.push_back(radiosity::mirrored_by(material));
        transmittance_.push_back(material.is_glass ? Rgb{} : material.transmittance);
        glass_.push_back(material.is_glass ? material.transmittance : Rgb{});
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
              .hole_corners = hole_corners_.data(),
              .specular = flat(specular_),
              .transmittance = flat(transmittance_),
              .glass = flat(glass_)};
}

}  // namespace nusselt::c
