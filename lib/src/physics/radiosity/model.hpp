#pragma once

#include "engine/factor_operator.hpp"
#include "geometry/fans.hpp"
#include "job/sampling/placement.hpp"
#include "physics/radiosity/direct_light.hpp"
#include "physics/transport/patch_mesh.hpp"

namespace nusselt::radiosity {

using transport::PatchMesh;

/// See RadiosityOptions::refinement. `ambient` is the light that shadows will still have.
PatchMesh cut_into_patches(const ShadingScene& shading, const DirectLight& light, double ambient,
                           int refinement);

/// All that solutions for different lights share.
struct Model {
    Model(std::unique_ptr<const ShadingScene> its_shading, PatchMesh its_patch_mesh,
          std::vector<Shares> its_shares);

    [[nodiscard]] const Geometry& geometry() const { return patch_mesh.scene->geometry; }
    [[nodiscard]] std::size_t size() const { return patch_mesh.row_count; }

    /// Where a patch takes direct light; none if it has no area.
    [[nodiscard]] std::vector<Site> sites_of(std::uint32_t patch) const;

    /// From a value for each patch to one for each fan, blurred over so many more rings of patches. What is
    /// buried has no say.
    [[nodiscard]] std::vector<Vec> at_fans(std::vector<Vec> values, int rings) const;

    std::unique_ptr<const ShadingScene> shading;
    PatchMesh patch_mesh;
    std::vector<Shares> shares;
    std::vector<Tint> tints;
    /// The share of each patch that is not buried in a solid. Its light is the mean over that share, since
    /// that is all that others see.
    std::vector<double> open_shares;
    Fans fans;
};

}  // namespace nusselt::radiosity

/// What stands behind a Solution.
struct nusselt::detail::SolutionData {
    std::shared_ptr<const radiosity::Model> model;
    std::shared_ptr<const radiosity::DirectLight> light;
    Lighting lighting;
    std::vector<Vec> direct;    ///< The irradiance of each patch from `light`.
    std::vector<Vec> gathered;  ///< The rest: from the sky, and from other patches.
    std::vector<LitPatch> patches;
    int blur_rings = 0;  ///< What it takes to hide the noise in `gathered`.
    Report report;

    /// For a patch of the shading scene.
    [[nodiscard]] Vec reflectance(std::uint32_t parent, const Tint& tint) const {
        return glm::min(to_vec(material(parent).reflectance) * tint.reflectance, max_reflectance);
    }
    [[nodiscard]] Vec emission(std::uint32_t parent, const Tint& tint) const {
        return to_vec(material(parent).emission) * tint.emission;
    }
    [[nodiscard]] const Material& material(std::uint32_t parent) const {
        return lighting.materials[model->shading->appearance.material_of(parent)];
    }
};
