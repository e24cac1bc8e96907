#include "scene/appearance.hpp"

namespace nusselt {

namespace {

void add_corner_values(const Mesh& source, const Appearance& appearance, const Patch& patch, const Vec& point,
                       Mesh& pieces) {
    std::optional<Appearance::Blend> blend;
    const auto add = [&](auto list) {
        if ((source.*list).empty()) return;
        if (!blend) blend = appearance.blend_at(patch.face, point);
        (pieces.*list).push_back(blend->of(source.*list));
    };
    for (const auto set : {&Mesh::uvs, &Mesh::lightmap_uvs, &Mesh::emission_uvs}) add(set);
    add(&Mesh::colours);
}

}  // namespace

Patches Scene::patches() const {
    const Mesh& source = data_->source;
    const Geometry& geometry = data_->geometry;
    // With plain materials, no map is decoded.
    const std::vector<Material> plain(source.materials.size());
    const Appearance appearance(*data_, plain);
    Patches patches{{}, {.objects = source.objects, .materials = source.materials, .lights = source.lights}};
    Mesh& pieces = patches.pieces;
    constexpr std::uint32_t unused = 0xFFFFFFFF;
    std::vector<std::uint32_t> own_vertices(geometry.mesh.vertices.size(), unused);
    for (std::uint32_t number = 0; number < geometry.patches.size(); ++number) {
        const Patch& patch = geometry.patches[number];
        if (patch.is_blocker) continue;
        const PatchInfo& info = patches.list.emplace_back(PatchInfo{
            patch.face, source.face_objects[patch.face], source.face_materials[patch.face], patch.is_back,
            to_index(pieces.face_sizes.size()), to_index(geometry.cells_of(number).size())});
        for (const Quad& quad : geometry.cells_of(number)) {
            pieces.face_sizes.push_back(to_index(Cell(geometry.mesh, quad).outline().size()));
            pieces.face_objects.push_back(info.object);
            pieces.face_materials.push_back(info.material);
            for (const std::uint32_t corner : std::span(quad).first(pieces.face_sizes.back())) {
                const Vec& point = geometry.mesh.vertices[corner];
                if (own_vertices[corner] == unused) {
                    own_vertices[corner] = to_index(pieces.positions.size());
                    pieces.positions.push_back(to_array(geometry.origin + point));
                }
                pieces.corners.push_back(own_vertices[corner]);
                add_corner_values(source, appearance, patch, point, pieces);
            }
        }
    }
    return patches;
}

}  // namespace nusselt
