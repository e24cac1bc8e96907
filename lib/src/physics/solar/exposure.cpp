#include "app_support.hpp"
#include "base/access.hpp"
#include "base/digest.hpp"
#include "base/stopwatch.hpp"
#include "base/thread_limit.hpp"
#include "engine/engine_state.hpp"
#include "engine/job_run.hpp"
#include "job/sampling/weights.hpp"
#include "option_names.hpp"
#include "physics/solar/reflections.hpp"
#include "physics/solar/rows.hpp"
#include "physics/solar/sources.hpp"
#include "physics/solar/step_table.hpp"

namespace nusselt {

namespace {

using namespace solar;

// A sum over many steps sees each face from many points. One step has to have them all by itself.
constexpr std::size_t points_for_one_step = 8;

int sky_resolution(const SolarOptions& options) {
    return options.resolution.value_or(options.sensors && options.sensors->size() <= 4096 ? 128 : 64);
}

std::string digest_of(const Weather& weather) {
    const Location& place = weather.location;
    Digest digest;
    digest.add(std::array{place.latitude, place.longitude, place.time_zone});
    for (const auto& [time, hours, direct, diffuse, dew_point] : weather.steps)
        digest.add(std::array{time.year, time.month, time.day})
            .add(std::array{time.hour, hours, direct, diffuse});
    return digest.text();
}

class SolarRun {
public:
    SolarRun(const SceneData& scene, const Weather& weather, const SolarOptions& options)
        : options_(options),
          row_options_(row_options_of(options)),
          daylight_(weather, options),
          optics_(scene, options),
          job_(scene, row_options_, plan_shade(scene, weather)) {
        if (options.detail == SolarDetail::steps) table_.emplace(daylight_, job_.shade());
    }

    Report run(Engine& engine, const std::function<void(const SolarRow&)>& sink) {
        BackendChooser& chooser = *detail::Access::state_of(engine).chooser;
        check_checkpoint(job_, chooser);
        Report report{.patches = job_.geometry().patches.size(),
                      .resolution = sky_resolution(options_),
                      .threads = omp_get_max_threads()};
        report.seconds["plan"] = watch_.lap();

        const double share_before = options_.reflections && daylight_.step_count() > 0 ? 0.3 : 0;
        if (share_before > 0) {
            reflections_ = reflect(
                engine, job_, daylight_, optics_, table_.has_value(),
                [&](double share) { announce(share_before * share); },
                options_.resolution.value_or(0) / 64.0);
            report.seconds["reflections"] = watch_.lap();
        }
        row_options_.progress = [&](double share) {
            announce(share < 1 ? glm::mix(share_before, 1.0, share) : 1);
        };
        run_job(job_, chooser, {[&](const Row& row) { sink(row_of(row)); }}, report);
        reflections_.add_to(report);
        return report;
    }

private:
    Shade plan_shade(const SceneData& scene, const Weather& weather) {
        if (scene.symmetry != Symmetry{})
            fail(ErrorCode::bad_input, "the sun needs the whole scene, with no planes of symmetry");
        check_resolution(sky_resolution(options_));
        SourcePlan plan(daylight_, scene, sky_resolution(options_), options_.detail != SolarDetail::none,
                        options_.seed);
        first_sun_bin_ = plan.first_sun_bin();
        return {
            options_.detail == SolarDetail::steps
                ? plan.with_each_sun(options_.sensors ? 1 : points_for_one_step)
                : plan.with_all_suns(),
            optics_.transmittance_in(scene.geometry),
            {{"weather", digest_of(weather)},
             {"dome", fmt::format("{} {} {}", options_.dome.subdivisions, name_of(scene.up), scene.north)},
             {"sky-model", std::string(name_of(options_.sky_model))},
             {"albedo", fmt::format("{}", options_.albedo)},
             {"transmittance", Digest().add(optics_.transmittance_of_faces()).text()},
             {"detail", std::to_string(static_cast<int>(options_.detail))}}};
    }

