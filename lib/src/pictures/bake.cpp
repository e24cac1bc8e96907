#include "io/glb_writer.hpp"
#include "io/write_image.hpp"
#include "pictures/exposure.hpp"
#include "pictures/lightmap.hpp"
#include "scene/access.hpp"

namespace nusselt {

using namespace pictures;

namespace {

void add_with_colours(const Solution& solution, double exposure, io::GlbWriter& glb) {
    const radiosity::Model& model = *detail::Access::data_of(solution)->model;
    for (const LitMesh::Corner& corner : solution.mesh().corners) {
        const auto& [r, g, b] = corner.radiosity;
        const glm::vec3 colour = for_display({r, g, b}, exposure);
        glb.add_corner(model.stage->scene->objects.of_face[model.geometry().patches[corner.patch].face],
                       corner.position, {colour.r, colour.g, colour.b});
    }
}

void add_with_map(const radiosity::Stage& stage, const Atlas& atlas, io::GlbWriter& glb) {
    const Geometry& geometry = stage.geometry();
    for (const Atlas::Tile& tile : atlas.tiles) {
        const std::uint32_t face = geometry.patches[shown_patch(geometry, tile.triangle, tile.back)].face;
        for (const std::size_t i : {0, tile.back ? 2 : 1, tile.back ? 1 : 2}) {
            const glm::vec3 position =
                geometry.mesh.vertices[geometry.mesh.triangles[tile.triangle].corners[i]];
            const glm::vec2 uv = tile.corners[i] / Vec2(atlas.width, atlas.height);
            glb.add_corner(stage.scene->objects.of_face[face], {position.x, position.y, position.z},
                           {uv.x, uv.y, 0});
        }
    }
}

}  // namespace

std::vector<std::string> save_glb(const Solution& solution, const std::filesystem::path& file,
                                  const GlbOptions& options) {
    const detail::SolutionData& data = *detail::Access::data_of(solution);
    const radiosity::Stage& stage = *data.model->stage;
    const double exposure = options.exposure ? *options.exposure : exposure_for(solution);
    io::check_exposure(exposure);
    io::GlbWriter glb(stage.scene->objects.names, to_array(stage.geometry().origin), stage.scene->up);
    std::vector<std::string> warnings;
    if (options.lightmap) {
        const Atlas atlas = choose_atlas(stage, *options.lightmap, warnings);
        Image image = paint(data, atlas, Quantity::radiosity, options.lightmap->indirect_only);
        image.exposure = exposure;
        glb.set_texture(io::encode_png(image));
        add_with_map(stage, atlas, glb);
    } else {
        add_with_colours(solution, exposure, glb);
    }
    glb.write(file);
    return warnings;
}

}  // namespace nusselt
