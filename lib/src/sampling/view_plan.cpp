#include "sampling/view_plan.hpp"

#include "projection/fixed_point.hpp"
#include "sampling/effort.hpp"

#include <numbers>
#include <numeric>

namespace nusselt {

namespace {

// A surface averages its pixel noise over many views; a sensor has one.
constexpr int surface_resolution = 128;
constexpr int sensor_resolution = 256;

}  // namespace

ViewPlan::ViewPlan(const Receivers& receivers, const FactorOptions& options)
    : receivers_(receivers),
      resolution_(
          options.resolution.value_or(receivers.are_sensors() ? sensor_resolution : surface_resolution)),
      samples_(options.samples),
      seed_(options.seed) {
    if (!samples_) {
        counts_ = default_view_counts(receivers);
        return;
    }
    for (std::size_t row = 0; row < receivers.size(); ++row) {
        counts_.push_back(receivers.emitter_count(row) * *samples_);
    }
}

std::uint64_t ViewPlan::view_count() const {
    return std::accumulate(counts_.begin(), counts_.end(), std::uint64_t{0});
}

std::vector<View> ViewPlan::views_of(std::size_t row) const {
    if (counts_[row] == 0) return {};
    const Geometry& geometry = receivers_.geometry();
    RowRandom random(seed_, row);
    std::vector<Site> sites;
    if (receivers_.are_sensors()) {
        sites.assign(counts_[row], receivers_.sensor(row));
    } else if (samples_) {
        for (const std::uint32_t& patch : receivers_.patches_of(row)) {
            if (geometry.patches[patch].area > 0)
                place_sites(geometry, {&patch, 1}, *samples_, random, sites);
        }
    } else {
        place_sites(geometry, receivers_.patches_of(row), counts_[row], random, sites);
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
        const double angle = turn * std::numbers::pi / 2;
        const Vec start = tangent_of(site.normal);
        const Vec tangent = std::cos(angle) * start + std::sin(angle) * glm::cross(site.normal, start);
        views.push_back({site.eye, site.normal, tangent, weights[views.size()]});
    }
    return views;
}

}  // namespace nusselt
