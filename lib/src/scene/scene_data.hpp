#pragma once

#include "geometry/geometry.hpp"

#include <nusselt/scene.hpp>

namespace nusselt {

/// Names for faces, each name once.
struct Labels {
    std::vector<std::string> names;
    std::vector<std::uint32_t> of_face;
};

struct detail::SceneData {
    Geometry geometry;
    Labels objects;
    Labels materials;
    UpAxis up = UpAxis::z;
    double north = 0;
    bool has_blockers = false;
    std::vector<std::string> warnings;
};

using detail::SceneData;

/// Checks the mesh and the options, and prepares the geometry. `warnings` come from reading the mesh.
SceneData build_scene(Mesh mesh, const SceneOptions& options, std::vector<std::string> warnings = {});

}  // namespace nusselt
