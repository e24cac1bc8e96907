#pragma once

#include "device/gl/api.hpp"

#include <initializer_list>
#include <vector>

namespace nusselt::gl {

struct ShaderStage {
    GLenum kind;
    std::vector<std::string_view> parts;  ///< Joined after the version line.
};

/// Throws Error (path_failed) with the compiler's log.
Program link_program(std::string_view purpose, std::initializer_list<ShaderStage> stages);

}  // namespace nusselt::gl
