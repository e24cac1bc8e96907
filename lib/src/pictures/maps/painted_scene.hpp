#pragma once

#include "formats/images/sheet.hpp"
#include "scene/scene_data.hpp"

#include <nusselt/maps.hpp>

namespace nusselt::maps {

/// The median distance to the nearest sensor that looks the same way.
double spacing_of(std::span<const Sensor> sensors, double scene_size);

/// A map as triangles. The sides of each are rows here, not patches.
struct PaintedScene {
    /// The map must outlive this. Throws Error (bad_input).
    explicit PaintedScene(const ValueMap& map);

    /// The row of what is shown in grey.
    [[nodiscard]] std::uint32_t no_row() const { return to_index(values.size()); }
    [[nodiscard]] double share_of(std::uint32_t row) const { return (values[row] - low) / (high - low); }
    [[nodiscard]] io::Paint paint_of(std::uint32_t row, const Vec& normal) const;
    /// Those that have a row.
    [[nodiscard]] std::vector<std::uint32_t> painted_triangles() const;

    const SceneData& scene;
    std::span<const double> values;
    double low = 0;
    double high = 0;
    Geometry geometry;  ///< With only its origin, size, mesh and tree.

private:
    void add_squares(std::span<const Sensor> sensors);
};

}  // namespace nusselt::maps
