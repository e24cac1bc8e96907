#pragma once

#include "geometry/fans.hpp"
#include "job/sampling/placement.hpp"
#include "physics/radiosity/direct_light.hpp"
#include "physics/radiosity/exchange.hpp"

#include <mutex>

namespace nusselt::radiosity {

using transport::PatchMesh;

/// See RadiosityOptions::refinement.
PatchMesh cut_into_patches(const ShadingScene& shading, const Lighting& lighting, int refinement);

/// What tells the inside of a solid: all of eight rays meet backs.
struct BurialRule {
    bool counts_two_sided = false;  ///< Their backs too, and not only bare ones.
    int exceptions = 0;             ///< Rays that may meet something else.
};
bool is_buried(const ShadingScene& shading, const Site& site, BurialRule rule = {});

/// All that solutions for different lights share.
struct Model {
    /// It finds the tints itself unless they are given. Without shares, it tests every patch for burial.
    Model(std::unique_ptr<const ShadingScene> its_shading, PatchMesh its_patch_mesh,
          std::vector<Shares> its_shares, std::vector<Tint> its_tints = {});

    [[nodiscard]] const Geometry& geometry() const { return patch_mesh.scene->geometry; }
    [[nodiscard]] std::size_t size() const { return patch_mesh.row_count; }

    /// Where a patch takes direct light; none if it has no area.
    [[nodiscard]] std::vector<Site> sites_of(std::uint32_t patch) const;

    struct Place {
        std::uint32_t patch;
        std::uint32_t triangle;
        bool back;
        Vec shares;  ///< Of its corners.
    };
    /// Where a point on one side of a triangle of the shading scene lies among the patches, if it does.
    [[nodiscard]] std::optional<Place> locate(std::uint32_t triangle, bool back, const Vec& point) const;

    /// Only pictures need them, so they are made at the first call.
    [[nodiscard]] const Fans& fans() const;

    /// The patches with the faces that they came from, as any Scene has them. Made at the first call.
    [[nodiscard]] const std::shared_ptr<const SceneData>& whole_scene() const;

    /// From a value for each patch to one for each fan, blurred over so many more rings of patches. What is
    /// buried has no say.
    [[nodiscard]] std::vector<Vec> at_fans(std::vector<Vec> values, int rings) const;

    /// The same, but for each patch.
    [[nodiscard]] std::vector<Vec> blurred(std::vector<Vec> values, int rings) const;

    /// What is all but buried has too few rays in the open to say how bright it is there.
    [[nodiscard]] double gain_of(std::size_t patch) const { return 1 / std::max(open_shares[patch], 0.01); }

    std::unique_ptr<const ShadingScene> shading;
    PatchMesh patch_mesh;
    std::vector<Shares> shares;
    std::vector<Tint> tints;
    /// The share of each patch that is not buried in a solid. Its light is the mean over that share, since
    /// that is all that others see.
    std::vector<double> open_shares;

private:
    [[nodiscard]] std::vector<Vec> means_at_fans(std::span<const Vec> values) const;

    mutable std::once_flag made_fans_;
    mutable std::optional<Fans> fans_;
    mutable std::once_flag made_whole_scene_;
    mutable std::shared_ptr<const SceneData> whole_scene_;
};

}  // namespace nusselt::radiosity

/// What stands behind a Solution.
struct nusselt::detail::SolutionData {
    std::shared_ptr<const radiosity::Model> model;
    std::shared_ptr<const radiosity::DirectLight> light;
    Lighting lighting;
    std::vector<Vec> direct;    ///< The irradiance of each patch from `light`.
    std::vector<Vec> gathered;  ///< The rest: from the sky, from other patches, and by way of mirrors.
    std::vector<Vec> mirrored;  ///< The last of those, before the gain. Empty if there is none.
    std::vector<LitPatch> patches;
    double rays = 0;  ///< From each patch.
    Report report;

    /// What it takes to hide the noise in `gathered`.
    [[nodiscard]] int blur_rings() const {
        return static_cast<int>(std::min(3100 / std::max(rays, 1.0), 4.0));
    }

    /// For a patch of the shading scene.
    [[nodiscard]] Vec reflectance(std::uint32_t parent, const Tint& tint) const {
        const Material& fixed = model->shading->materials[model->shading->appearance.material_of(parent)];
        const Vec room = fixed.is_glass ? Vec(0) : 1.0 - to_vec(fixed.specular) - to_vec(fixed.transmittance);
        return glm::min(to_vec(material(parent).reflectance) * tint.reflectance,
                        max_reflectance * glm::max(room, 0.0));
    }
    [[nodiscard]] Vec emission(std::uint32_t parent, const Tint& tint) const {
        return to_vec(material(parent).emission) * tint.emission;
    }
    [[nodiscard]] const Material& material(std::uint32_t parent) const {
        return lighting.materials[model->shading->appearance.material_of(parent)];
    }
};
