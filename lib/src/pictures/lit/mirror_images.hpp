#pragma once

#include "physics/radiosity/direct_light.hpp"

namespace nusselt::pictures {

/// Finds the images of lights and the sun in mirrors and glass, which no ray would hit by chance. It does not
/// look for images of images.
class MirrorImages {
public:
    /// The arguments must outlive this.
    MirrorImages(const radiosity::ShadingScene& shading, const radiosity::DirectLight& light);

    /// Each with the irradiance of a surface that faces it.
    [[nodiscard]] std::vector<radiosity::DirectLight::Arrival> seen_from(const Vec& eye) const;

private:
    [[nodiscard]] std::optional<radiosity::DirectLight::Arrival> image_of(const Light& source,
                                                                          const Hit& side,
                                                                          const Vec& eye) const;

    const radiosity::ShadingScene& shading_;
    const radiosity::DirectLight& light_;
    std::vector<Hit> sides_;  // Those that mirror.
};

}  // namespace nusselt::pictures
