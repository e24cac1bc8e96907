#pragma once

#include <filesystem>

namespace tinygltf {
class Model;
}

namespace nusselt::io {

constexpr const char* draco_extension = "KHR_draco_mesh_compression";
constexpr const char* meshopt_extension = "EXT_meshopt_compression";

/// Replaces compressed buffer views and primitives by plain ones, if the model requires their extension.
/// Throws Error (bad_input).
void decompress(const std::filesystem::path& file, tinygltf::Model& model);

}  // namespace nusselt::io
