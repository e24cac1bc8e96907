#include "radiosity/path_tracer.hpp"

#include <glm/geometric.hpp>

#include <numbers>

namespace nusselt::test {

PathTracer::PathTracer(const Mesh& mesh) {
    const auto vector = [](const Vec3& v) { return Vector(v[0], v[1], v[2]); };
    for (std::size_t face = 0; face < mesh.face_sizes.size(); ++face) {
        const auto corner = [&](std::size_t i) { return vector(mesh.positions[mesh.corners[4 * face + i]]); };
        const Material& material = mesh.materials[mesh.face_materials[face]];
        const Vector u = corner(1) - corner(0);
        const Vector v = corner(3) - corner(0);
        faces_.push_back({corner(0), u, v, glm::normalize(glm::cross(u, v)), vector(material.reflectance),
                          vector(material.emission)});
        if (material.emission != Rgb{}) lamp_ = face;
    }
}

std::pair<const PathTracer::Face*, double> PathTracer::nearest(const Vector& origin,
                                                               const Vector& direction) const {
    std::pair<const Face*, double> hit{nullptr, 1e30};
    for (const Face& face : faces_) {
        const double distance =
            glm::dot(face.corner - origin, face.normal) / glm::dot(direction, face.normal);
        if (!(distance > 1e-7 && distance < hit.second)) continue;
        const Vector offset = origin + distance * direction - face.corner;
        const double area = glm::dot(glm::cross(face.u, face.v), face.normal);
        const double a = glm::dot(glm::cross(offset, face.v), face.normal) / area;
        const double b = glm::dot(glm::cross(face.u, offset), face.normal) / area;
        if (a >= 0 && a <= 1 && b >= 0 && b <= 1) hit = {&face, distance};
    }
    return hit;
}

PathTracer::Vector PathTracer::irradiance(Vector point, Vector normal, std::mt19937_64& random) const {
    const auto draw = [&] { return static_cast<double>(random() >> 11U) * 0x1p-53; };
    const Face& lamp = faces_[lamp_];
    Vector sum(0);
    for (Vector weight(1); glm::length(weight) > 2e-3;) {
        const Vector to_lamp = lamp.corner + draw() * lamp.u + draw() * lamp.v - point;
        const double cosines =
            std::max(glm::dot(to_lamp, normal), 0.0) * std::max(-glm::dot(to_lamp, lamp.normal), 0.0);
        if (cosines > 0 && nearest(point, to_lamp).first == &lamp)
            sum += weight * lamp.emission * cosines * glm::length(glm::cross(lamp.u, lamp.v)) /
                   (std::numbers::pi * std::pow(glm::dot(to_lamp, to_lamp), 2));

        // A point on the sphere that stands on the surface gives a cosine-weighted direction.
        const double z = 2 * draw() - 1;
        const double angle = 2 * std::numbers::pi * draw();
        const Vector direction = normal + Vector(std::sqrt(1 - z * z) * std::cos(angle),
                                                 std::sqrt(1 - z * z) * std::sin(angle), z);
        const auto [face, distance] = nearest(point, direction);
        if (face == nullptr || glm::dot(direction, face->normal) >= 0) break;
        point += distance * direction;
        normal = face->normal;
        weight *= face->reflectance;
    }
    return sum;
}

}  // namespace nusselt::test
