#pragma once

#include "formats/meshes/mesh_builder.hpp"
#include "geometry/vector.hpp"

#include <optional>

namespace nusselt::io {

/// View3D's input.
struct Vs3 {
    struct Surface {
        char kind = 'S';  ///< Radiating, Mask, Null or Obstruction.
        std::vector<Vec> corners{};
        std::optional<std::size_t> base{};  ///< This and the next count from 0.
        std::optional<std::size_t> combined_with{};
        double emissivity = 0;
        std::string name{};

        [[nodiscard]] Vec area_vector() const;
        [[nodiscard]] double area() const { return glm::length(area_vector()); }
        /// In View3D's output.
        [[nodiscard]] bool has_row() const { return kind == 'M' || (kind == 'S' && !combined_with); }
    };

    std::vector<Surface> surfaces;
    double eps = 1e-4;
    bool is_enclosure = false;
    bool wants_exchange = false;
    bool is_binary = false;
    bool is_sparse = false;  ///< This and the next are uDALES's.
    std::optional<double> max_distance;
    std::vector<std::string> warnings;
};

/// Throws Error (bad_input) with the line.
Vs3 parse_vs3(const std::filesystem::path& file);

/// Each radiating surface is an object, with those that are combined with it. All others are blockers.
void add_surfaces(const Vs3& model, MeshBuilder& builder);

}  // namespace nusselt::io
