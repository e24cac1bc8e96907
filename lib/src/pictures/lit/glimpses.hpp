#pragma once

#include "pictures/lit/shader.hpp"

namespace nusselt::pictures {

/// Floats have found the triangle. The point is put on it, and just clear of its edges.
Spot spot_at(const Geometry& geometry, const Hit& hit, const Vec& point);

/// Something that is seen, through masks and glass or in mirrors.
struct Glimpse {
    std::optional<Spot> spot;  ///< Unset for the sky or the ground.
    Vec direction;
    Vec weight;
    bool is_mirrored;
};

/// What bare backs and blockers are to a ray that has not been mirrored.
enum class Backs { black, invisible };

/// Replaces the glimpses with all that lie along a ray, the foremost first.
void find_glimpses(const radiosity::ShadingScene& shading, const radiosity::ShadingScene::Ray& ray,
                   Backs backs, std::vector<Glimpse>& glimpses);

}  // namespace nusselt::pictures
