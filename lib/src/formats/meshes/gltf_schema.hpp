#pragma once

#include "formats/text/json.hpp"

namespace nusselt::io {

/// Turns indices and counts that are written as 4.0, which TinyGLTF would pass over, into integers. Returns
/// whether there were any.
bool make_indices_whole(Json& part);

/// Throws Error (bad_input), with the part, for what TinyGLTF would refuse in its own words, or take on
/// trust. `chunk_bytes` is the size of the binary chunk of a .glb.
void check_gltf_parts(const std::filesystem::path& file, const Json& root, std::size_t chunk_bytes);

}  // namespace nusselt::io
