// Which volumes of a mesh are the gas that radiation crosses, and which are solid.
#pragma once

#include "formats/meshes/element_mesh.hpp"

namespace nusselt::io {

/// How many surface elements on the outside of the volumes look each way, after any flip that was asked for.
struct Windings {
    std::size_t inward = 0;
    std::size_t outward = 0;
};

struct CavityChoice {
    std::vector<bool> is_cavity;  ///< For each group.
    std::string reason;           ///< Empty if the user chose.
};

CavityChoice choose_cavities(const ElementMesh& mesh, const Windings& windings, MeshBuilder& builder);

}  // namespace nusselt::io
