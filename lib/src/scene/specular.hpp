#pragma once

#include <cmath>
#include <vector>

namespace nusselt {

// NOLINTBEGIN(readability-identifier-naming, readability-uppercase-literal-suffix, modernize-use-using)
using std::fmax;
using std::pow;
using std::sqrt;
#define SHARED inline
#include "kernels/cl/specular.cl"
#undef SHARED
// NOLINTEND(readability-identifier-naming, readability-uppercase-literal-suffix, modernize-use-using)

/// The most that a pane passes at right angles.
constexpr double max_pane_transmittance = 2 * GLASS_INDEX / (GLASS_INDEX * GLASS_INDEX + 1);

/// The pane that passes this share at right angles.
inline Specular pane_of(double transmittance) {
    const double reflected = std::pow((GLASS_INDEX - 1) / (GLASS_INDEX + 1), 2);
    const double entering = std::pow(1 - reflected, 2);
    const double once = 2 * transmittance / (entering + std::hypot(entering, 2 * reflected * transmittance));
    return {-static_cast<float>(std::fmin(std::fmax(once, 1e-30), 1)), 0};
}

/// With these, a ray goes on until it stops on a surface, and counts there. Such rows are the extended form
/// factors of Sillion and Puech (1989).
struct SpecularSurfaces {
    /// Empty if all rays stop at once. A back that has no patch passes what its front does, and mirrors as a
    /// pane or not at all.
    std::vector<Specular> of_patch{};
    /// Rays that escape count for the patches of a sky only if they were mirrored.
    bool is_sky_only_mirrored = false;
};

}  // namespace nusselt
