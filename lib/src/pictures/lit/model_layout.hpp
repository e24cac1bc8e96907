#pragma once

#include "formats/meshes/kept_model.hpp"
#include "pictures/lit/texels.hpp"

#include <nusselt/pictures.hpp>

namespace nusselt::pictures {

/// Where the instances of a model lie in pages of lightmaps.
struct ModelLayout {
    /// A texture coordinate, times the scale and plus the offset, is a place in the page, from 0 to 1.
    struct Entry {
        std::size_t instance;
        std::size_t page = 0;
        double scale = 1;
        Vec2 offset{0};
    };

    std::vector<Entry> entries;  ///< For all instances but blockers, in their order.
    /// For each triangle of each mesh: in the first, the UVs that are new; in the second, the mesh's own.
    std::map<int, std::vector<FlatTriangle>> added_uvs;
    std::map<int, std::vector<FlatTriangle>> kept_uvs;
    std::size_t page_count = 0;
    int padding = 0;
    double density = 0;  ///< Texels for each unit of length.
};

/// Throws Error (bad_input) for options that cannot be met.
ModelLayout lay_out_model(const io::KeptModel& model, const SceneData& scene, const LightmapOptions& options,
                          std::vector<std::string>& warnings);

}  // namespace nusselt::pictures
