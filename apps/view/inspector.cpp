#include "inspector.hpp"

#include <fmt/core.h>

namespace nusselt::view {

namespace {

constexpr int resolution = 256;
constexpr int views = 4;

std::string timing_of(Report report) {
    const auto each = [&](double seconds) { return 1e3 * seconds / static_cast<double>(report.views); };
    return fmt::format(
        "{:.2f} ms a view, after {:.2f} ms to draw ({})",
        each(report.seconds["transport"] + report.seconds["reduce"] + report.seconds["download"]),
        each(report.seconds["render"]), report.transport);
}

}  // namespace

Engine& Inspector::engine_for(Reduce reduce) {
    return engines_.try_emplace(reduce, EngineOptions{.reduce = reduce, .context = GlContext::current})
        .first->second;
}

Inspection Inspector::inspect(const Scene& scene, std::uint32_t patch, Reduce preferred) {
    const std::vector<Surface> surfaces = scene.surfaces(GroupBy::patch);
    Inspection result{patch, preferred, surfaces.at(patch), {}, {}, {}, 0, 0, {}};
    FactorOptions options{.by = GroupBy::patch,
                          .rows = {patch, patch + std::size_t{1}},
                          .resolution = resolution,
                          .samples = views};
    // The preferred one goes last, so that its row is the one that stays.
    for (const Reduce reduce : {preferred == Reduce::opencl ? Reduce::openmp : Reduce::opencl, preferred}) {
        const auto keep = [&](const Row& row) {
            result.reduce = reduce;
            result.densities.assign(surfaces.size(), 0);
            for (std::size_t i = 0; i < row.columns.size(); ++i)
                result.densities[row.columns[i]] = row.factors[i] / surfaces[row.columns[i]].area;
            result.escaped = row.escaped;
            result.backface = row.backface;
        };
        try {
            result.timings[reduce] = timing_of(engine_for(reduce).for_each_row(scene, keep, options));
        } catch (const Error& error) {
            if (reduce == preferred && result.densities.empty()) throw;
            result.timings[reduce] = error.what();
        }
    }
    options.samples = 1;
    result.hemicube = id_image(engine_for(result.reduce), scene, options);
    options.dome = SkyDome{};
    result.skydome = id_image(engine_for(result.reduce), scene, options);
    return result;
}

}  // namespace nusselt::view
