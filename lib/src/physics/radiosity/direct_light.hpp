#pragma once

#include "base/random.hpp"
#include "physics/radiosity/shading_scene.hpp"

#include <nusselt/radiosity.hpp>

namespace nusselt::radiosity {

struct Photon {
    Vec origin;
    Vec direction;
    Vec power;
};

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

    [[nodiscard]] std::span<const Light> lights() const { return lights_; }
    struct Arrival {
        Vec towards;
        Vec irradiance;
    };
    /// The part of irradiance() that comes from one of those.
    [[nodiscard]] Arrival arrival_from(const Light& light, const Vec& point, const Vec& normal,
                                       std::uint32_t number) const;

    /// One of so many, which together carry the power of all lamps.
    [[nodiscard]] Photon photon_from_lamps(std::size_t number, std::size_t count, RowRandom& random) const;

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
    [[nodiscard]] Vec from_lamps(const Vec& point, const Vec& normal, int rays, std::uint32_t number) const;
    [[nodiscard]] Vec seen_share(const Lamp& lamp, const Vec& point, const Vec& normal, int rays,
                                 std::uint32_t first) const;
    [[nodiscard]] Vec from_cluster(const Cluster& cluster, const Vec& point, const Vec& normal, int rays,
                                   std::uint32_t first) const;

    const ShadingScene& shading_;
    std::vector<Light> lights_;
    std::vector<bool> is_lamp_;
    std::vector<Lamp> lamps_;
    std::vector<Cluster> clusters_;
    double power_ = 0;  // Of all lamps.
};

}  // namespace nusselt::radiosity
