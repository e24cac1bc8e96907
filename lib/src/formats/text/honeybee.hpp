// What the readers of a Honeybee model's faces and of its sensors share.
#pragma once

#include "formats/text/json.hpp"

#include <nusselt/mesh.hpp>

namespace nusselt::io {

/// Throws Error (bad_input) unless it is a Model.
Json read_honeybee_model(const std::filesystem::path& file);

// These throw JsonFault.
Vec3 as_point(const Json& value);
/// Of a thing's Radiance properties. Null if it is absent.
const Json& radiance_property(const Json& thing, const std::string& key);

}  // namespace nusselt::io
