#pragma once

#include "formats/meshes/gltf_editor.hpp"

#include <nusselt/mesh.hpp>

#include <map>

namespace nusselt::io {

/// Writes materials so that GltfAppearance reads the same back.
class GltfMaterials {
public:
    /// With `flips_v`, the model's texture coordinates are (u, 1 - v).
    GltfMaterials(GltfEditor& editor, bool flips_v, int emission_set, std::vector<std::string>& warnings)
        : editor_(editor), flips_v_(flips_v), emission_set_(emission_set), warnings_(warnings) {}

    /// Adds the material, unless it is there already.
    std::size_t number_of(const Material& material, bool is_two_sided);

private:
    void add_shares(const Material& material, Json& written);
    void add_emission(const Material& material, Json& written);
    Json add_texture(const Material& material, const Texture& colours, bool with_opacity);

    GltfEditor& editor_;
    bool flips_v_;
    int emission_set_;
    std::vector<std::string>& warnings_;
    std::map<std::pair<const Material*, bool>, std::size_t> materials_;
    std::map<std::string, std::size_t> images_;  // By their bytes.
};

}  // namespace nusselt::io
