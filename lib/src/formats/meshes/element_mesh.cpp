#include "formats/meshes/element_mesh.hpp"

#include "geometry/vector.hpp"

namespace nusselt::io {

namespace {

// Corners are written as digits.
struct Topology {
    std::size_t corners;
    std::string_view edges;
    std::array<std::string_view, 6> sides;
};

constexpr std::array<Topology, 6> topologies{
    {{3, "01 12 20", {"012"}},
     {4, "01 12 23 30", {"0123"}},
     {4, "01 12 20 03 13 23", {"012", "013", "123", "023"}},
     {5, "01 12 23 30 04 14 24 34", {"0123", "014", "124", "234", "304"}},
     {6, "01 12 20 34 45 53 03 14 25", {"012", "345", "0143", "1254", "2035"}},
     {8, "01 12 23 30 45 56 67 74 04 15 26 37", {"0123", "4567", "0154", "1265", "2376", "3047"}}}};

const Topology& topology_of(Shape shape) {
    return topologies[static_cast<std::size_t>(shape)];
}

std::size_t place_of_edge(std::string_view edges, char one, char other) {
    std::size_t at = 0;
    while (std::minmax(edges[at], edges[at + 1]) != std::minmax(one, other)) at += 3;
    return at / 3;
}

}  // namespace

std::size_t corner_count(Shape shape) {
    return topology_of(shape).corners;
}

std::size_t edge_count(Shape shape) {
    return (topology_of(shape).edges.size() + 1) / 3;
}

std::size_t side_count(Shape shape) {
    return 6 - std::ranges::count(topology_of(shape).sides, std::string_view());
}

void ElementFace::turn() {
    if (size < 3) return;
    std::ranges::reverse(std::span(corners).subspan(1, size - 1));
    std::ranges::reverse(std::span(middles).first(size));
}

ElementFace::Nodes ElementFace::key() const {
    Nodes sorted = corners;
    std::ranges::sort(sorted);
    return sorted;
}

bool ElementFace::is_wound_like(const ElementFace& other) const {
    const std::size_t start = std::ranges::find(corners, other.corners[0]) - corners.begin();
    return corners[(start + 1) % size] == other.corners[1];
}

void ElementMesh::add(Shape shape, std::span<const std::uint32_t> nodes, std::uint32_t group,
                      std::string_view edges, std::uint32_t entity) {
    const Topology& own = topology_of(shape);
    const bool has_middles = nodes.size() >= own.corners + edge_count(shape);
    (is_volume(shape) ? volumes : surfaces).push_back({nodes_.size(), group, entity, shape, has_middles});
    std::ranges::copy(nodes.first(own.corners), std::back_inserter(nodes_));
    for (std::size_t at = 0; has_middles && at < own.edges.size(); at += 3)
        nodes_.push_back(
            nodes[own.corners +
                  (edges.empty() ? at / 3 : place_of_edge(edges, own.edges[at], own.edges[at + 1]))]);
}

void ElementMesh::add(const ElementFace& face, std::uint32_t group, std::uint32_t entity) {
    const std::size_t size = face.size == 4 ? 4 : 3;
    std::vector<std::uint32_t> nodes;
    for (std::size_t i = 0; i < size; ++i) nodes.push_back(face.corners[i < face.size ? i : 0]);
    for (std::size_t i = 0; i < size; ++i) nodes.push_back(face.middles[i]);
    add(size == 4 ? Shape::quad : Shape::triangle, nodes, group, {}, entity);
}

std::uint32_t ElementMesh::group_named(const std::string& name, bool is_of_volumes) {
    const auto [place, is_new] = groups_.try_emplace({is_of_volumes, name}, to_index(group_names.size()));
    if (is_new) group_names.push_back(name);
    return place->second;
}

ElementFace ElementMesh::side_of(const Element& element, std::size_t side) const {
    const Topology& own = topology_of(element.shape);
    const std::string_view ring = own.sides[side];
    const std::uint32_t* nodes = &nodes_[element.first_node];
    ElementFace face;
    for (std::size_t i = 0; i < ring.size(); ++i) {
        const char next = ring[(i + 1) % ring.size()];
        // Wedges are often written as bricks with collapsed edges.
        if (is_volume(element.shape) && nodes[ring[i] - '0'] == nodes[next - '0']) continue;
        if (element.has_middles)
            face.middles[face.size] = nodes[own.corners + place_of_edge(own.edges, ring[i], next)];
        face.corners[face.size++] = nodes[ring[i] - '0'];
    }
    if (face.size == 0) face.corners[face.size++] = nodes[ring[0] - '0'];
    return face;
}

ElementFace ElementMesh::outward_side_of(const Element& element, std::size_t side,
                                         const MeshBuilder& builder) const {
    ElementFace face = side_of(element, side);
    const Vec origin = to_vec(builder.vertex(face.corners[0]));
    const auto point = [&](std::uint32_t node) { return to_vec(builder.vertex(node)) - origin; };
    Vec inward{0};
    Vec normal{0};
    for (const std::uint32_t corner : corners_of(element))
        inward += point(corner) / static_cast<double>(corner_count(element.shape));
    for (std::size_t i = 0; i < face.size; ++i) {
        inward -= point(face.corners[i]) / static_cast<double>(face.size);
        normal += glm::cross(point(face.corners[i]), point(face.corners[(i + 1) % face.size]));
    }
    if (glm::dot(normal, inward) > 0) face.turn();
    return face;
}

}  // namespace nusselt::io
