// What our programs need in order to refuse a job before its work. It is neither installed nor exported.
#pragma once

#include <nusselt/scene.hpp>

namespace nusselt {

/// Scene::load(). `named_files` gets the buffers, material libraries and textures that the files name.
[[nodiscard]] Scene load_scene(std::span<const std::filesystem::path> files, const SceneOptions& options,
                               std::vector<std::filesystem::path>& named_files);

// These throw now what the picture or the lightmap would throw after the work.
void check_camera(const Scene& scene, const Vec3& position, const std::optional<Vec3>& target);
void check_texel_density(const Scene& scene, double density, std::optional<int> padding);

}  // namespace nusselt
