#include "geometry/movable_patches.hpp"

#include "base/parallel.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <unordered_map>

namespace nusselt {

std::vector<Pose> earlier_poses(const Parts& earlier, const Parts& parts) {
    if (earlier.poses.size() == parts.poses.size()) return earlier.poses;
    std::vector<Pose> poses(parts.poses.size());
    for (std::size_t face = 0; face < earlier.of_face.size(); ++face)
        poses[parts.of_face[face]] = earlier.poses[earlier.of_face[face]];
    return poses;
}

bool are_posed_alike(const Parts& earlier, const Parts& parts) {
    return earlier_poses(earlier, parts) == parts.poses;
}

MovablePatches::MovablePatches(Geometry whole, const Parts& parts, std::span<const Pose> rest,
                               double sheet_lift)
    : geometry_(std::move(whole)), parts_(parts.poses.size() - 1) {
    if (parts_.empty()) return;
    separate(parts);
    for (std::size_t number = 0; number < parts_.size(); ++number) {
        parts_[number].from_rest = glm::inverse(rest[number + 1].transform);
        give_own_vertices(parts_[number], geometry_.bodies[number], sheet_lift);
    }
    geometry_.tree = {};
    geometry_.size = 1.25 * std::max(geometry_.size, 2 * reach_of(parts.poses));
    follow(parts.poses);
}

void MovablePatches::separate(const Parts& parts) {
    const auto part_of = [&](std::uint32_t patch) { return parts.of_face[geometry_.patches[patch].face]; };
    std::vector<std::vector<Triangle>> of_part(parts.poses.size());
    for (Triangle triangle : geometry_.mesh.triangles) {
        if (triangle.back != no_patch && part_of(triangle.back) != part_of(triangle.front)) {
            const auto [a, b, c] = triangle.corners;
            of_part[part_of(triangle.back)].push_back({{a, c, b}, triangle.back, no_patch});
            triangle.back = no_patch;
        }
        of_part[part_of(triangle.front)].push_back(triangle);
    }
    std::vector<Triangle>& triangles = geometry_.mesh.triangles = std::move(of_part[0]);
    for (const std::vector<Triangle>& own : std::span(of_part).subspan(1)) {
        geometry_.bodies.push_back({triangles.size(), own.size()});
        triangles.insert(triangles.end(), own.begin(), own.end());
    }
    for (std::uint32_t patch = 0; patch < geometry_.patches.size(); ++patch) {
        if (part_of(patch) != 0) parts_[part_of(patch) - 1].patches.push_back(patch);
    }
}

void MovablePatches::give_own_vertices(Part& part, const Body& body, double sheet_lift) {
    TriangleMesh& mesh = geometry_.mesh;
    part.first_vertex = mesh.vertices.size();
    std::unordered_map<std::uint32_t, std::uint32_t> copies;
    const auto adopt = [&](auto& corners) {
        for (std::uint32_t& corner : corners) {
            const auto [copy, is_new] = copies.try_emplace(corner, to_index(mesh.vertices.size()));
            if (is_new) mesh.vertices.push_back(part.rest.emplace_back(mesh.vertices[corner]));
            corner = copy->second;
        }
    };
    Vec facing{0};
    double area = 0;
    for (Triangle& triangle : std::span(mesh.triangles).subspan(body.first_triangle, body.triangle_count)) {
        facing += area_vector(mesh.points(triangle));
        area += glm::length(area_vector(mesh.points(triangle)));
        adopt(triangle.corners);
    }
    for (const std::uint32_t patch : part.patches) {
        for (std::size_t cell = geometry_.cell_starts[patch]; cell < geometry_.cell_starts[patch + 1]; ++cell)
            adopt(geometry_.cells[cell]);
    }
    const bool is_sheet = glm::length(facing) > 0.9 * area;
    for (Vec& vertex : part.rest)
        part.rest_bounds.add(vertex += is_sheet ? sheet_lift / area * facing : Vec(0));
}

Pose MovablePatches::motion_of(const Part& part, const Pose& pose) const {
    return {glm::translate(glm::dmat4(1), -geometry_.origin) *
            glm::translate(pose.transform * part.from_rest, geometry_.origin)};
}

// How far any body gets from the origin, along an axis.
double MovablePatches::reach_of(std::span<const Pose> poses) const {
    double reach = 0;
    for (std::size_t number = 0; number < parts_.size(); ++number) {
        const Part& part = parts_[number];
        const Pose motion = motion_of(part, poses[number + 1]);
        for (unsigned corner = 0; corner < 8 && !part.rest.empty(); ++corner) {
            const glm::bvec3 is_high(corner & 1U, corner & 2U, corner & 4U);
            const Vec point = motion.place(glm::mix(part.rest_bounds.low, part.rest_bounds.high, is_high));
            reach = std::max(reach, std::abs(point[largest_axis(point)]));
        }
    }
    return reach;
}

bool MovablePatches::can_follow(std::span<const Pose> poses) const {
    return poses.size() == parts_.size() + 1 && 2 * reach_of(poses) <= geometry_.size;
}

bool MovablePatches::follow(std::span<const Pose> poses) {
    bool has_changed = false;
    for (std::size_t number = 0; number < parts_.size(); ++number) {
        Part& part = parts_[number];
        const Pose& pose = poses[number + 1];
        if (std::exchange(part.pose, pose) == pose) continue;
        const Pose motion = motion_of(part, pose);
        parallel_for(part.rest.size(), [&](std::size_t i) {
            geometry_.mesh.vertices[part.first_vertex + i] = motion.place(part.rest[i]);
        });
        parallel_for(part.patches.size(), [&](std::size_t i) {
            double area = 0;
            for (const Quad& quad : geometry_.all_cells_of(part.patches[i]))
                area += Cell(geometry_.mesh, quad).area();
            geometry_.patches[part.patches[i]].area = pose.is_visible ? area : 0;
        });
        geometry_.bodies[number].is_visible = pose.is_visible;
        ++geometry_.bodies[number].revision;
        has_changed = true;
    }
    return has_changed;
}

Geometry MovablePatches::joined_like(const Geometry& other) const {
    Geometry joined = geometry_;
    joined.bodies.clear();
    std::erase_if(joined.mesh.triangles,
                  [&](const Triangle& triangle) { return joined.patches[triangle.front].area == 0; });
    for (Vec& vertex : joined.mesh.vertices) vertex += geometry_.origin - other.origin;
    joined.origin = other.origin;
    joined.size = other.size;
    joined.tolerance = other.tolerance;
    joined.tree = BoxTree::of_triangles(joined.mesh);
    return joined;
}

}  // namespace nusselt
