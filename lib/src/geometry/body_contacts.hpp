// Bodies are never cut against what they touch. Where a face of one lies against another that looks the
// opposite way, the body is instead sunk into it, by about a millionth of the scene. Each face is then in
// front from its own side, just as if the two had been overlaid.
#pragma once

#include "geometry/geometry.hpp"

namespace nusselt {

/// Parts are numbered as in Parts: 0 stands still, and the rest are the bodies.
struct BodyContact {
    std::size_t part;
    std::size_t other;
    Vec normal;           ///< Of the part's face.
    double gap = 0;       ///< Between the faces, before either is sunk.
    bool is_tie = false;  ///< Both show a patch on the same side, which only overlaying can settle.
};

/// Those of a visible body with all else that is visible; one for each direction. `sinkings` says how far
/// each part is from its pose.
std::vector<BodyContact> find_body_contacts(const Geometry& geometry, std::size_t part,
                                            std::span<const Vec> sinkings);

/// For each part, a shift that sinks it past all its contacts. Nothing if a body is wedged between two faces.
std::optional<std::vector<Vec>> sink_bodies(const Geometry& geometry, std::span<const BodyContact> contacts);

}  // namespace nusselt
