#pragma once

#include "formats/meshes/element_mesh.hpp"

namespace nusselt::io {

/// Makes a flat mesh into a slice of the body that it stands for, and gives the builder the symmetry that
/// does the rest. Lines become surfaces that look to their left, and flat elements become volumes.
class SectionSlice {
public:
    /// After the builder has all nodes. Throws Error (bad_input) unless they are a section.
    SectionSlice(const std::filesystem::path& file, MeshBuilder& builder);

    /// The nodes are the corners, and then perhaps the middles of the edges.
    void add_line(std::span<const std::uint32_t> nodes, std::uint32_t group, std::uint32_t entity,
                  ElementMesh& mesh) const;
    void add_flat(Shape shape, std::span<const std::uint32_t> nodes, std::uint32_t group,
                  ElementMesh& mesh) const;

private:
    std::vector<std::array<std::uint32_t, 2>> ends_;  // Of each node's way through the slice.
};

}  // namespace nusselt::io
