#include "geometry/articulation.hpp"

#include "base/parallel.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <utility>

namespace nusselt {

namespace {

// The room that bodies have, in diagonals of the scene. More would cost precision.
constexpr double room_to_move = 1.25;

// A part with its own numbers for its faces, patches and vertices, so that settling it takes time for it
// alone.
struct SeparatePart {
    LooseGeometry faces;
    std::vector<std::uint32_t> patches;  // In the whole.
};

std::vector<SeparatePart> separate(const LooseGeometry& whole, const Parts& parts) {
    std::vector<SeparatePart> separated(parts.poses.size());
    const Geometry& geometry = whole.geometry;
    for (SeparatePart& part : separated) {
        part.faces.geometry.size = geometry.size;
        part.faces.geometry.tolerance = geometry.tolerance;
    }
    std::vector<std::uint32_t> own_faces;
    for (std::size_t face = 0; face < parts.of_face.size(); ++face) {
        std::vector<double>& areas = separated[parts.of_face[face]].faces.face_areas;
        own_faces.push_back(to_index(areas.size()));
        areas.push_back(whole.face_areas[face]);
    }
    constexpr std::uint32_t unused = 0xFFFFFFFF;
    std::vector<std::uint32_t> own_vertices(geometry.mesh.vertices.size(), unused);
    const auto adopt = [&](auto& corners, TriangleMesh& mesh) {
        for (std::uint32_t& corner : corners) {
            if (own_vertices[corner] == unused)
                own_vertices[corner] = mesh.add_vertex(geometry.mesh.vertices[corner]);
            corner = own_vertices[corner];
        }
    };
    std::vector<std::uint32_t> own_patches;
    for (std::uint32_t number = 0; number < geometry.patches.size(); ++number) {
        Patch patch = geometry.patches[number];
        SeparatePart& part = separated[parts.of_face[patch.face]];
        own_patches.push_back(to_index(part.patches.size()));
        part.patches.push_back(number);
        patch.face = own_faces[patch.face];
        part.faces.geometry.patches.push_back(patch);
        if (auto& quad = part.faces.quads.emplace_back(whole.quads[number]))
            adopt(*quad, part.faces.geometry.mesh);
    }
    for (Triangle triangle : geometry.mesh.triangles) {
        TriangleMesh& mesh =
            separated[parts.of_face[geometry.patches[triangle.front].face]].faces.geometry.mesh;
        adopt(triangle.corners, mesh);
        triangle.front = own_patches[triangle.front];
        if (triangle.back != no_patch) triangle.back = own_patches[triangle.back];
        mesh.triangles.push_back(triangle);
    }
    return separated;
}

void append_mesh(TriangleMesh& whole, const TriangleMesh& own, std::span<const std::uint32_t> patches) {
    const std::uint32_t first_vertex = to_index(whole.vertices.size());
    whole.vertices.insert(whole.vertices.end(), own.vertices.begin(), own.vertices.end());
    for (Triangle triangle : own.triangles) {
        for (std::uint32_t& corner : triangle.corners) corner += first_vertex;
        triangle.front = patches[triangle.front];
        if (triangle.back != no_patch) triangle.back = patches[triangle.back];
        whole.triangles.push_back(triangle);
    }
}

// Transforms often come in single precision.
bool is_rigid(const glm::dmat3& turn) {
    const glm::dmat3 error = glm::transpose(turn) * turn - glm::dmat3(1);
    return glm::determinant(turn) > 0 &&
           glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < 3e-6;
}

}  // namespace

Articulation::Articulation(Geometry& geometry, const LooseGeometry& faces, const Parts& parts)
    : geometry_(geometry), parts_(parts.poses.size()), sinkings_(parts.poses.size(), Vec(0)) {
    const LooseGeometry posed = pose_faces(faces, parts);
    geometry = Geometry();
    geometry.origin = posed.geometry.origin;
    geometry.size = room_to_move * posed.geometry.size;
    geometry.tolerance = posed.geometry.tolerance;
    geometry.patches = posed.geometry.patches;

    std::vector<SeparatePart> separated = separate(posed, parts);
    std::vector<Geometry> settled;
    for (std::size_t number = 0; number < parts_.size(); ++number) {
        Geometry& own = settled.emplace_back(settle(std::move(separated[number].faces)));
        Part& part = parts_[number];
        part.first_vertex = geometry.mesh.vertices.size();
        part.patches = std::move(separated[number].patches);
        const std::size_t first_triangle = geometry.mesh.triangles.size();
        append_mesh(geometry.mesh, own.mesh, part.patches);
        for (const Patch& patch : own.patches) {
            geometry.patches[part.patches[part.areas.size()]].area = patch.area;
            part.areas.push_back(patch.area);
        }
        if (number == 0) {
            geometry.tree = std::move(own.tree);
            continue;
        }
        part.rest = std::move(own.mesh.vertices);
        part.rest_bounds = own.tree.bounds();
        part.from_rest = glm::inverse(parts.poses[number].transform);
        geometry.bodies.push_back({first_triangle, own.mesh.triangles.size(), std::move(own.tree)});
    }

    std::vector<std::uint32_t> patches_taken(parts_.size());
    geometry.cell_starts = {0};
    for (const Patch& patch : geometry.patches) {
        const std::uint32_t number = parts.of_face[patch.face];
        for (Quad cell : settled[number].all_cells_of(patches_taken[number]++)) {
            for (std::uint32_t& corner : cell) corner += to_index(parts_[number].first_vertex);
            geometry.cells.push_back(cell);
        }
        geometry.cell_starts.push_back(geometry.cells.size());
    }
}

glm::dmat4 Articulation::motion_of(const Part& part, const Pose& pose) const {
    return glm::translate(glm::dmat4(1), -geometry_.origin) *
           glm::translate(pose.transform * part.from_rest, geometry_.origin);
}

bool Articulation::can_follow(std::span<const Pose> poses) const {
    if (poses.size() != parts_.size()) return false;
    const Box room = geometry_.room_to_move().grown(-1e-3 * geometry_.size);
    for (std::size_t number = 1; number < parts_.size(); ++number) {
        const Part& part = parts_[number];
        if (part.pose == poses[number] || geometry_.bodies[number - 1].triangle_count == 0) continue;
        const Pose motion{motion_of(part, poses[number])};
        if (!is_rigid(glm::dmat3(motion.transform))) return false;
        for (unsigned corner = 0; corner < 8; ++corner) {
            const glm::bvec3 is_high(corner & 1U, corner & 2U, corner & 4U);
            const Vec point = motion.place(glm::mix(part.rest_bounds.low, part.rest_bounds.high, is_high));
            if (!room.overlaps({point, point})) return false;
        }
    }
    return true;
}

void Articulation::place(std::size_t number) {
    const Part& part = parts_[number];
    Body& body = geometry_.bodies[number - 1];
    const Pose motion{motion_of(part, *part.pose)};
    parallel_for(part.rest.size(), [&](std::size_t i) {
        geometry_.mesh.vertices[part.first_vertex + i] = motion.place(part.rest[i]) + sinkings_[number];
    });
    body.tree.refit(geometry_.mesh,
                    std::span(geometry_.mesh.triangles).subspan(body.first_triangle, body.triangle_count));
    body.is_visible = part.pose->is_visible;
    for (std::size_t i = 0; i < part.patches.size(); ++i)
        geometry_.patches[part.patches[i]].area = body.is_visible ? part.areas[i] : 0;
    ++body.revision;
}

std::string Articulation::follow(std::span<const Pose> poses) {
    std::vector<std::size_t> changed;
    for (std::size_t number = 1; number < parts_.size(); ++number) {
        if (std::exchange(parts_[number].pose, poses[number]) == poses[number]) continue;
        changed.push_back(number);
        place(number);
    }
    if (changed.empty()) return obstacle_;
    for (const std::size_t number : changed) {
        std::erase_if(contacts_, [&](const BodyContact& contact) {
            return contact.part == number || contact.other == number;
        });
        if (!poses[number].is_visible) continue;
        const std::vector<BodyContact> found = find_body_contacts(geometry_, number, sinkings_);
        contacts_.insert(contacts_.end(), found.begin(), found.end());
    }

    if (std::any_of(contacts_.begin(), contacts_.end(),
                    [](const BodyContact& contact) { return contact.is_tie; }))
        return obstacle_ = "a moved face coincides with one that radiates on the same side";
    const std::optional<std::vector<Vec>> sinkings = sink_bodies(geometry_, contacts_);
    if (!sinkings) return obstacle_ = "a moved object is wedged between faces that it touches";
    for (std::size_t number = 1; number < parts_.size(); ++number) {
        if (glm::distance((*sinkings)[number], sinkings_[number]) < 1e-9 * geometry_.size) continue;
        sinkings_[number] = (*sinkings)[number];
        place(number);
    }
    return obstacle_ = "";
}

}  // namespace nusselt
