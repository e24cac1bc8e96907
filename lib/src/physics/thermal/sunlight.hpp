#pragma once

#include <nusselt/thermal.hpp>

namespace nusselt::thermal {

/// The sun's beam, before any diffuse reflection.
struct SunBeam {
    std::vector<double> stopped{};  ///< On each row, in watts. Empty if there is no sun.
    std::vector<std::string> fallbacks{};
};

/// The scene has the mirrors and the translucent surfaces of the conditions.
SunBeam trace_sun(Engine& engine, const Scene& scene, std::span<const Condition> conditions,
                  const FactorOptions& factor_options, const HeatOptions& options);

}  // namespace nusselt::thermal
