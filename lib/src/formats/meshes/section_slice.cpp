#include "formats/meshes/section_slice.hpp"

#include "base/input_file.hpp"
#include "geometry/vector.hpp"

#include <numbers>

namespace nusselt::io {

namespace {

// A polygon of so many sides has 0.02% more area than its circle.
constexpr int section_sectors = 128;

}  // namespace

SectionSlice::SectionSlice(const std::filesystem::path& file, MeshBuilder& builder)
    : ends_(builder.vertex_count()) {
    Box bounds;
    for (std::uint32_t node = 0; node < ends_.size(); ++node) bounds.add(to_vec(builder.vertex(node)));
    const double size = glm::length(bounds.size());
    const double slack = 1e-6 * size;
    SceneOptions& options = builder.options;
    const bool is_planar = options.section == Section::planar;
    if (!(size > 0 && std::max(-bounds.low.z, bounds.high.z) <= slack))
        reject(file, "a section must lie in z = 0, and this reaches from z = {} to {}", bounds.low.z,
               bounds.high.z);
    if (!is_planar && bounds.low.x < -slack)
        reject(file, "x is the radius of an axisymmetric section, and cannot be {}", bounds.low.x);
    if (builder.area_scale == 1 && is_planar) {
        // As deep as it is wide, a ray meets the mirrors only once or twice.
        options.symmetry[2] = -size / 2;
        options.opposite_symmetry[2] = size / 2;
        builder.area_scale = 1 / size;
    } else if (!is_planar) {
        builder.area_scale = options.sectors[1] = section_sectors;
    }
    for (std::uint32_t node = 0; node < ends_.size(); ++node) {
        const auto [x, y, z] = builder.vertex(node);
        if (!is_planar && x <= slack) {
            ends_[node].fill(builder.add_vertex({0, y, 0}));
            continue;
        }
        const double depth = is_planar ? options.opposite_symmetry[2].value_or(0)
                                       : x * std::tan(std::numbers::pi / section_sectors);
        ends_[node] = {builder.add_vertex({x, y, -depth}), builder.add_vertex({x, y, depth})};
    }
}

void SectionSlice::add_line(std::span<const std::uint32_t> nodes, std::uint32_t group, std::uint32_t entity,
                            ElementMesh& mesh) const {
    const std::array ring{ends_[nodes[0]][0], ends_[nodes[0]][1], ends_[nodes[1]][1], ends_[nodes[1]][0]};
    ElementFace face;
    for (std::size_t i = 0; i < ring.size(); ++i) {
        if (ring[i] == ring[(i + 1) % ring.size()]) continue;
        if (i % 2 == 1 && nodes.size() > 2) face.middles[face.size] = ends_[nodes[2]][i == 1 ? 1 : 0];
        face.corners[face.size++] = ring[i];
    }
    // A line on the axis has no area.
    if (face.size >= 3) mesh.add(face, group, entity);
}

void SectionSlice::add_flat(Shape shape, std::span<const std::uint32_t> nodes, std::uint32_t group,
                            ElementMesh& mesh) const {
    const std::size_t corners = corner_count(shape);
    std::vector<std::uint32_t> swept;
    for (const auto part : {nodes.first(corners), nodes.subspan(corners)}) {
        for (const int end : {0, 1}) {
            for (const std::uint32_t node : part) swept.push_back(ends_[node][end]);
        }
    }
    if (nodes.size() > corners) swept.resize(swept.size() + corners, no_node);
    mesh.add(shape == Shape::triangle ? Shape::prism : Shape::hexahedron, swept, group);
}

}  // namespace nusselt::io
