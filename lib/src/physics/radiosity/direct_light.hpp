#pragma once

#include "physics/radiosity/shading_scene.hpp"

#include <nusselt/radiosity.hpp>

namespace nusselt::radiosity {

/// The light that is aimed at, with shadow rays: that of lights, and of lamps, which are patches much
/// brighter than the scene's mean. Form factors would find those only by chance, and leave blotches.
class DirectLight {
public:
    /// The shading scene must outlive this.
    DirectLight(const ShadingScene& shading, const Lighting& lighting);

    [[nodiscard]] bool is_dark() const { return lights_.empty() && lamps_.empty(); }
    [[nodiscard]] bool has_lamps() const { return !lamps_.empty(); }
    /// For a patch of the shading scene.
    [[nodiscard]] bool is_lamp(std::uint32_t patch) const { return is_lamp_[patch]; }

    /// At a point that is clear of its surface. Lamps share about so many rays. Calls with successive numbers
    /// aim at other parts of the lamps and of the sun.
    [[nodiscard]] Vec irradiance(const Vec& point, const Vec& normal, int rays, std::uint32_t number) const;

private:
    static constexpr std::size_t max_clusters = 32;

    struct Lamp {
        Cell cell;
        Vec normal;
        Vec emission;
        double power;
        double power_so_far = 0;  // Within its cluster, and with itself.
    };

    // Lamps that lie close together.
    struct Cluster {
        std::size_t first;
        std::size_t count;
        Box bounds{};
    };

    void find_lamps(const Lighting& lighting);
    void join_lamps(std::size_t first, std::uint32_t face);
    void cluster(std::size_t first, std::size_t count, std::size_t room);
    [[nodiscard]] Vec from_light(const Light& light, const Vec& point, const Vec& normal,
                                 const Vec2& place) const;
    [[nodiscard]] Vec from_lamps(const Vec& point, const Vec& normal, int rays, std::uint32_t number) const;
    [[nodiscard]] double seen_share(const Lamp& lamp, const Vec& point, const Vec& normal, int rays,
                                    std::uint32_t first) const;
    [[nodiscard]] Vec from_cluster(const Cluster& cluster, const Vec& point, const Vec& normal, int rays,
                                   std::uint32_t first) const;

    const ShadingScene& shading_;
    std::vector<Light> lights_;
    std::vector<bool> is_lamp_;
    std::vector<Lamp> lamps_;
    std::vector<Cluster> clusters_;
};

}  // namespace nusselt::radiosity
