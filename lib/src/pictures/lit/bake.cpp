#include "app_support.hpp"
#include "base/access.hpp"
#include "base/text.hpp"
#include "formats/images/codecs.hpp"
#include "formats/meshes/glb_writer.hpp"
#include "pictures/lit/exposure.hpp"
#include "pictures/lit/lightmap.hpp"

#include <set>

namespace nusselt {

using namespace pictures;

namespace {

void add_with_colours(const Solution& solution, double exposure, io::GlbWriter& glb) {
    const radiosity::Model& model = *detail::Access::data_of(solution)->model;
    for (const LitMesh::Corner& corner : solution.mesh().corners) {
        const auto& [r, g, b] = corner.radiosity;
        const glm::vec3 colour = io::for_display({r, g, b}, exposure);
        glb.add_corner(model.shading->scene->objects.of_face[model.geometry().patches[corner.patch].face],
                       corner.position, {colour.r, colour.g, colour.b});
    }
}

void add_with_map(const radiosity::ShadingScene& shading, const Atlas& atlas, io::GlbWriter& glb) {
    const Geometry& geometry = shading.geometry();
    for (const MappedTriangle& mapped : atlas.triangles) {
        const std::uint32_t face = geometry.patches[shown_patch(geometry, mapped.triangle, mapped.back)].face;
        for (const std::size_t i : {0, mapped.back ? 2 : 1, mapped.back ? 1 : 2}) {
            const glm::vec3 position =
                geometry.mesh.vertices[geometry.mesh.triangles[mapped.triangle].corners[i]];
            const glm::vec2 uv = mapped.corners[i] / Vec2(atlas.width, atlas.height);
            glb.add_corner(shading.scene->objects.of_face[face], {position.x, position.y, position.z},
                           {uv.x, uv.y, 0});
        }
    }
}

void warn_of_mirrors(const radiosity::ShadingScene& shading, std::vector<std::string>& warnings) {
    std::set<std::string> distinct;
    for (const std::uint32_t number :
         std::set(shading.scene->source.face_materials.begin(), shading.scene->source.face_materials.end())) {
        const Material& material = shading.materials[number];
        if (material.specular != Rgb{}) distinct.insert(to_utf8(material.name));
    }
    const std::vector names(distinct.begin(), distinct.end());
    if (names.empty()) return;
    warnings.push_back(fmt::format(
        "the model holds diffuse light only, so it lacks the reflections that a render shows in {}: {}; "
        "--mirrors matte makes the two agree",
        counted(names.size(), "mirror"), list_some(names.size(), [&](std::size_t i) { return names[i]; })));
}

}  // namespace

std::vector<std::string> save_glb(const Solution& solution, const std::filesystem::path& file,
                                  const GlbOptions& options) {
    if (options.keep_model) return save_kept_model(solution, file, options).warnings;
    const detail::SolutionData& data = *detail::Access::data_of(solution);
    const radiosity::ShadingScene& shading = *data.model->shading;
    const double exposure = options.exposure ? *options.exposure : exposure_for(solution);
    io::check_exposure(exposure);
    io::GlbWriter glb(shading.scene->objects.names, to_array(shading.geometry().origin), shading.scene->up);
    std::vector<std::string> warnings;
    warn_of_mirrors(shading, warnings);
    if (options.lightmap) {
        const Atlas atlas = choose_atlas(shading, *options.lightmap, warnings);
        Image image = paint(data, atlas, Quantity::radiosity, *options.lightmap);
        image.exposure = exposure;
        glb.set_texture(io::encode_png(image));
        add_with_map(shading, atlas, glb);
    } else {
        add_with_colours(solution, exposure, glb);
    }
    glb.write(file);
    return warnings;
}

}  // namespace nusselt
