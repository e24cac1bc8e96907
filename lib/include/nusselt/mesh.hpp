#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace nusselt {

using Vec3 = std::array<double, 3>;

/// An opening in a face. Its corners may run either way.
struct Hole {
    std::uint32_t face = 0;
    std::vector<std::uint32_t> corners{};
};

/// Polygons in memory, in any unit of length. A face radiates on its counter-clockwise side, and may be
/// concave or warped.
struct Mesh {
    std::vector<Vec3> positions{};
    std::vector<std::uint32_t> corners{};     ///< Indices into `positions`, face after face.
    std::vector<std::uint32_t> face_sizes{};  ///< Corners in each face. Empty: three in each.
    std::vector<Hole> holes{};

    std::vector<std::string> objects{};         ///< Names. Objects of one name are one object.
    std::vector<std::uint32_t> face_objects{};  ///< Each face's index into `objects`. Empty: one object.

    std::vector<std::string> materials{};         ///< Names, as for objects.
    std::vector<std::uint32_t> face_materials{};  ///< Each face's index into `materials`. Empty: one.
};

}  // namespace nusselt
