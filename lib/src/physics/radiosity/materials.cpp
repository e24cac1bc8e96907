#include "physics/radiosity/materials.hpp"

#include "base/fail.hpp"

namespace nusselt::radiosity {

namespace {

// Rays find what a surface emits only if some stop on it.
constexpr double max_specular_of_emitter = 0.99;

}  // namespace

void check_shares(const Material& material) {
    for (std::size_t colour = 0; colour < 3; ++colour) {
        const double passed = material.transmittance[colour];
        const double mirrored = material.specular[colour];
        if (material.is_glass && !(passed >= 0 && passed <= max_pane_transmittance + 1e-6))
            fail(ErrorCode::bad_input, "the glass {} cannot pass {}: a pane passes from 0 to {:.3f}",
                 material.name, passed, max_pane_transmittance);
        // A reflectance alone is clamped, with a warning.
        if (material.is_glass || (passed == 0 && mirrored == 0) ||
            (passed >= 0 && mirrored >= 0 && material.reflectance[colour] + passed + mirrored <= 1 + 1e-6))
            continue;
        fail(ErrorCode::bad_input,
             "{} cannot reflect {}, mirror {} and pass {}: no share may be negative, and together they may "
             "not "
             "exceed 1",
             material.name, material.reflectance[colour], mirrored, passed);
    }
}

Rgb mirrored_by(const Material& material) {
    if (material.reflectance != Rgb{} || material.specular != Rgb{}) return material.specular;
    return to_array(glm::max(glm::min(to_vec(material.mirror), 1.0 - to_vec(material.transmittance)), 0.0));
}

bool settle_shares(Material& material, const RadiosityOptions& options) {
    if (material.is_glass) {
        material.reflectance = material.emission = material.specular = {};
        return false;
    }
    material.specular = mirrored_by(material);
    if (material.specular == Rgb{} || !(options.matte_mirrors || options.black_mirrors)) return false;
    if (options.matte_mirrors)
        material.reflectance = to_array(to_vec(material.reflectance) + to_vec(material.specular));
    material.specular = {};
    return true;
}

Specular specular_of(const Material& own, const Material& deciding, int colour) {
    if (deciding.is_glass) return pane_of(deciding.transmittance[colour]);
    const auto limit_of = [](const Material& material) {
        return material.emission == Rgb{} ? 1 : max_specular_of_emitter;
    };
    const double passed = std::min(deciding.transmittance[colour], limit_of(deciding));
    return {static_cast<float>(passed),
            static_cast<float>(std::max(std::min(own.specular[colour], limit_of(own) - passed), 0.0))};
}

}  // namespace nusselt::radiosity
