#pragma once

#include "job/job.hpp"

namespace nusselt::rays {

/// Laid out as kernels/cl/trace.cl reads it.
struct SpecularTriangle {
    Specular front;
    Specular back;
    float lift;  ///< In the frame: how far from the triangle a ray must start again to clear it.
};

/// A ray starts again this much further off for each unit that it has come.
constexpr float lift_for_distance = 5e-7F;

/// For each triangle; empty unless the scene has specular surfaces. It lasts as long as the prepared scene.
std::span<const SpecularTriangle> specular_table(const Job& job);

}  // namespace nusselt::rays
