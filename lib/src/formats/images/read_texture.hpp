#pragma once

#include <nusselt/mesh.hpp>

#include <filesystem>

namespace nusselt::io {

// These give an sRGB image as a texture that repeats, with (0, 0) at its top left. Only its header is read
// now, so form factors never pay for the rest. They, and the texture's first call, throw Error (bad_input).
Texture read_texture(const std::filesystem::path& file);
Texture read_texture(std::string name, std::vector<unsigned char> bytes);

}  // namespace nusselt::io
