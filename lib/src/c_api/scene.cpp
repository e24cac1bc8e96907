#include "c_api/result.hpp"

#include <cmath>

namespace nusselt::c {

namespace {

std::array<std::optional<double>, 3> planes_of(const double* places) {
    std::array<std::optional<double>, 3> planes;
    for (int axis = 0; places != nullptr && axis < 3; ++axis) {
        if (!std::isnan(places[axis])) planes[axis] = places[axis];
    }
    return planes;
}

SceneOptions scene_options_of(const nusselt_scene_options* pointer) {
    const nusselt_scene_options given = settled(pointer);
    return {
        .max_edge = unless_zero(given.max_edge),
        .up = choice<std::optional<UpAxis>>(given.up, {std::nullopt, UpAxis::y, UpAxis::z}, "up"),
        .north = given.north,
        .flip = texts_of(given.flip),
        .two_sided = texts_of(given.two_sided),
        .blockers = texts_of(given.blockers),
        .symmetry = planes_of(given.symmetry),
        .lod = given.lod == nullptr ? std::nullopt : std::optional(*given.lod),
        .semantics = given.semantics != 0,
        .patch_size = unless_zero(given.patch_size),
        .cavity = texts_of(given.cavity),
        .opposite_symmetry = planes_of(given.opposite_symmetry),
        .periods = given.periods == nullptr ? Vec3{} : triple(given.periods),
        .sectors = given.sectors == nullptr
                       ? std::array<int, 3>{}
                       : std::array{given.sectors[0], given.sectors[1], given.sectors[2]},
        .section = choice(given.section, {Section::none, Section::planar, Section::axisymmetric}, "section")};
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
