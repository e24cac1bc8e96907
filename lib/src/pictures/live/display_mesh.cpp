#include "live_display.hpp"

#include "base/access.hpp"
#include "geometry/sorting.hpp"
#include "physics/radiosity/model.hpp"

#include <numeric>

namespace nusselt {

namespace {

// Of all maps together.
constexpr double max_texels = 1 << 23U;

// Each side of a triangle is numbered twice its own number, and one more for the back.
class DisplayedSides {
public:
    explicit DisplayedSides(const radiosity::Model& model)
        : model_(model),
          mesh_(model.geometry().mesh),
          of_patch_(model.size(), 2 * mesh_.triangles.size(), [this](std::size_t side) {
              return patch_of(side) < model_.size() ? patch_of(side) : no_patch;
          }) {}

    [[nodiscard]] std::uint32_t patch_of(std::size_t side) const {
        return side % 2 == 0 ? mesh_.triangles[side / 2].front : mesh_.triangles[side / 2].back;
    }

    [[nodiscard]] std::uint32_t material_of(std::size_t side) const {
        if (patch_of(side) >= model_.size()) return no_patch;
        const std::uint32_t number =
            model_.shading->appearance.material_of(model_.patch_mesh.parents[patch_of(side)]);
        const Material& material = model_.shading->materials[number];
        return luminance(to_vec(material.transmittance)) > 0.5 ? no_patch : number;
    }

    [[nodiscard]] DisplayMesh::Corner corner(std::size_t side, std::size_t number) const {
        const bool back = side % 2 == 1;
        const std::size_t own = back ? (3 - number) % 3 : number;
        const Triangle& triangle = mesh_.triangles[side / 2];
        const std::uint32_t face = model_.geometry().patches[patch_of(side)].face;
        const Appearance& appearance = model_.shading->appearance;
        const SceneData& scene = *model_.shading->scene;
        const Vec& point = mesh_.vertices[triangle.corners[own]];
        const Vec flat = (back ? -1.0 : 1.0) * area_vector(mesh_.points(triangle));
        const Appearance::Blend blend = appearance.blend_at(face, point);
        const Uv uv = scene.source.uvs.empty() ? Uv{} : blend.of(scene.source.uvs);
        const Uv glow = scene.source.emission_uvs.empty() ? uv : blend.of(scene.source.emission_uvs);
        const auto narrowed = [](const glm::vec3& v) { return std::array{v.x, v.y, v.z}; };
        const glm::vec4 uvs(uv[0], uv[1], glow[0], glow[1]);
        return {narrowed(point),
                narrowed(appearance.normal_at(face, point, flat).value_or(Vec(0))),
                narrowed(scene.source.colours.empty() ? Vec(1) : to_vec(blend.of(scene.source.colours))),
                {uvs.x, uvs.y, uvs.z, uvs.w},
                patch_of(side),
                model_.fans().at(side / 2, back, own),
                scene.objects.of_face[face],
                is_inner(side, triangle.corners[(own + 1) % 3], triangle.corners[(own + 2) % 3]) ? 0U : 1U};
    }

private:
    [[nodiscard]] bool is_inner(std::size_t side, std::uint32_t from, std::uint32_t to) const {
        return std::ranges::any_of(of_patch_[patch_of(side)], [&](std::uint32_t other) {
            const Corners& corners = mesh_.triangles[other / 2].corners;
            return other != side && std::ranges::count(corners, from) + std::ranges::count(corners, to) == 2;
        });
    }

