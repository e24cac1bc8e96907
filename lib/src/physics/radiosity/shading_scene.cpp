#include "physics/radiosity/shading_scene.hpp"

namespace nusselt::radiosity {

namespace {

std::shared_ptr<const SceneData> with_backs(const std::shared_ptr<const SceneData>& given,
                                            std::span<const Material> materials) {
    std::vector<FaceRole> roles = given->roles;
    bool any_new = false;
    for (std::size_t face = 0; face < roles.size(); ++face) {
        if (materials[given->source.face_materials[face]].two_sided)
            any_new |= !std::exchange(roles[face].two_sided, true);
    }
    if (!any_new) return given;
    auto scene = std::make_shared<SceneData>(*given);
    scene->roles = std::move(roles);
    scene->geometry = settle(cut_faces(scene->source, scene->roles, scene->cutting));
    return scene;
}

}  // namespace

ShadingScene::ShadingScene(const std::shared_ptr<const SceneData>& given, std::vector<Material> its_materials)
    : materials(std::move(its_materials)),
      scene(with_backs(given, materials)),
      appearance(*scene, materials),
      caster(scene->geometry),
      emission_tints(scene->geometry.patches.size(), Vec(1)) {
#pragma omp parallel for schedule(dynamic, 256)
    for (std::uint32_t patch = 0; patch < to_index(emission_tints.size()); ++patch) {
        if (materials[appearance.material_of(patch)].emission_map)
            emission_tints[patch] =
                appearance.mean_tint(patch, geometry().mesh, geometry().cells_of(patch)).emission;
    }
}

}  // namespace nusselt::radiosity
