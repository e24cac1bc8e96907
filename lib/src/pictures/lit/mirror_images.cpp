#include "pictures/lit/mirror_images.hpp"

namespace nusselt::pictures {

using Arrival = radiosity::DirectLight::Arrival;

MirrorImages::MirrorImages(const radiosity::ShadingScene& shading, const radiosity::DirectLight& light)
    : shading_(shading), light_(light) {
    for (std::uint32_t side = 0; side < 2 * shading.geometry().mesh.triangles.size(); ++side) {
        if (shading.mirrors(side / 2, side % 2 == 0)) sides_.push_back({side / 2, 0, side % 2 == 0});
    }
}

std::vector<Arrival> MirrorImages::seen_from(const Vec& eye) const {
    std::vector<Arrival> images;
    for (const Light& source : light_.lights()) {
        for (const Hit& side : sides_) {
            if (const std::optional<Arrival> image = image_of(source, side, eye)) images.push_back(*image);
        }
    }
    return images;
}

std::optional<Arrival> MirrorImages::image_of(const Light& source, const Hit& side, const Vec& eye) const {
    const TriangleMesh& mesh = shading_.geometry().mesh;
    const TrianglePoints corners = mesh.points(mesh.triangles[side.triangle]);
    const Vec normal = (side.on_front ? 1.0 : -1.0) * glm::normalize(area_vector(corners));
    const double height = glm::dot(eye - corners[0], normal);
    const Vec mirrored_eye = eye - 2 * height * normal;
    const bool is_sun = source.kind == Light::Kind::sun;
    const Vec way = is_sun ? -to_vec(source.direction) : to_vec(source.position) - mirrored_eye;
    const Vec towards = glm::normalize(way);
    const double distance = height / glm::dot(towards, normal);
    const double spreading = is_sun ? 1 : 1 - distance / glm::length(way);
    if (!(height > 0 && distance > 0 && spreading > 0)) return {};
    const Vec point = mirrored_eye + distance * towards;
    const Vec shares = barycentric(corners, point);
    if (!(std::min({shares.x, shares.y, shares.z}) > -1e-4)) return {};

    // On an edge, the ray decides which triangle has the image.
    const Vec direction = glm::reflect(towards, normal);
    Vec weight(spreading * spreading);
    for (auto hit = shading_.caster.first_hit(eye, direction); hit && weight != Vec(0);
         hit = shading_.caster.next_hit(eye, direction, *hit)) {
        const auto scatter = shading_.scatter_at(*hit, eye + hit->distance * direction, direction);
        if (hit->triangle == side.triangle) {
            const Vec clear = point + shading_.caster.clearance(point) * normal;
            return Arrival{direction, weight * scatter.mirrored *
                                          light_.arrival_from(source, clear, towards, 0).irradiance};
        }
        weight *= scatter.passed;
    }
    return {};
}

}  // namespace nusselt::pictures
