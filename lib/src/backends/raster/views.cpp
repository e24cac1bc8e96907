#include "backends/raster/views.hpp"

#include <numbers>

namespace nusselt {

std::vector<View> plan_views(const RowPlan& plan) {
    if (plan.views == 0) return {};
    RowRandom random(plan.seed, plan.row);
    std::vector<Site> sites;
    if (plan.receivers.are_sensors()) {
        sites.assign(plan.views, plan.receivers.sensor(plan.row));
    } else {
        plan.for_each_surface([&](std::span<const std::uint32_t> patches, std::size_t count) {
            place_sites(plan.receivers.geometry(), patches, count, random, sites);
        });
    }

    std::vector<double> areas(sites.size());
    std::transform(sites.begin(), sites.end(), areas.begin(), [](const Site& site) { return site.area; });
    const std::vector<std::uint32_t> weights = apportion(areas);

    // Turning each hemicube keeps its pixel grid from lining up with the scene. A quarter turn repeats it.
    std::vector<View> views;
    views.reserve(sites.size());
    double turn = random.uniform();
    for (const Site& site : sites) {
        turn = glm::fract(turn + std::numbers::sqrt2);
        views.push_back({site.eye, site.normal, tangent_of(site.normal, turn * std::numbers::pi / 2),
                         weights[views.size()]});
    }
    return views;
}

}  // namespace nusselt
