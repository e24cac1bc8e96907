#include "formats/meshes/gltf_materials.hpp"

#include "base/colour.hpp"
#include "base/text.hpp"
#include "formats/images/codecs.hpp"
#include "formats/images/image_map.hpp"
#include "physics/radiosity/materials.hpp"

namespace nusselt::io {

namespace {

constexpr int sampled_side = 1024;

std::string sample_as_png(const Texture& colours, const std::function<double(const Uv&)>& opacity) {
    const auto* image = colours.target<ImageMap>();
    const glm::ivec2 size = image != nullptr ? image->size() : glm::ivec2(sampled_side);
    std::vector<std::uint8_t> codes;
    for (int i = 0; i < size.x * size.y; ++i) {
        const Vec2 place = (Vec2(i % size.x, i / size.x) + 0.5) / Vec2(size);
        const Uv uv = image != nullptr ? image->uv_showing(place) : Uv{place.x, place.y};
        for (const double value : colours ? colours(uv) : Rgb{1, 1, 1}) codes.push_back(to_srgb(value));
        if (opacity)
            codes.push_back(static_cast<std::uint8_t>(std::lround(255 * std::clamp(opacity(uv), 0.0, 1.0))));
    }
    return encode_png(codes, size.x, size.y);
}

Json sampler_of(const ImageMap& map) {
    constexpr std::array wraps{10497, 33071, 33648};
    Json sampler = {{"wrapS", wraps[static_cast<int>(map.wraps[0])]},
                    {"wrapT", wraps[static_cast<int>(map.wraps[1])]}};
    if (map.is_bilinear) sampler["magFilter"] = 9729;
    return sampler;
}

// Null if it changes nothing.
Json texture_transform_of(const ImageMap* map, bool flips_v) {
    Vec2 scale = map != nullptr ? map->scale : Vec2(1);
    Vec2 offset = map != nullptr ? map->offset : Vec2(0);
    const Vec2 rotation = map != nullptr ? map->rotation : Vec2(1, 0);
    if (flips_v) {
        offset += scale.y * Vec2(rotation.y, rotation.x);
        scale.y = -scale.y;
    }
    for (int axis = 0; axis < 2; ++axis) {
        if (map == nullptr || map->wraps[axis] == Wrap::repeat) offset[axis] = glm::fract(offset[axis]);
    }
    if (scale == Vec2(1) && offset == Vec2(0) && rotation == Vec2(1, 0)) return {};
    return {{"scale", {scale.x, scale.y}},
            {"offset", {offset.x, offset.y}},
            {"rotation", std::atan2(rotation.y, rotation.x)}};
}

}  // namespace

std::size_t GltfMaterials::number_of(const Material& material, bool is_two_sided) {
    const auto [entry, is_new] = materials_.try_emplace({&material, is_two_sided || material.two_sided});
    if (!is_new) return entry->second;
    Json written = {{"name", material.name.empty() ? "default" : to_utf8(material.name)},
                    {"doubleSided", entry->first.second}};
    add_shares(material, written);
    add_emission(material, written);
    if (material.reflectance_map || material.opacity_map)
        written["pbrMetallicRoughness"]["baseColorTexture"] =
            add_texture(material, material.reflectance_map, true);
    if (material.opacity_map) written["alphaMode"] = "BLEND";
    return entry->second = editor_.add("materials", written);
}

// glTF has one colour for what is reflected, mirrored and passed.
void GltfMaterials::add_shares(const Material& material, Json& written) {
    const Vec passed = to_vec(material.transmittance) / (material.is_glass ? max_pane_transmittance : 1);
    const Vec mirrored = material.is_glass ? Vec(0) : to_vec(radiosity::mirrored_by(material));
    const Vec colour = passed + mirrored + (material.is_glass ? Vec(0) : to_vec(material.reflectance));
    const auto share_of = [](const Vec& part, const Vec& whole) {
        return std::min(glm::dot(part, Vec(1)) / std::max(glm::dot(whole, Vec(1)), 1e-30), 1.0);
    };
    const Vec base = glm::min(colour, 1.0);
    written["pbrMetallicRoughness"] = {{"baseColorFactor", {base.x, base.y, base.z, 1}},
                                       {"metallicFactor", share_of(mirrored, colour)},
                                       {"roughnessFactor", mirrored + passed == Vec(0) ? 1 : 0}};
    if (passed == Vec(0) && !material.is_glass) return;
    editor_.use_extension("KHR_materials_transmission");
    written["extensions"]["KHR_materials_transmission"]["transmissionFactor"] =
        material.is_glass ? 1 : share_of(passed, colour - mirrored);
}

void GltfMaterials::add_emission(const Material& material, Json& written) {
    if (material.emission == Rgb{}) return;
    const double strength = std::max(std::ranges::max(material.emission), 1.0);
    written["emissiveFactor"] = to_array(to_vec(material.emission) / strength);
    if (material.emission_map)
        written["emissiveTexture"] = add_texture(material, material.emission_map, false);
    if (material.emission_map && emission_set_ > 0) written["emissiveTexture"]["texCoord"] = emission_set_;
    if (strength == 1) return;
    editor_.use_extension("KHR_materials_emissive_strength");
    written["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"] = strength;
}

Json GltfMaterials::add_texture(const Material& material, const Texture& colours, bool with_opacity) {
    const auto* map = colours.target<ImageMap>();
    const auto opacity = with_opacity ? material.opacity_map : nullptr;
    if (map == nullptr)
        warnings_.push_back(fmt::format("a map of {} is written as {} x {} samples, from 0 to 1",
                                        excerpt(material.name), sampled_side, sampled_side));
    std::string bytes = map != nullptr && !opacity ? map->encoded() : "";
    if (!bytes.starts_with("\x89PNG") && !bytes.starts_with("\xFF\xD8\xFF"))
        bytes = sample_as_png(colours, opacity);
    const auto [entry, is_new] = images_.try_emplace(bytes, images_.size());
    if (is_new) editor_.embed(editor_.root["images"][entry->second], std::move(bytes));

    Json texture = {{"source", entry->second}};
    if (map != nullptr) texture["sampler"] = editor_.add("samplers", sampler_of(*map));
    Json use = {{"index", editor_.add("textures", texture)}};
    if (const Json transform = texture_transform_of(map, flips_v_); !transform.is_null()) {
        editor_.use_extension("KHR_texture_transform");
        use["extensions"]["KHR_texture_transform"] = transform;
    }
    return use;
}

}  // namespace nusselt::io
