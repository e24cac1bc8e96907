#pragma once

#include "formats/meshes/mesh_builder.hpp"

#include <map>

namespace nusselt::io {

using MaterialLibrary = std::map<std::string, FileMaterial, std::less<>>;

/// Adds the materials of an MTL file that `scene` names. What cannot be read in it goes to the builder's
/// warnings of appearance, since form factors need none of it.
void read_mtl(const std::filesystem::path& scene, const std::filesystem::path& file, MaterialLibrary& library,
              MeshBuilder& builder);

}  // namespace nusselt::io
