#pragma once

#include "physics/radiosity/model.hpp"

namespace nusselt::pictures {

/// A point on one side of a triangle of the shading scene.
struct Spot {
    std::uint32_t triangle;
    bool back;
    Vec point;
};

/// The patch on a side of a triangle if light and cameras meet it; no_patch for a bare back or a blocker.
std::uint32_t shown_patch(const Geometry& geometry, std::uint32_t triangle, bool back);

/// A solution's light at any spot that is shown. Threads may share it.
class Shader {
public:
    /// The solution must outlive this.
    explicit Shader(const detail::SolutionData& solution);

    /// Irradiance, on a surface that is smooth but for its creases. See DirectLight::irradiance().
    [[nodiscard]] Vec direct(const Spot& spot, int rays, std::uint32_t number) const;

    struct Gathered {
        Vec irradiance{0};
        bool is_buried = true;
    };
    /// The rest, from the patches around.
    [[nodiscard]] Gathered gathered(const Spot& spot) const;

    [[nodiscard]] Vec radiosity(const Spot& spot, const Vec& irradiance) const;

private:
    const detail::SolutionData& solution_;
    const radiosity::Model& model_;
    const Geometry& geometry_;
    std::vector<Vec> gathered_;  // For each of the model's fans.
    Fans normal_fans_;
    std::vector<Vec> normals_;
};

}  // namespace nusselt::pictures
