#pragma once

#include "base/numbers.hpp"
#include "geometry/vector.hpp"

#include <cstdint>
#include <vector>

namespace nusselt {

constexpr std::uint32_t no_patch = 0xFFFFFFFF;

using Corners = std::array<std::uint32_t, 3>;

/// One triangle can belong to two patches, as a wall of no thickness does.
struct Triangle {
    Corners corners{};
    std::uint32_t front = no_patch;
    std::uint32_t back = no_patch;
};

/// The IDs that a triangle's front and back show.
struct SideIds {
    std::uint32_t front;
    std::uint32_t back;
};

struct TriangleMesh {
    std::vector<Vec> vertices;
    std::vector<Triangle> triangles;

    std::uint32_t add_vertex(const Vec& position) {
        vertices.push_back(position);
        return to_index(vertices.size() - 1);
    }

    [[nodiscard]] TrianglePoints points(const Corners& corners) const {
        return {vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]};
    }
    [[nodiscard]] TrianglePoints points(const Triangle& triangle) const { return points(triangle.corners); }
};

/// The distance under which two things count as touching: a millionth of the scene, which covers the
/// rounding in files, but less around small triangles, so that a small part in a large site survives.
class Tolerance {
public:
    explicit Tolerance(double scene_size = 1) : scene_size_(scene_size) {}

    [[nodiscard]] double at(double edge_length) const {
        return std::clamp(1e-4 * edge_length, 1e-8 * scene_size_, 1e-6 * scene_size_);
    }
    [[nodiscard]] double at(const TrianglePoints& points) const { return at(longest_edge(points)); }

    /// Thinner triangles are mere rounding, and their normals mean nothing.
    [[nodiscard]] bool has_area(const TrianglePoints& points) const {
        const double length = longest_edge(points);
        return 2 * glm::length(area_vector(points)) > length * at(length) / 64;
    }

private:
    double scene_size_;
};

}  // namespace nusselt
