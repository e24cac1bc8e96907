#include "formats/meshes/gltf_appearance.hpp"

#include "formats/images/codecs.hpp"
#include "geometry/vector.hpp"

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

}  // namespace

int GltfAppearance::use_material(int index) {
    index = std::max(index, -1);
    if (!materials_.contains(index))
        materials_[index] = builder_.add_material(index < 0 ? FileMaterial{} : read_material(index));
    builder_.use_material(materials_[index]);
    if (index < 0) return 0;
    const tinygltf::Material& material = model_->materials[index];
    const tinygltf::TextureInfo& colour = material.pbrMetallicRoughness.baseColorTexture;
    return colour.index >= 0 ? colour.texCoord : material.emissiveTexture.texCoord;
}

FileMaterial GltfAppearance::read_material(int index) {
    const tinygltf::Material& given = model_.at(model_->materials, index, "material");
    const auto& surface = given.pbrMetallicRoughness;
    const double strength =
        number_or(property_of(given.extensions, "KHR_materials_emissive_strength", "emissiveStrength"), 1);
    Material material{
        given.name.empty() ? fmt::format("{}:material{}", builder_.file_stem(), index) : given.name,
        scaled(surface.baseColorFactor, 1, 1), scaled(given.emissiveFactor, strength, 0)};
    material.reflectance_map = read_map(surface.baseColorTexture);
    material.emission_map = read_map(given.emissiveTexture);
    material.two_sided = given.doubleSided;
    const tinygltf::Value diffuse =
        property_of(given.extensions, "KHR_materials_pbrSpecularGlossiness", "diffuseFactor");
    material.reflectance = numbers_or(diffuse, material.reflectance);
    const bool has_alpha = surface.baseColorTexture.index >= 0 ||
                           (surface.baseColorFactor.size() == 4 && surface.baseColorFactor[3] < 1);
    const bool transmits =
        number_or(property_of(given.extensions, "KHR_materials_transmission", "transmissionFactor"), 0) > 0;
    return {std::move(material), transmits || (given.alphaMode != "OPAQUE" && has_alpha)};
}

Texture GltfAppearance::read_map(const tinygltf::TextureInfo& map) {
    if (map.index < 0) return {};
    try {
        const int source = model_.at(model_->textures, map.index, "texture").source;
        const tinygltf::Image& stored = model_.at(model_->images, source, "image");
        Texture& image = images_[source];
        if (!image) {
            image =
                stored.image.empty()
                    ? read_texture(model_.find_file(stored.uri))
                    : read_texture(fmt::format("{}: image {}", model_.file().string(), source), stored.image);
        }
        const auto part = [&](const char* name) {
            return property_of(map.extensions, "KHR_texture_transform", name);
        };
        const Uv offset = numbers_or<2>(part("offset"), {0, 0});
        const Uv scale = numbers_or<2>(part("scale"), {1, 1});
        const double angle = number_or(part("rotation"), 0);
        return [image, offset, scale, cosine = std::cos(angle), sine = std::sin(angle)](const Uv& uv) {
            const double u = uv[0] * scale[0];
            const double v = uv[1] * scale[1];
            return image({cosine * u + sine * v + offset[0], cosine * v - sine * u + offset[1]});
        };
    } catch (const Error& error) {
        builder_.appearance_faults.emplace_back(error.what());
        return {};
    }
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
    if (given.type == "spot") light.kind = Light::Kind::spot;
    if (given.type == "directional") light.kind = Light::Kind::sun;
    builder_.mesh.lights.push_back(light);
}

}  // namespace nusselt::io
