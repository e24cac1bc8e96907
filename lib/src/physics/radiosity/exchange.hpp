#pragma once

#include "engine/factor_operator.hpp"
#include "physics/radiosity/shading_scene.hpp"
#include "physics/transport/patch_mesh.hpp"

#include <nusselt/radiosity.hpp>

#include <deque>

namespace nusselt::radiosity {

/// Where the light of a patch goes, besides to other patches.
struct Shares {
    Vec sky{0};
    Vec ground{0};
    double backface = 0;
};

/// What each patch passes and mirrors of one colour. Empty if all rays stop at once.
std::vector<Specular> specular_patches(const ShadingScene& shading, const Geometry& geometry,
                                       std::span<const std::uint32_t> deciding_faces, int colour);

/// Passes light between patches, through masks and glass and by way of mirrors. Colours that those treat
/// alike are one band, and each band has its own form factors.
class Exchange {
public:
    Exchange(Engine& engine, const ShadingScene& shading, const transport::PatchMesh& patch_mesh,
             const RadiosityOptions& options);

    [[nodiscard]] std::vector<Shares> find_shares();
    /// See diffuse_share().
    [[nodiscard]] Vec diffuse_shares(std::size_t patch) const;
    /// Of the first band, with the faults of all.
    [[nodiscard]] Report report() const;

    /// The irradiance of each patch, from what a ray that stops on each brings back. Both have three colours.
    void multiply(std::span<const double> x, std::span<double> y);

private:
    struct Band {
        Band(Engine& engine, std::shared_ptr<const SceneData> its_scene, const FactorOptions& options,
             std::optional<std::size_t> budget)
            : scene(std::move(its_scene)),
              factors(engine, std::make_shared<Prepared>(scene), options, budget) {}

        std::shared_ptr<const SceneData> scene;
        FactorOperator factors;
    };

    std::deque<Band> bands_;
    std::array<std::size_t, 3> band_of_colour_{};
    std::vector<double> x_;  // For all columns.
};

}  // namespace nusselt::radiosity
