#include "formats/meshes/gltf_appearance.hpp"

#include "geometry/vector.hpp"
#include "scene/specular.hpp"

#include <glm/gtc/type_ptr.hpp>
#include <glm/trigonometric.hpp>

#include <numbers>

namespace nusselt::io {

namespace {

// Null where a step of the way is missing.
tinygltf::Value property_of(const tinygltf::ExtensionMap& extensions, const char* extension,
                            const char* name) {
    const auto found = extensions.find(extension);
    return found != extensions.end() && found->second.Has(name) ? found->second.Get(name) : tinygltf::Value();
}

double number_or(const tinygltf::Value& value, double otherwise) {
    return value.IsNumber() ? value.GetNumberAsDouble() : otherwise;
}

template <std::size_t Size>
std::array<double, Size> numbers_or(const tinygltf::Value& value, std::array<double, Size> numbers) {
    for (std::size_t i = 0; i < std::min(Size, value.ArrayLen()); ++i)
        numbers[i] = number_or(value.Get(static_cast<int>(i)), numbers[i]);
    return numbers;
}

Rgb scaled(const std::vector<double>& colour, double scale, double otherwise) {
    return colour.size() < 3 ? to_array(Vec(otherwise * scale))
                             : Rgb{colour[0] * scale, colour[1] * scale, colour[2] * scale};
}

// The older model of materials has its own, which then counts.
tinygltf::TextureInfo colour_map_of(const tinygltf::Material& material) {
    const tinygltf::Value given =
        property_of(material.extensions, "KHR_materials_pbrSpecularGlossiness", "diffuseTexture");
    if (!given.Has("index")) return material.pbrMetallicRoughness.baseColorTexture;
    tinygltf::TextureInfo map;
    map.index = given.Get("index").GetNumberAsInt();
    if (given.Has("texCoord")) map.texCoord = given.Get("texCoord").GetNumberAsInt();
    if (given.Has("extensions") && given.Get("extensions").IsObject())
        map.extensions = given.Get("extensions").Get<tinygltf::Value::Object>();
    return map;
}

int uv_set_of(const tinygltf::TextureInfo& map) {
    const tinygltf::Value set = property_of(map.extensions, "KHR_texture_transform", "texCoord");
    return set.IsInt() ? set.GetNumberAsInt() : map.texCoord;
}

// A mirror has one colour all over, so a metal with a texture stays diffuse.
void add_specular_shares(const tinygltf::Material& given, Material& material) {
    constexpr double max_mirror_roughness = 0.15;
    const auto& surface = given.pbrMetallicRoughness;
    const bool is_smooth = surface.roughnessFactor <= max_mirror_roughness &&
                           surface.baseColorTexture.index < 0 && surface.metallicRoughnessTexture.index < 0;
    const double mirrored = is_smooth ? std::clamp(surface.metallicFactor, 0.0, 1.0) : 0;
    const double passed =
        (1 - mirrored) *
        std::clamp(
            number_or(property_of(given.extensions, "KHR_materials_transmission", "transmissionFactor"), 0),
            0.0, 1.0);
    if (mirrored == 0 && passed == 0) return;
    const Vec colour = glm::clamp(to_vec(material.reflectance), 0.0, 1.0);
    material.is_glass = passed == 1 && material.emission == Rgb{};
    material.reflectance = to_array((1 - mirrored - passed) * colour);
    material.specular = to_array(mirrored * colour);
    material.transmittance = to_array((material.is_glass ? max_pane_transmittance : passed) * colour);
}

void read_alpha(const tinygltf::Material& given, Material& material) {
    if (given.alphaMode != "MASK" && given.alphaMode != "BLEND") return;
    const auto& surface = given.pbrMetallicRoughness;
    const double factor =
        surface.baseColorFactor.size() == 4 ? std::clamp(surface.baseColorFactor[3], 0.0, 1.0) : 1;
    const auto opacity_for = [factor, cuts = given.alphaMode == "MASK",
                              cutoff = given.alphaCutoff](double alpha) {
        if (!cuts) return factor * alpha;
        return factor * alpha >= cutoff ? 1.0 : 0.0;
    };
    if (const auto* map = material.reflectance_map.target<ImageMap>()) {
        material.opacity_map = [image = *map, opacity_for](const Uv& uv) {
            return opacity_for(image.opacity(uv, false));
        };
    } else {
        dissolve(material, opacity_for(1));
    }
}

Wrap wrap_of(int mode) {
    if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::clamp;
    return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror : Wrap::repeat;
}

}  // namespace

GltfAppearance::UvSets GltfAppearance::use_material(int index) {
    index = std::max(index, -1);
    if (!materials_.contains(index))
        materials_[index] = builder_.add_material(index < 0 ? FileMaterial{} : read_material(index));
    builder_.use_material(materials_[index]);
    if (index < 0) return {};
    const tinygltf::Material& material = model_->materials[index];
    const tinygltf::TextureInfo colour = colour_map_of(material);
    const tinygltf::TextureInfo& emission = material.emissiveTexture;
    return {uv_set_of(colour.index >= 0 ? colour : emission),
            uv_set_of(emission.index >= 0 ? emission : colour)};
}

std::optional<ImageMap> GltfAppearance::read_map(const tinygltf::TextureInfo& use) {
    if (use.index < 0) return {};
    try {
        const tinygltf::Texture& texture = model_.at(model_->textures, use.index, "texture");
        const int source = texture.source;
        const tinygltf::Image& stored = model_.at(model_->images, source, "image");
        if (!images_.contains(source)) {
            images_.try_emplace(source,
                                stored.image.empty()
                                    ? model_.find_file(stored.uri).string()
                                    : fmt::format("{}: image {}", model_.file().string(), source),
                                stored.image);
        }
        ImageMap map = images_.at(source);
        const auto part = [&](const char* name) {
            return property_of(use.extensions, "KHR_texture_transform", name);
        };
        map.offset = glm::make_vec2(numbers_or<2>(part("offset"), {0, 0}).data());
        map.scale = glm::make_vec2(numbers_or<2>(part("scale"), {1, 1}).data());
        const double angle = number_or(part("rotation"), 0);
        map.rotation = {std::cos(angle), std::sin(angle)};
        if (texture.sampler < 0) return map;
        const tinygltf::Sampler& sampler = model_.at(model_->samplers, texture.sampler, "sampler");
        map.wraps = {wrap_of(sampler.wrapS), wrap_of(sampler.wrapT)};
        map.is_bilinear = sampler.magFilter == TINYGLTF_TEXTURE_FILTER_LINEAR;
        return map;
    } catch (const Error& error) {
        builder_.appearance_faults.emplace_back(error.what());
        return {};
    }
}

FileMaterial GltfAppearance::read_material(int index) {
    const tinygltf::Material& given = model_.at(model_->materials, index, "material");
    const auto& surface = given.pbrMetallicRoughness;
    const double strength =
        number_or(property_of(given.extensions, "KHR_materials_emissive_strength", "emissiveStrength"), 1);
    Material material{
        given.name.empty() ? fmt::format("{}:material{}", builder_.file_stem(), index) : given.name,
        scaled(surface.baseColorFactor, 1, 1), scaled(given.emissiveFactor, strength, 0)};
    if (const auto map = read_map(colour_map_of(given))) material.reflectance_map = *map;
    if (const auto map = read_map(given.emissiveTexture)) material.emission_map = *map;
    material.two_sided = given.doubleSided;
    const tinygltf::Value diffuse =
        property_of(given.extensions, "KHR_materials_pbrSpecularGlossiness", "diffuseFactor");
    material.reflectance = numbers_or(diffuse, material.reflectance);
    add_specular_shares(given, material);
    read_alpha(given, material);
    const bool is_transparent = material.transmittance != Rgb{} || material.opacity_map;
    return {std::move(material), is_transparent};
}

void GltfAppearance::add_light(const tinygltf::Node& node, const glm::dmat4& transform) {
    const tinygltf::Value index = property_of(node.extensions, "KHR_lights_punctual", "light");
    if (!index.IsInt()) return;
    const tinygltf::Light& given = model_.at(model_->lights, index.GetNumberAsInt(), "light");
    // glTF has emission as luminance, which is radiosity over pi. Its lights must keep their proportion to
    // that.
    Light light{.intensity = scaled(given.color, given.intensity / std::numbers::pi, 1),
                .position = to_array(transform[3]),
                .direction = to_array(-transform[2]),
                .inner_angle = glm::degrees(given.spot.innerConeAngle),
                .outer_angle = glm::degrees(given.spot.outerConeAngle)};
    if (given.range > 0) light.range = given.range;
    if (given.type == "spot") light.kind = Light::Kind::spot;
    if (given.type == "directional") light.kind = Light::Kind::sun;
    builder_.mesh.lights.push_back(light);
}

}  // namespace nusselt::io