    void announce(double share) {
        progress_ = std::max(progress_, share);
        if (options_.progress) options_.progress(progress_);
    }

    SolarRow row_of(const Row& bins) {
        const auto reflected =
            reflections_.values.empty() ? std::span<const float>{} : reflections_.of_row(rows_done_++);
        Insolation sky;
        Insolation sun;
        for (std::size_t bin = 1; bin < job_.shade().sources.bin_count(); ++bin)
            (bin < first_sun_bin_ ? sky : sun).add(bin_of(bins, bin), 1);
        SolarRow row{bins.index,
                     std::min(sky.factor, 1.0),
                     {sun.energy, sky.energy, bin_of(bins, 0).energy + (reflected.empty() ? 0 : reflected[0]),
                      sun.hours, job_.shade().hours_in_sight(sun)}};
        if (options_.detail == SolarDetail::none) return row;
        factors_.clear();
        for (std::size_t bin = 0; bin < first_sun_bin_; ++bin) factors_.push_back(bin_of(bins, bin).factor);
        row.sky_factors = factors_;
        if (table_) row.steps = table_->steps_of(bins, reflected);
        return row;
    }

    Stopwatch watch_;
    const SolarOptions& options_;

    FactorOptions row_options_;
    Daylight daylight_;
    Optics optics_;
    std::size_t first_sun_bin_ = 0;
    Job job_;
    std::optional<StepTable> table_;
    Reflections reflections_;
    std::size_t rows_done_ = 0;
    std::vector<double> factors_;
    double progress_ = 0;
};

}  // namespace

void mend_warnings(std::vector<std::string>& warnings, const Scene& scene, const SolarOptions& options) {
    const SceneData& data = *detail::Access::data_of(scene);
    if (data.see_through_faces.empty()) return;
    const auto warning = std::ranges::find(warnings, see_through_warning(data, data.see_through_faces));
    if (warning == warnings.end()) return;
    const Optics optics(data, options);
    std::vector<std::uint32_t> opaque = data.see_through_faces;
    std::erase_if(opaque, [&](std::uint32_t face) { return optics.transmittance_of_faces()[face] != 0; });
    if (opaque.empty()) warnings.erase(warning);
    if (!opaque.empty()) *warning = see_through_warning(data, opaque);
}

Report for_each_solar_row(Engine& engine, const Scene& scene, const Weather& weather,
                          const std::function<void(const SolarRow&)>& sink, const SolarOptions& options) {
    const ThreadLimit limit(detail::Access::state_of(engine).options.threads);
    Stopwatch watch;
    Report report = SolarRun(*detail::Access::data_of(scene), weather, options).run(engine, sink);
    mend_warnings(report.warnings, scene, options);
    report.warnings.insert(report.warnings.end(), weather.warnings.begin(), weather.warnings.end());
    report.seconds["total"] = watch.lap();
    return report;
}

SolarExposure solar_exposure(const SolarRows& rows, const Scene& scene, const Weather& weather,
                             const SolarOptions& options) {
    SolarExposure result;
    const auto keep = [&](const SolarRow& row) {
        result.sky_view_factors.push_back(row.sky_view_factor);
        if (!weather.steps.empty()) result.sums.push_back(row.sum);
    };
    result.report = rows(keep);
    result.rows = describe_rows(scene, row_options_of(options));
    return result;
}

SolarExposure solar_exposure(Engine& engine, const Scene& scene, const Weather& weather,
                             const SolarOptions& options) {
    return solar_exposure(solar_rows(engine, scene, weather, options), scene, weather, options);
}

SolarRows solar_rows(Engine& engine, const Scene& scene, const Weather& weather,
                     const SolarOptions& options) {
    return [&](const auto& sink) { return for_each_solar_row(engine, scene, weather, sink, options); };
}

}  // namespace nusselt
