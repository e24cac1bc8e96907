#pragma once

#include <nusselt/mesh.hpp>

#include <glm/matrix.hpp>

namespace nusselt {

inline glm::dmat3 normal_transform(const glm::dmat4& transform) {
    return glm::transpose(glm::inverse(glm::dmat3(transform)));
}

/// Calls `visit(values, name)` for each of a mesh's lists that has a value for each corner, or is empty.
template <typename Visit>
void for_corner_values(Mesh& mesh, const Visit& visit) {
    for (std::vector<Uv>* set : {&mesh.uvs, &mesh.lightmap_uvs, &mesh.emission_uvs})
        visit(*set, "texture coordinates");
    visit(mesh.normals, "normals");
    visit(mesh.colours, "colours");
}

}  // namespace nusselt
