// As in "Behavior of Materials in RADIANCE" (Ward). Every surface there has two sides.
#include "formats/meshes/radiance_materials.hpp"

#include "base/text.hpp"
#include "geometry/vector.hpp"

#include <map>
#include <numbers>

namespace nusselt::io {

namespace {

// A rougher highlight is taken as diffuse.
constexpr double max_smooth_roughness = 0.02;

}  // namespace

std::optional<std::size_t> radiance_argument_count(std::string_view type) {
    static const std::map<std::string_view, std::size_t> counts{
        {"plastic", 5}, {"metal", 5}, {"trans", 7}, {"glass", 3}, {"mirror", 3}, {"light", 3}, {"glow", 3}};
    const auto found = counts.find(type);
    return found == counts.end() ? std::nullopt : std::optional(found->second);
}

FileMaterial radiance_material(const std::string& name, std::string_view type, std::span<const double> reals,
                               MeshBuilder& builder) {
    const auto note = [&](std::string_view loss) {
        builder.appearance_faults.push_back(fmt::format("the {} {}: {}", type, excerpt(name), loss));
    };
    Material material{.name = name, .reflectance = {}, .two_sided = true};
    const Vec given(reals[0], reals[1], reals[2]);
    if (type == "light" || type == "glow") {
        material.emission = to_array(std::numbers::pi * glm::max(given, 0.0));
        material.two_sided = false;
        return {material};
    }
    const auto is_share = [](double value) { return value >= 0 && value <= 1; };
    if (!std::ranges::all_of(reals.first(radiance_argument_count(type).value_or(3)), is_share))
        note("a value is not from 0 to 1, and is clamped");
    const auto share = [&](std::size_t i) { return std::clamp(reals[i], 0.0, 1.0); };
    const Vec colour = glm::clamp(given, 0.0, 1.0);
    if (type == "mirror") {
        material.specular = to_array(colour);
        return {material};
    }
    if (type == "glass") {
        if (reals.size() > 3 && std::abs(reals[3] - GLASS_INDEX) > 0.03) note("its index is taken as 1.52");
        for (int i = 0; i < 3; ++i) {
            const Specular pane{-std::max(static_cast<float>(colour[i]), 1e-30F), 0};
            material.transmittance[i] = std::min<double>(specular_at(pane, 1).passed, max_pane_transmittance);
        }
        material.is_glass = true;
        return {material, true};
    }
    const Vec highlight = share(3) * (type == "metal" ? colour : Vec(1));
    const Vec body = (1 - share(3)) * colour;
    const double passing = type == "trans" ? share(5) : 0;
    const bool is_smooth = share(4) <= max_smooth_roughness;
    material.specular = to_array(is_smooth ? highlight : Vec(0));
    material.reflectance = to_array((1 - passing) * body + (is_smooth ? Vec(0) : highlight));
    material.transmittance = to_array(passing * body);
    if (passing > 0 && (share(6) < 1 || !is_smooth)) note("what it would scatter through passes straight");
    return {material, passing > 0};
}

}  // namespace nusselt::io
