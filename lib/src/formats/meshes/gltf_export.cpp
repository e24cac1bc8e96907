#include "formats/meshes/gltf_export.hpp"

#include "base/input_file.hpp"
#include "formats/meshes/gltf_materials.hpp"
#include "scene/appearance.hpp"

#include <glm/gtc/quaternion.hpp>

#include <numbers>

namespace nusselt::io {

namespace {

int emission_set_of(const Mesh& mesh) {
    if (mesh.emission_uvs.empty()) return 0;
    return mesh.lightmap_uvs.empty() ? 1 : 2;
}

class Exporter {
public:
    Exporter(const SceneData& scene, std::vector<std::string>& warnings)
        : scene_(scene),
          source_(scene.source),
          plain_(source_.materials.size()),
          appearance_(scene, plain_),
          flips_v_(!scene.files.empty() && extension_of(scene.files[0]) == ".obj"),
          materials_(editor_, flips_v_, emission_set_of(source_), warnings) {}

    ExportedScene run(const std::filesystem::path& name) {
        const Vec& origin = scene_.geometry.origin;
        Json root = {{"name", "scene"}, {"translation", to_array(origin)}};
        if (scene_.up == UpAxis::z) {
            root["translation"] = {origin.x, origin.z, -origin.y};
            root["rotation"] = {-std::numbers::sqrt2 / 2, 0, 0, std::numbers::sqrt2 / 2};
        }
        ExportedScene exported;
        for (const auto& [object, groups] : triangulate_faces()) {
            Json mesh = {{"name", scene_.objects.names[object]}};
            for (const auto& [look, triangles] : groups) {
                mesh["primitives"].push_back(primitive_of(triangles));
                mesh["primitives"].back()["material"] =
                    materials_.number_of(source_.materials[look.first], look.second);
                exported.triangles.insert(exported.triangles.end(), triangles.begin(), triangles.end());
            }
            root["children"].push_back(
                editor_.add("nodes", {{"name", mesh["name"]}, {"mesh", editor_.add("meshes", mesh)}}));
        }
        for (const Light& light : source_.lights) root["children"].push_back(add_light(light));
        editor_.root["scene"] = editor_.add("scenes", {{"nodes", Json::array({editor_.add("nodes", root)})}});
        exported.glb = editor_.encode(name);
        return exported;
    }

private:
    // By material, and by whether they are two-sided.
    using Groups = std::map<std::pair<std::uint32_t, bool>, std::vector<ModelTriangle>>;

    // For each object.
    [[nodiscard]] std::map<std::uint32_t, Groups> triangulate_faces() const {
        const Geometry whole = cut_faces(source_, scene_.roles, {}).geometry;
        std::map<std::uint32_t, Groups> objects;
        for (const Triangle& triangle : whole.mesh.triangles) {
            const std::uint32_t face = whole.patches[triangle.front].face;
            TrianglePoints points = whole.mesh.points(triangle);
            for (Vec& point : points) point += whole.origin - scene_.geometry.origin;
            objects[scene_.objects.of_face[face]]
                   [{source_.face_materials[face], scene_.roles[face].two_sided}]
                       .push_back({face, points});
        }
        return objects;
    }

    struct Attribute {
        std::string name;
        std::vector<double> values;
    };

