#pragma once

#include <nusselt/thermal.hpp>

namespace nusselt::thermal {

/// Checks the conditions, lowers the default effort for many rows, and gives the scene its mirrors and
/// translucent surfaces. Temperatures and flows are checked only with options for heat.
Scene scene_for_heat(Engine& engine, const Scene& scene, std::span<const Condition> conditions,
                     FactorOptions& options, const HeatOptions* heat_options);

}  // namespace nusselt::thermal
