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
    /// The solution must outlive this. Throws Error (bad_input) for an effort out of range.
    Shader(const detail::SolutionData& solution, std::optional<int> shadow_effort);

    [[nodiscard]] const radiosity::ShadingScene& shading() const { return *model_.shading; }

    /// The spot that shows at a point of a face: on whichever face wins there. `size` is that of the triangle
    /// that the point is from, and `hint` a triangle to try first.
    [[nodiscard]] std::optional<Spot> spot_near(const Site& site, std::uint32_t face, double size,
                                                std::optional<std::uint32_t> hint) const;

    /// Irradiance, with the mesh's normals, or else smooth but for creases. See DirectLight::irradiance().
    /// It is the mean of so many passes, times the effort.
    [[nodiscard]] Vec direct(const Spot& spot, int rays, std::uint32_t number, int passes = 1) const;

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
    int effort_;
    std::vector<Vec> gathered_;  // For each of the model's fans.
    Fans normal_fans_;
    std::vector<Vec> normals_;
};

}  // namespace nusselt::pictures