    const radiosity::Model& model_;
    const TriangleMesh& mesh_;
    Buckets of_patch_;
};

// A map is any function. One that repeats is sampled over one tile, and another over all of it that is used.
template <typename Texel>
DisplayMesh::Map sample_map(std::span<const DisplayMesh::Corner> corners, std::size_t first_coordinate,
                            int side, const Texel& texel) {
    DisplayMesh::Map map{side, std::vector<std::array<float, 4>>(static_cast<std::size_t>(side) * side)};
    for (int i = 1; i < 64 && map.repeats; ++i) {
        const Vec2 place = glm::fract(static_cast<double>(i) * Vec2(0.7548776662, 0.5698402910));
        const glm::vec4 value = texel(Uv{place.x, place.y});
        map.repeats = glm::distance(value, texel(Uv{place.x + 1, place.y - 1})) < 1e-3;
    }
    for (std::size_t axis = 0; axis < 2 && !map.repeats; ++axis) {
        const auto coordinate = [&](const DisplayMesh::Corner& corner) {
            return corner.uvs[first_coordinate + axis];
        };
        const auto [low, high] = std::ranges::minmax_element(corners, {}, coordinate);
        map.low[axis] = coordinate(*low);
        map.size[axis] = std::max(coordinate(*high) - coordinate(*low), 1e-6F);
    }
    parallel_for(map.texels.size(), [&](std::size_t i) {
        const std::size_t row = i / side;
        const glm::vec4 value =
            texel(Uv{map.low[0] + map.size[0] * (static_cast<double>(i % side) + 0.5) / side,
                     map.low[1] + map.size[1] * (static_cast<double>(row) + 0.5) / side});
        map.texels[i] = {value.r, value.g, value.b, value.a};
    });
    return map;
}

void add_maps(DisplayMesh& mesh, std::span<const Material> materials) {
    double count = 0;
    for (const DisplayMesh::Batch& batch : mesh.batches) {
        const Material& material = materials[batch.material];
        count += (material.reflectance_map || material.opacity_map ? 1 : 0) + (material.emission_map ? 1 : 0);
    }
    const int side = static_cast<int>(
        std::bit_floor(static_cast<unsigned>(std::clamp(std::sqrt(max_texels / (count + 1)), 16.0, 1024.0))));
    for (DisplayMesh::Batch& batch : mesh.batches) {
        const Material& material = materials[batch.material];
        const auto corners = std::span(mesh.corners).subspan(batch.first, batch.count);
        if (material.reflectance_map || material.opacity_map)
            batch.reflectance = sample_map(corners, 0, side, [&](const Uv& uv) {
                const double opacity = material.opacity_map ? material.opacity_map(uv) : 1;
                const Vec colour = material.reflectance_map ? to_vec(material.reflectance_map(uv)) : Vec(1);
                return glm::vec4(opacity * colour, opacity);
            });
        if (material.emission_map)
            batch.emission = sample_map(corners, 2, side, [&](const Uv& uv) {
                return glm::vec4(to_vec(material.emission_map(uv)), 1);
            });
    }
}

std::vector<std::uint32_t> list_fans(const Fans& fans) {
    const auto members = fans.members();
    Buckets of_fan(fans.size(), members.size(), [&](std::size_t i) { return members[i].fan; });
    std::vector<std::uint32_t> list(fans.size() + 1, to_index(fans.size() + 1));
    for (std::size_t fan = 0; fan < fans.size(); ++fan) {
        for (const std::uint32_t i : of_fan[fan]) list.push_back(members[i].owner);
        list[fan + 1] = to_index(list.size());
    }
    return list;
}

}  // namespace

DisplayMesh display_mesh(const Solution& solution) {
    const radiosity::Model& model = *detail::Access::data_of(solution)->model;
    const std::vector<Material>& materials = model.shading->materials;
    DisplayMesh mesh{.origin = to_array(model.geometry().origin),
                     .fans = list_fans(model.fans()),
                     .objects = model.shading->scene->objects.names};
    const DisplayedSides sides(model);
    Buckets of_material(materials.size(), 2 * model.geometry().mesh.triangles.size(),
                        [&](std::size_t side) { return sides.material_of(side); });
    for (std::uint32_t material = 0; material < materials.size(); ++material) {
        const auto own = of_material[material];
        if (own.empty()) continue;
        const std::size_t first = mesh.corners.size();
        mesh.batches.push_back({material, first, 3 * own.size()});
        mesh.corners.resize(first + 3 * own.size());
        parallel_for(3 * own.size(),
                     [&](std::size_t i) { mesh.corners[first + i] = sides.corner(own[i / 3], i % 3); });
    }
    if (!model.shading->scene->source.uvs.empty()) add_maps(mesh, materials);
    return mesh;
}

}  // namespace nusselt
