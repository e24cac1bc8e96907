// A mesh of finite elements, whichever format it came in.
#pragma once

#include "formats/meshes/mesh_builder.hpp"

#include <map>

namespace nusselt::io {

enum class Shape : std::uint8_t { triangle, quad, tetrahedron, pyramid, prism, hexahedron };

constexpr std::uint32_t no_node = 0xFFFFFFFF;

constexpr bool is_volume(Shape shape) {
    return shape > Shape::quad;
}
std::size_t corner_count(Shape shape);
std::size_t edge_count(Shape shape);
std::size_t side_count(Shape shape);

/// A surface element, or one side of a volume element. Its nodes are the builder's vertices.
struct ElementFace {
    using Nodes = std::array<std::uint32_t, 4>;

    std::size_t size = 0;
    Nodes corners{no_node, no_node, no_node, no_node};
    Nodes middles{no_node, no_node, no_node, no_node};  ///< Of the edge after each corner.

    void turn();
    /// The same for any winding.
    [[nodiscard]] Nodes key() const;
    [[nodiscard]] bool is_wound_like(const ElementFace& other) const;
};

class ElementMesh {
public:
    struct Element {
        std::size_t first_node;
        std::uint32_t group;
        /// Elements on the same nodes are one, in several groups, unless they differ in this.
        std::uint32_t entity;
        Shape shape;
        bool has_middles;
    };

    /// A face of more than four corners, which keeps its winding.
    struct Polygon {
        std::size_t place;  ///< The number of surfaces before it.
        std::uint32_t group;
        std::vector<std::uint32_t> corners;
    };

    /// The corners come first, and then perhaps a node for the middle of each edge. `edges` lists those as
    /// pairs of corners, such as "01 12 20"; if it is empty, they are in the order of VTK and Abaqus.
    void add(Shape shape, std::span<const std::uint32_t> nodes, std::uint32_t group,
             std::string_view edges = {}, std::uint32_t entity = 0);
    void add(const ElementFace& face, std::uint32_t group, std::uint32_t entity = 0);
    /// Makes the group if it is new. Those of surfaces and of volumes are apart.
    std::uint32_t group_named(const std::string& name, bool is_of_volumes);

    [[nodiscard]] std::span<const std::uint32_t> corners_of(const Element& element) const {
        return std::span(nodes_).subspan(element.first_node, corner_count(element.shape));
    }
    /// Of a surface element, side 0 is itself. Those of volumes are in the order of Abaqus, and wound either
    /// way.
    [[nodiscard]] ElementFace side_of(const Element& element, std::size_t side) const;
    [[nodiscard]] ElementFace outward_side_of(const Element& element, std::size_t side,
                                              const MeshBuilder& builder) const;

    std::vector<Element> surfaces;
    std::vector<Element> volumes;
    std::vector<std::string> group_names;
    /// As in structural analysis, unless something says otherwise.
    bool are_volumes_solid = false;
    /// The surfaces are a solver's own list of what radiates: the rest of the boundary only blocks, as these
    /// do.
    bool does_rest_block = false;
    std::vector<Element> blocking_surfaces;
    bool are_surfaces_oriented = false;
    std::vector<Polygon> polygons;

private:
    std::vector<std::uint32_t> nodes_;
    std::map<std::pair<bool, std::string>, std::uint32_t> groups_;
};

/// Adds the surface elements and the rest of the volumes' boundary, each looking into the space that
/// radiation crosses.
void add_boundary(const std::filesystem::path& file, ElementMesh mesh, MeshBuilder& builder);

}  // namespace nusselt::io
