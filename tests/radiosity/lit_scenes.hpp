#pragma once

#include "support/paths.hpp"

#include <map>

namespace nusselt::test {

/// Gives each object the material of its name, or else the one called "".
inline Mesh dressed(Mesh mesh, const std::map<std::string, Material>& materials) {
    mesh.face_materials = mesh.face_objects;
    for (const std::string& object : mesh.objects) {
        mesh.materials.push_back(materials.at(materials.contains(object) ? object : ""));
        mesh.materials.back().name = object;
    }
    return mesh;
}

inline Material grey(double reflectance, double emission = 0) {
    return {.reflectance = {reflectance, reflectance, reflectance},
            .emission = {emission, emission, emission}};
}

inline Lighting under_white_sky(const Scene& scene) {
    Lighting lighting = lighting_of(scene);
    lighting.sky = {1, 1, 1};
    return lighting;
}

inline bool warns(const Report& report, const std::string& piece) {
    return std::any_of(report.warnings.begin(), report.warnings.end(),
                       [&](const std::string& line) { return line.find(piece) != std::string::npos; });
}

/// A room of 2 x 1 x 1 with a lamp near x = 0. A wall of no thickness stands askew in it, and reaches through
/// its floor, ceiling and sides, none of which knows of it. It is at x = 0.9 for y = 0, and 1.2 for y = 1.
inline Scene parted_room() {
    Mesh mesh;
    add_box(mesh, "room", {0, 0, 0}, {2, 1, 1}, Facing::inward);
    add_face(mesh, "wall", {{0.87, -0.1, 0}, {1.23, 1.1, 0}, {1.23, 1.1, 1.1}, {0.87, -0.1, 1.1}});
    add_level(mesh, "lamp", {0.2, 0.4}, {0.4, 0.6}, 0.9, Looks::down);
    return Scene(dressed(mesh, {{"", grey(0.8)}, {"lamp", grey(0, 50)}}),
                 {.max_edge = 0.13, .two_sided = {"wall"}});
}

}  // namespace nusselt::test
