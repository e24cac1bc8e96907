#include "physics/solar/sources.hpp"

#include "base/random.hpp"
#include "job/job.hpp"

#include <map>
#include <numbers>

namespace nusselt::solar {

SourcePlan::SourcePlan(const Daylight& light, const SceneData& scene, int resolution, bool by_patch,
                       std::uint64_t seed)
    : daylight_(light),
      compass_({}, scene.up, scene.north),
      first_sun_bin_(by_patch ? to_index(light.patches().size()) : 2) {
    using std::numbers::pi;
    sources_.has_ground = true;
    for (std::uint32_t number = 0; number < light.patches().size(); ++number) {
        const SkyPatch& patch = light.patches()[number];
        // The ground gives little light, and all of it evenly.
        const double density = static_cast<double>(Effort{resolution, {}}.directions_per_view()) / (2 * pi) /
                               (number == 0 ? 4 : 1);
        const auto count = static_cast<std::size_t>(std::max(std::round(density * patch.solid_angle()), 1.0));
        // A golden lattice, whose heights average to the patch's own, so that level ground is exact.
        const double shift = count == 1 ? 0.5 : RowRandom(seed, number).uniform();
        std::vector<Vec> directions;
        for (std::size_t i = 0; i < count; ++i) {
            const auto step = static_cast<double>(i);
            directions.push_back(compass_.in_scene(patch.at(
                {glm::fract(shift + step * std::numbers::phi), (step + 0.5) / static_cast<double>(count)})));
        }
        const double factor = patch.solid_angle() / pi;
        sources_.add(directions, by_patch ? number : std::min(number, 1U),
                     {factor, factor * light.exitance()[number], 0});
    }
}

Sources SourcePlan::with_all_suns() {
    for (const Daylight::Sun& sun : daylight_.suns())
        sources_.add(std::array{compass_.in_scene(sun.direction)}, first_sun_bin_,
                     {0, sun.energy, sun.hours});
    return std::move(sources_);
}

Sources SourcePlan::with_each_sun(std::size_t repeats) {
    std::uint32_t bin = first_sun_bin_;
    for (const Daylight::Sun& sun : daylight_.suns())
        sources_.add(std::vector(repeats, compass_.in_scene(sun.direction)), bin++,
                     {0, sun.energy, sun.hours});
    return std::move(sources_);
}

Sources SourcePlan::with_merged_suns() {
    const Sky mesh({2}, UpAxis::z, 0);
    std::map<std::uint32_t, Vec> merged;
    for (const Daylight::Sun& sun : daylight_.suns()) {
        if (sun.energy > 1e-100)
            merged.try_emplace(mesh.patch_at(sun.direction), 0).first->second += sun.energy * sun.direction;
    }
    for (const auto& [patch, sum] : merged)
        sources_.add(std::array{compass_.in_scene(glm::normalize(sum))}, first_sun_bin_,
                     {0, glm::length(sum), 0});
    return std::move(sources_);
}

}  // namespace nusselt::solar
