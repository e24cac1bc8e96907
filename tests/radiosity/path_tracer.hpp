#pragma once

#include <nusselt/mesh.hpp>

#include <glm/vec3.hpp>

#include <random>

namespace nusselt::test {

/// A yardstick that shares no code with the solver. It takes parallelograms, one of which is the lamp, and
/// tries them all for each ray. A mask's coordinates run from 0 to 1 along their sides.
class PathTracer {
public:
    using Vector = glm::dvec3;

    /// The mesh must outlive it.
    explicit PathTracer(const Mesh& mesh);

    /// One path's estimate.
    [[nodiscard]] Vector irradiance(Vector point, Vector normal, std::mt19937_64& random) const;

private:
    struct Face {
        Vector corner;
        Vector u;
        Vector v;
        Vector normal;
        Vector reflectance;
        Vector emission;
        const Material* material;
    };

    [[nodiscard]] std::pair<const Face*, double> nearest(const Vector& origin, const Vector& direction) const;
    /// Through panes and mirrors, to the matte face that it meets, if any.
    const Face* follow(Vector& point, Vector& direction, Vector& weight, Vector& sum,
                       std::mt19937_64& random) const;
    [[nodiscard]] double share_reaching_lamp(Vector point, const Vector& direction) const;

    std::vector<Face> faces_;
    std::size_t lamp_ = 0;
};

}  // namespace nusselt::test
