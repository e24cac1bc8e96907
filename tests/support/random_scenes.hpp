#pragma once

#include <nusselt/scene.hpp>

namespace nusselt::test {

/// About ten objects over a floor: a ball, a tube, wires, a sliver, plates from a thousandth of the scene to
/// its whole size, and parts that stand on the floor or pass through each other. Even seeds close it with
/// walls.
Mesh random_scene(std::uint64_t seed);

}  // namespace nusselt::test
