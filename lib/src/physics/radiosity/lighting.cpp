#include "physics/radiosity/lighting.hpp"

#include "base/access.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "physics/radiosity/materials.hpp"
#include "scene/sky.hpp"

#include <fmt/format.h>
#include <glm/trigonometric.hpp>

#include <set>

namespace nusselt {

namespace {

// Products of these must fit a float.
constexpr double max_brightness = 1e20;

void check_colour(const Rgb& colour, std::string_view what) {
    if (std::all_of(colour.begin(), colour.end(),
                    [](double value) { return value >= 0 && value <= max_brightness; }))
        return;
    fail(ErrorCode::bad_input, "{} cannot be ({})", what, fmt::join(colour, ", "));
}

}  // namespace

Lighting lighting_of(const Scene& scene) {
    const Mesh& mesh = detail::Access::data_of(scene)->source;
    return {mesh.materials, mesh.lights};
}

void add_daylight(Lighting& lighting, const Scene& scene, SunPosition sun) {
    const Sky compass({}, scene.up(), detail::Access::data_of(scene)->north);
    const Vec towards = compass.in_scene(compass_direction(sun));
    lighting.lights.push_back({.kind = Light::Kind::sun,
                               .intensity = sun.altitude > 0 ? Rgb{3, 2.8, 2.5} : Rgb{},
                               .direction = to_array(-towards)});
    lighting.sky = {0.75, 0.87, 1.1};
    lighting.ground = {0.4, 0.39, 0.37};
}

void radiosity::check_lighting(const Lighting& lighting, const SceneData& scene) {
    if (lighting.materials.size() != scene.source.materials.size()) {
        fail(ErrorCode::bad_input,
             "the lighting has {} materials, and the scene {}; start from lighting_of()",
             lighting.materials.size(), scene.source.materials.size());
    }
    for (const Material& material : lighting.materials) {
        check_colour(material.reflectance, fmt::format("the reflectance of {}", material.name));
        check_colour(material.emission, fmt::format("the emission of {}", material.name));
    }
    check_colour(lighting.sky, "the sky");
    check_colour(lighting.ground, "the ground");
    for (std::size_t i = 0; i < lighting.lights.size(); ++i) {
        const Light& light = lighting.lights[i];
        check_colour(light.intensity, fmt::format("the intensity of light {}", i));
        const bool is_aimed =
            light.kind == Light::Kind::point || is_finite(glm::normalize(to_vec(light.direction)));
        if (!is_finite(to_vec(light.position)) || !is_aimed ||
            !std::isfinite(light.inner_angle + light.outer_angle))
            fail(ErrorCode::bad_input, "light {} lacks a place, a direction or an angle", i);
        if (light.range && !(*light.range > 0))
            fail(ErrorCode::bad_input, "the range of light {} must be above zero, not {}", i, *light.range);
    }
}

Lighting radiosity::first_lighting(const Scene& scene, const RadiosityOptions& options,
                                   std::vector<std::string>& warnings) {
    const SceneData& data = *detail::Access::data_of(scene);
    Lighting lighting = options.lighting.value_or(lighting_of(scene));
    check_lighting(lighting, data);
    const std::set<std::uint32_t> used(data.source.face_materials.begin(), data.source.face_materials.end());
    bool is_lit = std::any_of(lighting.lights.begin(), lighting.lights.end(),
                              [](const Light& light) { return light.intensity != Rgb{}; });
    std::vector<std::string> mirrors;
    for (const std::uint32_t number : used) {
        Material& material = lighting.materials[number];
        check_shares(material);
        if (settle_shares(material, options)) mirrors.push_back(to_utf8(material.name));
        is_lit |= material.emission != Rgb{};
    }
    if (!mirrors.empty()) {
        warnings.push_back(fmt::format("{} treated as {}: {}; --mirrors specular changes that",
                                       counted(mirrors.size(), "mirror"),
                                       options.matte_mirrors ? "matte" : "black",
                                       list_some(mirrors.size(), [&](std::size_t i) { return mirrors[i]; })));
    }
    if (!is_lit && !options.lighting) {
        add_daylight(lighting, scene);
        warnings.emplace_back("the scene has no light, so it gets daylight; --sun and --sky set that");
    }
    return lighting;
}

}  // namespace nusselt
