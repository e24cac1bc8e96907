// What input may ask of us. docs/formats.md lists these.
#pragma once

#include "base/machine.hpp"

#include <algorithm>

namespace nusselt {

/// Beyond this, the squares of areas overflow.
constexpr double max_coordinate = 1e60;
constexpr std::size_t max_name_bytes = 1024;
constexpr std::size_t max_corners_of_face = 100'000;
constexpr std::size_t max_crossings_of_face = 10'000;
constexpr std::size_t max_links = 20'000'000;
constexpr std::size_t max_include_depth = 16;
constexpr std::size_t max_included_files = 1000;
constexpr int max_json_depth = 200;
constexpr int max_texture_side = 16384;

/// Of faces, and of patches: fewer if they would not fit in the memory that is free.
inline std::size_t max_faces() {
    constexpr std::size_t bytes_per_face = 400;
    return std::min<std::size_t>(50'000'000, available_memory() / bytes_per_face);
}

}  // namespace nusselt
