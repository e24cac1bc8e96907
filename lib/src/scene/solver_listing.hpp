#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace nusselt {

/// What a solver's own input says of its radiating faces. The scene has those in the solver's order.
struct SolverListing {
    enum class Solver { calculix, openfoam, elmer, energyplus };

    std::optional<Solver> solver{};
    std::vector<long> cavities{};  ///< Of each face, unless the solver's input leaves the faces open.
    std::vector<std::size_t> patch_sizes{};  ///< Of all of OpenFOAM's patches.
};

}  // namespace nusselt
