#include "base/limits.hpp"
#include "base/numbers.hpp"
#include "c_api/boundary.hpp"

#include <cmath>
#include <map>
#include <numeric>

namespace nusselt::c {

namespace {

SceneOptions scene_options_of(const nusselt_scene_options* pointer) {
    const nusselt_scene_options given = settled(pointer);
    return {.max_edge = unless_zero(given.max_edge),
            .up = choice<std::optional<UpAxis>>(given.up, {std::nullopt, UpAxis::y, UpAxis::z}, "up"),
            .north = given.north,
            .flip = texts_of(given.flip),
            .two_sided = texts_of(given.two_sided),
            .blockers = texts_of(given.blockers),
            .lod = given.lod == nullptr ? std::nullopt : std::optional(*given.lod),
            .semantics = given.semantics != 0};
}

// Faces of the same colours share a material.
void add_materials(const nusselt_mesh& given, Mesh& mesh) {
    std::map<std::pair<Rgb, Rgb>, std::uint32_t> numbers;
    for (std::size_t face = 0; face < given.face_count; ++face) {
        Material material;
        if (given.reflectance != nullptr) material.reflectance = triple(given.reflectance + 3 * face);
        if (given.emission != nullptr) material.emission = triple(given.emission + 3 * face);
        for (const Rgb& colour : {material.reflectance, material.emission}) {
            if (std::isnan(colour[0] + colour[1] + colour[2]))
                fail(ErrorCode::bad_input, "a colour of face {} is not a number", face);
        }
        const auto [place, is_new] =
            numbers.try_emplace({material.reflectance, material.emission}, to_index(numbers.size()));
        mesh.face_materials.push_back(place->second);
        if (!is_new) continue;
        material.name = fmt::format("material:{}", numbers.size());
        mesh.materials.push_back(material);
    }
}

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
    if (given.reflectance != nullptr || given.emission != nullptr) add_materials(given, mesh);
    return mesh;
}

}  // namespace

}  // namespace nusselt::c

using namespace nusselt;

nusselt_status nusselt_scene_create(const nusselt_mesh* mesh, const nusselt_scene_options* options,
                                    nusselt_scene** scene) {
    return c::create(scene, [&] {
        return new nusselt_scene{
            Scene(c::mesh_from(c::settled(c::required(mesh, "the mesh"))), c::scene_options_of(options))};
    });
}

nusselt_status nusselt_scene_load(const char* const* files, const nusselt_scene_options* options,
                                  nusselt_scene** scene) {
    return c::create(scene, [&] {
        const std::vector<std::string> names = c::texts_of(files);
        return new nusselt_scene{Scene::load(std::vector<std::filesystem::path>(names.begin(), names.end()),
                                             c::scene_options_of(options))};
    });
}

void nusselt_scene_destroy(nusselt_scene* scene) {
    delete scene;
}
