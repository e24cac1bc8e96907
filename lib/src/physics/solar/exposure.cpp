#include "base/access.hpp"
#include "base/stopwatch.hpp"
#include "base/thread_limit.hpp"
#include "engine/engine_state.hpp"
#include "engine/shade_run.hpp"
#include "physics/solar/reflections.hpp"
#include "physics/solar/rows.hpp"
#include "physics/solar/sources.hpp"
#include "physics/solar/step_table.hpp"

namespace nusselt {

namespace {

using namespace solar;

// A sum over many steps sees each face from many points. One step has to have them all by itself.
constexpr std::size_t points_for_one_step = 8;

int default_sky_resolution(const Job& job) {
    return job.receivers().are_sensors() && job.receivers().size() <= 4096 ? 128 : 64;
}

class SolarRun {
public:
    SolarRun(const SceneData& scene, const Weather& weather, const SolarOptions& options)
        : options_(options),

          row_options_(row_options_of(options)),
          job_(scene, row_options_),
          daylight_(weather, options),
          optics_(scene, options) {
        if (scene.symmetry != Symmetry{})
            fail(ErrorCode::bad_input, "the sun needs the whole scene, with no planes of symmetry");
        if (options.detail == SolarDetail::steps) table_.emplace(daylight_);
    }

    Report run(Engine& engine, const std::function<void(const SolarRow&)>& sink) {
        Report report{.patches = job_.geometry().patches.size(),
                      .resolution = options_.resolution.value_or(default_sky_resolution(job_)),
                      .threads = omp_get_max_threads()};
        const bool are_sensors = job_.receivers().are_sensors();
        SourcePlan plan(daylight_, job_.scene(), report.resolution, options_.detail != SolarDetail::none,
                        options_.seed);
        first_sun_bin_ = plan.first_sun_bin();
        const ShadeJob shade(
            job_, table_ ? plan.with_each_sun(are_sensors ? 1 : points_for_one_step) : plan.with_all_suns(),
            optics_.transmittance_in(job_.geometry()));
        report.seconds["plan"] = watch_.lap();

        const double share_before = options_.reflections && daylight_.step_count() > 0 ? 0.3 : 0;
        if (share_before > 0) {
            reflections_ = reflect(engine, job_, daylight_, optics_, table_.has_value(),
                                   [&](double share) { announce(share_before * share); });
            report.seconds["reflections"] = watch_.lap();
        }
        job_.on_progress([&](double share) { announce(share < 1 ? glm::mix(share_before, 1.0, share) : 1); });
        detail::EngineState& state = detail::Access::state_of(engine);
        run_shade_job(
            job_, shade, are_sensors ? state.tracers : state.engines,
            [&](std::size_t row, std::span<const Insolation> bins) { sink(row_of(row, bins)); }, report);
        if (are_sensors && state.engines.asked_for() == EngineKind::raster)
            report.fallbacks.emplace_back("raster: sensors have no area to count pixels on");
        describe_reflections(report);
        return report;
    }

private:
    void announce(double share) {
        progress_ = std::max(progress_, share);
        if (options_.progress) options_.progress(progress_);
    }

    SolarRow row_of(std::size_t number, std::span<const Insolation> bins) {
        const auto reflected =
            reflections_.values.empty() ? std::span<const float>{} : reflections_.of_row(number);
        Insolation sky;
        Insolation sun;
        for (std::size_t bin = 1; bin < bins.size(); ++bin)
            (bin < first_sun_bin_ ? sky : sun).add(bins[bin], 1);
        SolarRow row{
            job_.whole_index(number),
            std::min(sky.factor, 1.0),
            {sun.energy, sky.energy, bins[0].energy + (reflected.empty() ? 0 : reflected[0]), sun.hours}};
        if (options_.detail == SolarDetail::none) return row;
        factors_.clear();
        for (const Insolation& bin : bins.first(first_sun_bin_)) factors_.push_back(bin.factor);
        row.sky_factors = factors_;
        if (table_) row.steps = table_->steps_of(bins, reflected);
        return row;
    }

    void describe_reflections(Report& report) const {
        const Report& more = reflections_.report;
        report.matrix = more.matrix;
        report.iterations = more.iterations;
        report.residual = more.residual;
        report.warnings.insert(report.warnings.end(), more.warnings.begin(), more.warnings.end());
        std::set<std::string> said(report.fallbacks.begin(), report.fallbacks.end());
        for (const std::string& line : more.fallbacks) {
            if (said.insert(line).second) report.fallbacks.push_back("for reflections, " + line);
        }
    }

    Stopwatch watch_;
    const SolarOptions& options_;

    FactorOptions row_options_;
    Job job_;
    Daylight daylight_;
    Optics optics_;
    std::optional<StepTable> table_;
    Reflections reflections_;
    std::size_t first_sun_bin_ = 0;
    std::vector<double> factors_;
    double progress_ = 0;
};

}  // namespace

Report for_each_solar_row(Engine& engine, const Scene& scene, const Weather& weather,
                          const std::function<void(const SolarRow&)>& sink, const SolarOptions& options) {
    const ThreadLimit limit(detail::Access::state_of(engine).options.threads);
    Stopwatch watch;
    Report report = SolarRun(*detail::Access::data_of(scene), weather, options).run(engine, sink);
    report.warnings.insert(report.warnings.end(), weather.warnings.begin(), weather.warnings.end());
    report.seconds["total"] = watch.lap();
    return report;
}

SolarExposure solar_exposure(Engine& engine, const Scene& scene, const Weather& weather,
                             const SolarOptions& options) {
    SolarExposure result;
    const auto keep = [&](const SolarRow& row) {
        result.sky_view_factors.push_back(row.sky_view_factor);
        if (!weather.steps.empty()) result.sums.push_back(row.sum);
    };
    result.report = for_each_solar_row(engine, scene, weather, keep, options);
    result.rows = describe_rows(scene, row_options_of(options));
    return result;
}

}  // namespace nusselt
