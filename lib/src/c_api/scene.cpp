#include "c_api/result.hpp"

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
            .semantics = given.semantics != 0,
            .patch_size = unless_zero(given.patch_size)};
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

nusselt_status nusselt_read_mesh(const char* file, const nusselt_scene_options* options,
                                 nusselt_result** result) {
    return c::create(result, [&] {
        return new nusselt_result(read_mesh(c::required(file, "the file"), c::scene_options_of(options)));
    });
}

nusselt_status nusselt_scene_patches(const nusselt_scene* scene, nusselt_result** result) {
    return c::create(result, [&] {
        return new nusselt_result(c::scene_in(scene).surfaces(GroupBy::patch), scene->scene.patches());
    });
}
