#pragma once

#include <nusselt/export.h>
#include <nusselt/pictures.hpp>
#include <nusselt/solar.hpp>

namespace nusselt {

/// A value for each row, to be shown on the scene in false colour. What has no row is grey.
struct ValueMap {
    Scene scene;
    GroupBy by = GroupBy::face;
    std::optional<std::vector<Sensor>> sensors{};  ///< If set, these are the rows, each a small square.
    std::vector<double> values{};
    std::string title{};                           ///< For the legend.
    std::optional<std::array<double, 2>> range{};  ///< The ends of the scale. Unset: zero and the extremes.
    /// If not empty, the name of each sensor's grid. A .png is then a plan, with the walls in outline and a
    /// panel for each grid and storey.
    std::vector<std::string> grids{};
};

// All of these may throw Error.

/// Writes a .png with a legend, or a .glb, whole or not at all. Without a camera, a site that is mostly empty
/// gets a panel for each group of buildings.
NUSSELT_API void save(const ValueMap& map, const std::filesystem::path& file,
                      const RenderOptions& options = {});

/// The view from above that shows the most of its high values.
[[nodiscard]] NUSSELT_API Camera frame(const ValueMap& map, double aspect, double field_of_view = 40);

/// Writes a fisheye .png of the sky over a point, with what hides it, its radiance and the sun's paths.
NUSSELT_API void save_fisheye(const Scene& scene, const Vec3& point, const Weather& weather,
                              const std::filesystem::path& file, const SolarOptions& options = {});

}  // namespace nusselt