    [[nodiscard]] std::vector<Attribute> attributes_at(const ModelTriangle& triangle,
                                                       const Vec& point) const {
        std::vector<Attribute> all{{"POSITION", {point.x, point.y, point.z}}};
        const Appearance::Blend blend = appearance_.blend_at(triangle.face, point);
        int set = 0;
        const auto add_uvs = [&](const std::vector<Uv>& uvs, bool flips_v) {
            const Uv uv = uvs.empty() ? Uv{} : blend.of(uvs);
            all.push_back({fmt::format("TEXCOORD_{}", set++), {uv[0], flips_v ? 1 - uv[1] : uv[1]}});
        };
        if (!source_.uvs.empty() || !source_.lightmap_uvs.empty() || !source_.emission_uvs.empty())
            add_uvs(source_.uvs, flips_v_);
        if (!source_.lightmap_uvs.empty()) add_uvs(source_.lightmap_uvs, false);
        if (!source_.emission_uvs.empty()) add_uvs(source_.emission_uvs, flips_v_);
        if (!source_.colours.empty()) {
            const Vec colour = glm::clamp(to_vec(blend.of(source_.colours)), 0.0, 1.0);
            all.push_back({"COLOR_0", {colour.x, colour.y, colour.z}});
        }
        if (!source_.normals.empty()) {
            const Vec flat = glm::normalize(area_vector(triangle.points));
            const Vec normal = appearance_.normal_at(triangle.face, point, flat)
                                   .value_or(is_finite(flat) ? flat : Vec(0, 0, 1));
            all.push_back({"NORMAL", {normal.x, normal.y, normal.z}});
        }
        return all;
    }

    Json primitive_of(std::span<const ModelTriangle> triangles) {
        std::map<std::vector<float>, std::size_t> numbers;
        std::map<std::string, std::vector<double>> columns;
        std::vector<double> indices;
        for (std::size_t corner = 0; corner < 3 * triangles.size(); ++corner) {
            const ModelTriangle& triangle = triangles[corner / 3];
            const std::vector<Attribute> attributes = attributes_at(triangle, triangle.points[corner % 3]);
            std::vector<float> key;
            for (const auto& [name, values] : attributes) key.insert(key.end(), values.begin(), values.end());
            const auto [entry, is_new] = numbers.try_emplace(key, numbers.size());
            indices.push_back(static_cast<double>(entry->second));
            if (!is_new) continue;
            for (const auto& [name, values] : attributes)
                columns[name].insert(columns[name].end(), values.begin(), values.end());
        }
        Json primitive = {{"indices", editor_.add_indices(indices)}};
        for (const auto& [name, values] : columns)
            primitive["attributes"][name] =
                editor_.add_floats(values, values.size() / numbers.size(), name == "POSITION");
        return primitive;
    }

    std::size_t add_light(const Light& light) {
        const char* extension = "KHR_lights_punctual";
        editor_.use_extension(extension);
        const double strongest = std::max(std::ranges::max(light.intensity), 1e-30);
        Json written = {{"type", std::array{"point", "spot", "directional"}[static_cast<int>(light.kind)]},
                        {"color", to_array(to_vec(light.intensity) / strongest)},
                        {"intensity", std::numbers::pi * strongest}};
        if (light.kind == Light::Kind::spot)
            written["spot"] = {{"innerConeAngle", glm::radians(light.inner_angle)},
                               {"outerConeAngle", glm::radians(light.outer_angle)}};
        if (light.range && light.kind != Light::Kind::sun) written["range"] = *light.range;
        Json& lights = editor_.root["extensions"][extension]["lights"];
        Json node = {{"translation", to_array(to_vec(light.position) - scene_.geometry.origin)}};
        node["extensions"][extension]["light"] = lights.size();
        lights.push_back(written);
        if (light.kind != Light::Kind::point) {
            const Vec forward = glm::normalize(to_vec(light.direction));
            const glm::dquat turn = glm::quatLookAt(forward, tangent_of(forward, 0));
            node["rotation"] = {turn.x, turn.y, turn.z, turn.w};
        }
        return editor_.add("nodes", node);
    }

    const SceneData& scene_;
    const Mesh& source_;
    std::vector<Material> plain_;  // With these, no map is decoded.
    Appearance appearance_;
    bool flips_v_;  // OBJ counts from the bottom of an image.
    GltfEditor editor_;
    GltfMaterials materials_;
};

}  // namespace

ExportedScene export_gltf(const SceneData& scene, const std::filesystem::path& name,
                          std::vector<std::string>& warnings) {
    return Exporter(scene, warnings).run(name);
}

}  // namespace nusselt::io
