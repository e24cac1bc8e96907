#pragma once

#include "formats/meshes/element_mesh.hpp"
#include "geometry/vector.hpp"

namespace nusselt::io {

/// Where symmetry cuts through the volumes of a mesh, they have no boundary.
class CutPlanes {
public:
    explicit CutPlanes(const MeshBuilder& builder);
    [[nodiscard]] bool hold(const ElementFace& face) const;

private:
    [[nodiscard]] bool is_end_of_sector(int axis, double angle) const;

    const MeshBuilder& builder_;
    double slack_ = 0;
    std::vector<std::pair<int, double>> planes_;  // An axis, and a place on it.
    std::vector<double> angles_;                  // Of the nodes around the axis of the sectors, ascending.
};

}  // namespace nusselt::io
