#pragma once

#include "scene/scene_data.hpp"

namespace nusselt {

/// In `pattern`, `*` is any text and `?` one character. All else, brackets too, stands for itself.
bool matches(std::string_view pattern, std::string_view name);

/// The faces of the objects that match; if none does, of such materials; or else the faces of such names.
/// Throws Error (bad_input), beginning with `use`, if there is none.
std::vector<std::uint32_t> faces_matching(const SceneData& scene, const std::string& pattern,
                                          std::string_view use);

}  // namespace nusselt
