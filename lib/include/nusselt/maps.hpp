#pragma once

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
};

// All of these may throw Error.

/// Writes a .png with a legend, or a .glb, whole or not at all. Without a camera, a site that is mostly empty
/// gets a panel for each group of buildings.
void save(const ValueMap& map, const std::filesystem::path& file, const RenderOptions& options = {});

/// The view from above that shows the most of its high values.
[[nodiscard]] Camera frame(const ValueMap& map, double aspect, double field_of_view = 40);

/// For display, with the colours as radiosity. A corner's patch is its row, or else the number of rows.
[[nodiscard]] LitMesh mesh_of(const ValueMap& map);

/// The scale of all our pictures, in sRGB: from dark blue at 0 to yellow at 1.
[[nodiscard]] std::array<std::uint8_t, 3> false_colour(double share);

/// Writes a fisheye .png of the sky over a point, with what hides it, its radiance and the sun's paths.
void save_sky_view(const Scene& scene, const Vec3& point, const Weather& weather,
                   const std::filesystem::path& file, const SolarOptions& options = {});

}  // namespace nusselt
