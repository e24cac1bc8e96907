#include "radiosity/path_tracer.hpp"

#include <glm/geometric.hpp>

#include <numbers>

namespace nusselt::test {

namespace {

double draw_from(std::mt19937_64& random) {
    return static_cast<double>(random() >> 11U) * 0x1p-53;
}

// What a pane that absorbs nothing mirrors, by Fresnel's sine and tangent laws and Stokes's sum.
double mirrored_by_pane(double cosine) {
    const double in = std::acos(std::min(std::abs(cosine), 1 - 1e-9));
    const double on = std::asin(std::sin(in) / 1.52);
    const double s = std::pow(std::sin(in - on) / std::sin(in + on), 2);
    const double p = std::pow(std::tan(in - on) / std::tan(in + on), 2);
    return s / (1 + s) + p / (1 + p);
}

}  // namespace

PathTracer::PathTracer(const Mesh& mesh) {
    const auto vector = [](const Vec3& v) { return Vector(v[0], v[1], v[2]); };
    for (std::size_t face = 0; face < mesh.face_sizes.size(); ++face) {
        const auto corner = [&](std::size_t i) { return vector(mesh.positions[mesh.corners[4 * face + i]]); };
        const Material& material = mesh.materials[mesh.face_materials[face]];
        const Vector u = corner(1) - corner(0);
        const Vector v = corner(3) - corner(0);
        faces_.push_back({corner(0), u, v, glm::normalize(glm::cross(u, v)), vector(material.reflectance),
                          vector(material.emission), &material});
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
        if (a < 0 || a > 1 || b < 0 || b > 1) continue;
        if (!face.material->opacity_map || face.material->opacity_map({a, b}) > 0) hit = {&face, distance};
    }
    return hit;
}

double PathTracer::share_reaching_lamp(Vector point, const Vector& direction) const {
    for (double share = 1;;) {
        const auto [face, distance] = nearest(point, direction);
        if (face == nullptr || !face->material->is_glass) return face == &faces_[lamp_] ? share : 0;
        share *= 1 - mirrored_by_pane(glm::dot(direction, face->normal));
        point += distance * direction;
    }
}

const PathTracer::Face* PathTracer::follow(Vector& point, Vector& direction, Vector& weight, Vector& sum,
                                           std::mt19937_64& random) const {
    for (bool was_mirrored = false;;) {
        const auto [face, distance] = nearest(point, direction);
        if (face == nullptr) return nullptr;
        const Material& material = *face->material;
        const double cosine = glm::dot(direction, face->normal);
        if (cosine >= 0 && !material.two_sided && !material.is_glass) return nullptr;
        point += distance * direction;
        if (!material.is_glass && material.specular == Rgb{}) {
            // No shadow ray finds the lamp in a mirror.
            if (was_mirrored) sum += weight * face->emission;
            return face;
        }
        if (material.is_glass && draw_from(random) >= mirrored_by_pane(cosine)) continue;
        if (!material.is_glass)
            weight *= Vector(material.specular[0], material.specular[1], material.specular[2]);
        direction = glm::reflect(direction, face->normal);
        was_mirrored = true;
    }
}

PathTracer::Vector PathTracer::irradiance(Vector point, Vector normal, std::mt19937_64& random) const {
    const auto draw = [&] { return draw_from(random); };
    const Face& lamp = faces_[lamp_];
    Vector sum(0);
    for (Vector weight(1); glm::length(weight) > 2e-3;) {
        const Vector to_lamp = lamp.corner + draw() * lamp.u + draw() * lamp.v - point;
        const double cosines =
            std::max(glm::dot(to_lamp, normal), 0.0) * std::max(-glm::dot(to_lamp, lamp.normal), 0.0);
        if (cosines > 0)
            sum += share_reaching_lamp(point, glm::normalize(to_lamp)) * weight * lamp.emission * cosines *
                   glm::length(glm::cross(lamp.u, lamp.v)) /
                   (std::numbers::pi * std::pow(glm::dot(to_lamp, to_lamp), 2));

        // A point on the sphere that stands on the surface gives a cosine-weighted direction.
        const double z = 2 * draw() - 1;
        const double angle = 2 * std::numbers::pi * draw();
        Vector direction = glm::normalize(normal + Vector(std::sqrt(1 - z * z) * std::cos(angle),
                                                          std::sqrt(1 - z * z) * std::sin(angle), z));
        const Face* face = follow(point, direction, weight, sum, random);
        if (face == nullptr) break;
        normal = glm::dot(direction, face->normal) < 0 ? face->normal : -face->normal;
        weight *= face->reflectance;
    }
    return sum;
}

}  // namespace nusselt::test
