#pragma once

#include "pictures/camera/camera.hpp"
#include "pictures/lit/glimpses.hpp"

namespace nusselt::pictures {

/// A camera on a shading scene.
class Lens : public Pinhole {
public:
    Lens(const radiosity::ShadingScene& shading, const Camera& camera, double aspect)
        : Pinhole(shading.geometry(), shading.up(), camera, aspect), shading_(shading) {}

    struct Sight {
        std::optional<Spot> spot;
        bool passed_through = false;  ///< Through something that is not shown.
    };
    [[nodiscard]] Sight look(const Vec& direction) const;

    void look_through(const Vec& direction, std::vector<Glimpse>& glimpses) const {
        find_glimpses(shading_, {eye(), direction}, Backs::invisible, glimpses);
    }

private:
    const radiosity::ShadingScene& shading_;
};

/// How much of a picture faces each way along each axis.
class FacingTally {
public:
    void add(const Geometry& geometry, const Spot& spot, double weight);
    /// It rises with the sum of the weights, and the more evenly they are spread.
    [[nodiscard]] double variety() const;

private:
    std::array<double, 6> shares_{};
};

}  // namespace nusselt::pictures
