#include "geometry/posing.hpp"

#include "geometry/corner_values.hpp"

#include <unordered_map>

namespace nusselt {

namespace {

// Gives each moving part its own copy of a vertex, in its pose.
template <typename Point>
class VertexCopies {
public:
    VertexCopies(std::vector<Point>& vertices, const Parts& parts) : vertices_(vertices), parts_(parts) {}

    void move(std::uint32_t& vertex, std::uint32_t part) {
        if (part == 0) return;
        const auto [copy, is_new] =
            copies_.try_emplace(std::uint64_t{part} << 32U | vertex, to_index(vertices_.size()));
        if (is_new) {
            const Point& point = vertices_[vertex];
            const Vec placed = parts_.poses[part].place({point[0], point[1], point[2]});
            vertices_.push_back({placed.x, placed.y, placed.z});
        }
        vertex = copy->second;
    }

private:
    std::vector<Point>& vertices_;
    const Parts& parts_;
    std::unordered_map<std::uint64_t, std::uint32_t> copies_;
};

}  // namespace

LooseGeometry pose_faces(LooseGeometry faces, const Parts& parts, const Symmetry& symmetry) {
    Geometry& geometry = faces.geometry;
    TriangleMesh& mesh = geometry.mesh;
    const auto part_of = [&](std::size_t patch) { return parts.of_face[geometry.patches[patch].face]; };
    std::vector<bool> mirrors;
    for (const Pose& pose : parts.poses) mirrors.push_back(pose.mirrors());
    for (Vec& vertex : mesh.vertices) vertex += geometry.origin;
    for (std::size_t face = 0; face < parts.of_face.size(); ++face) {
        if (parts.of_face[face] != 0) faces.face_areas[face] = 0;
    }

    VertexCopies copies(mesh.vertices, parts);
    Box bounds;
    for (Triangle& triangle : mesh.triangles) {
        const std::uint32_t part = part_of(triangle.front);
        for (std::uint32_t& corner : triangle.corners) copies.move(corner, part);
        if (mirrors[part]) std::swap(triangle.corners[1], triangle.corners[2]);
        bounds.add(Box::around(mesh.points(triangle)));
        if (part != 0)
            faces.face_areas[geometry.patches[triangle.front].face] +=
                glm::length(area_vector(mesh.points(triangle)));
    }
    for (std::size_t patch = 0; patch < faces.quads.size(); ++patch) {
        std::optional<Quad>& quad = faces.quads[patch];
        if (!quad) continue;
        for (std::uint32_t& corner : *quad) copies.move(corner, part_of(patch));
        if (mirrors[part_of(patch)]) std::swap((*quad)[1], (*quad)[3]);
    }

    if (!mesh.triangles.empty()) geometry.set_bounds(with_images(bounds, symmetry));
    for (Vec& vertex : mesh.vertices) vertex -= geometry.origin;
    return faces;
}

LooseGeometry pose_visible_faces(const LooseGeometry& faces, const Parts& parts, const Symmetry& symmetry) {
    LooseGeometry visible = faces;
    std::erase_if(visible.geometry.mesh.triangles, [&](const Triangle& triangle) {
        return !parts.poses[parts.of_face[faces.geometry.patches[triangle.front].face]].is_visible;
    });
    return pose_faces(std::move(visible), parts, symmetry);
}

Mesh pose_mesh(Mesh mesh, const Parts& parts) {
    VertexCopies copies(mesh.positions, parts);
    const auto is_hidden = [&](std::size_t face) { return !parts.poses[parts.of_face[face]].is_visible; };
    std::optional<std::uint32_t> visible_corner;
    for (std::size_t face = 0, first = 0; face < parts.of_face.size(); first += mesh.face_sizes[face++]) {
        const std::uint32_t part = parts.of_face[face];
        const auto corners = std::span(mesh.corners).subspan(first, mesh.face_sizes[face]);
        for (std::uint32_t& corner : corners) copies.move(corner, part);
        if (!visible_corner && !is_hidden(face)) visible_corner = corners[0];
        if (part != 0 && !mesh.normals.empty()) {
            const glm::dmat3 turn = normal_transform(parts.poses[part].transform);
            for (Vec3& normal : std::span(mesh.normals).subspan(first, corners.size()))
                normal = to_array(turn * to_vec(normal));
        }
        if (part == 0 || !parts.poses[part].mirrors()) continue;
        // The first corner stays, and so does the fan that textures are spread by.
        std::reverse(corners.begin() + 1, corners.end());
        for_corner_values(mesh, [&](auto& values, const char* /*name*/) {
            if (!values.empty())
                std::reverse(values.data() + first + 1, values.data() + first + corners.size());
        });
    }
    for (std::size_t face = 0, first = 0; face < parts.of_face.size(); first += mesh.face_sizes[face++]) {
        if (is_hidden(face))
            std::fill_n(&mesh.corners[first], mesh.face_sizes[face],
                        visible_corner.value_or(mesh.corners[0]));
    }
    std::erase_if(mesh.holes, [&](const Hole& hole) { return is_hidden(hole.face); });
    for (Hole& hole : mesh.holes) {
        for (std::uint32_t& corner : hole.corners) copies.move(corner, parts.of_face[hole.face]);
    }
    return mesh;
}

}  // namespace nusselt
