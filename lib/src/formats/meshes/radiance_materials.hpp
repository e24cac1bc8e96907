#pragma once

#include "formats/meshes/mesh_builder.hpp"

namespace nusselt::io {

/// How many real arguments a type of Radiance's materials needs; nothing if we do not know it.
std::optional<std::size_t> radiance_argument_count(std::string_view type);

/// For such a type, with at least so many. What is lost of it becomes one of the builder's warnings.
FileMaterial radiance_material(const std::string& name, std::string_view type, std::span<const double> reals,
                               MeshBuilder& builder);

}  // namespace nusselt::io
