// Coefficients are what sensors see of the dome, and what the transport solver brings them from each of its
// patches. The sun is traced apart, for each step, so that its edges stay sharp.
#include "app_support.hpp"
#include "base/access.hpp"
#include "base/machine.hpp"
#include "base/stopwatch.hpp"
#include "base/thread_limit.hpp"
#include "engine/engine_state.hpp"
#include "engine/job_run.hpp"
#include "job/sampling/weights.hpp"
#include "physics/solar/daylight_metrics.hpp"
#include "physics/solar/reflections.hpp"
#include "physics/solar/rows.hpp"
#include "physics/solar/sources.hpp"

#include <numeric>

namespace nusselt {

namespace {

using namespace solar;

constexpr std::size_t sensors_at_once = 512;
constexpr double share_for_reflections = 0.6;

// A night with a sky that gives open level ground one unit.
const Weather& overcast_weather() {
    static const Weather weather = [] {
        Weather night;
        night.steps.push_back({.middle = {.hour = 0}, .diffuse_horizontal = 1000});
        return night;
    }();
    return weather;
}

SolarOptions checked_options(const NamedSensors& sensors, const Weather& weather,
                             const DaylightOptions& given) {
    const SolarOptions& solar = given.solar;
    if (solar.sensors || !solar.checkpoint.empty() || solar.detail != SolarDetail::none ||
        solar.rows.count(sensors.sensors.size()) != sensors.sensors.size())
        fail(ErrorCode::bad_input,
             "daylight takes no sensors, rows, detail or checkpoint among its solar options");
    if (sensors.sensors.empty()) fail(ErrorCode::bad_input, "daylight needs at least one sensor");
    if (!sensors.grids.empty() && sensors.grids.size() != sensors.sensors.size())
        fail(ErrorCode::bad_input, "there are {} names of grids for {} sensors", sensors.grids.size(),
             sensors.sensors.size());
    if (given.keeps_steps && weather.steps.empty())
        fail(ErrorCode::bad_input, "there are no steps without weather");
    const std::size_t bytes =
        given.keeps_steps ? 2 * sizeof(float) * sensors.sensors.size() * weather.steps.size() : 0;
    if (bytes > available_memory() / 2)
        fail(ErrorCode::bad_input,
             "the illuminance in each step would take {} MiB; take fewer sensors at a time",
             bytes / mebibyte);
    SolarOptions options = solar;
    options.sensors = sensors.sensors;
    options.sensor_names = sensors.names;
    return options;
}

SolarOptions under_overcast_sky(const SolarOptions& options) {
    return {.dome = options.dome, .sky_model = SkyModel::overcast, .albedo = options.albedo};
}

class DaylightRun {
public:
    DaylightRun(const SceneData& scene, const NamedSensors& sensors, const Weather& weather,
                const DaylightOptions& given)
        : given_(given),
          options_(checked_options(sensors, weather, given)),
          row_options_(row_options_of(options_)),
          overcast_(overcast_weather(), under_overcast_sky(options_)),
          optics_(scene, options_, Optics::Defaults::from_materials),
          by_patch_(given.keeps_coefficients || !weather.steps.empty()),
          resolution_(options_.resolution.value_or(sensors.sensors.size() <= 4096 ? 128 : 96)) {
        check_resolution(resolution_);
        if (!weather.steps.empty())
            year_.emplace(luminous_.emplace(weather, options_, Daylight::Unit::lumen), weather, given);
        job_.emplace(scene, row_options_,
                     Shade{SourcePlan(light(), scene, resolution_, true, options_.seed).with_each_sun(1),
                           optics_.transmittance_in(scene.geometry)});
        study_.rows = describe_rows(*job_->prepared(), row_options_);
        for (const WeatherStep& step : weather.steps) study_.times.push_back(step.middle);
        if (luminous_) study_.sky_luminance = luminous_->exitance();
        for (double& value : study_.sky_luminance) value /= std::numbers::pi;
    }

    DaylightStudy run(Engine& engine) {
        const Job& job = job_.value();
        Report& report = study_.report;
        report = {.patches = job.geometry().patches.size(),
                  .resolution = resolution_,
                  .threads = omp_get_max_threads()};
        report.seconds["plan"] = watch_.lap();
        // Deep in a room, few directions reach the sky, so the patches need more of them than outdoors.
        if (options_.reflections)
            reflections_ = reflect(
                engine, job, light(), optics_, by_patch_,
                [&](double share) { announce(share_for_reflections * share); }, resolution_ / 32.0);
        report.seconds["reflections"] = watch_.lap();

        const std::size_t count = study_.rows.size();
        study_.metrics.reserve(count);
        if (given_.keeps_coefficients) study_.coefficients.reserve(count * light().patches().size());
        if (given_.keeps_steps) {
            study_.illuminance.resize(count * study_.times.size());
            study_.direct_sun.resize(count * study_.times.size());
        }
        row_options_.progress = [&](double share) {
            announce(share < 1 ? glm::mix(share_for_reflections, 1.0, share) : 1);
        };
        run_job(job, *detail::Access::state_of(engine).chooser, {[&](const Row& row) { take(row); }}, report);
        measure_waiting();
        report.seconds["hours"] = seconds_measuring_;
        reflections_.add_to(report);
        report.warnings.insert(report.warnings.end(), optics_.warnings().begin(), optics_.warnings().end());
        return std::move(study_);
    }

private:
    [[nodiscard]] const Daylight& light() const { return luminous_ ? *luminous_ : overcast_; }

    void announce(double share) {
        progress_ = std::max(progress_, share);
        if (options_.progress) options_.progress(progress_);
    }

    void take(const Row& bins) {
        const std::size_t patch_count = light().patches().size();
        const auto reflected = reflections_.values.empty() ? std::span<const float>{}
                                                           : reflections_.of_row(study_.metrics.size());
        SensorResponse response{
            {}, std::vector<float>(patch_count), std::vector<float>(light().suns().size())};
        if (reflected.size() > 1) std::ranges::copy(reflected.subspan(1), response.reflected.begin());
        response.factors = response.reflected;
        for (std::size_t patch = 0; patch < patch_count; ++patch)
            response.factors[patch] += static_cast<float>(bin_of(bins, patch).factor);
        for (std::size_t sun = 0; sun < response.suns.size(); ++sun)
            response.suns[sun] = static_cast<float>(bin_of(bins, patch_count + sun).energy);

        study_.metrics.push_back(
            {100 * std::inner_product(response.factors.begin(), response.factors.end(),
                                      overcast_.exitance().begin(),
                                      reflected.size() == 1 ? double{reflected[0]} : 0.0)});
        for (std::size_t patch = 0; patch < patch_count && given_.keeps_coefficients; ++patch)
            study_.coefficients.push_back(std::numbers::pi_v<float> * response.factors[patch]);
        if (year_) waiting_.push_back(std::move(response));
        if (waiting_.size() == sensors_at_once) measure_waiting();
    }

    void measure_waiting() {
        Stopwatch watch;
        const std::size_t steps = study_.times.size();
        const auto measure = [&](std::size_t i) {
            const std::size_t row = study_.metrics.size() - waiting_.size() + i;
            std::vector<float> scratch(given_.keeps_steps ? 0 : 2 * steps);
            year_.value().measure(
                waiting_[i], {given_.keeps_steps ? &study_.illuminance[row * steps] : scratch.data(), steps},
                {given_.keeps_steps ? &study_.direct_sun[row * steps] : &scratch[steps], steps},
                study_.metrics[row]);
        };
        parallel_for(waiting_.size(), measure, 8);
        waiting_.clear();
        seconds_measuring_ += watch.lap();
    }

    Stopwatch watch_;
    const DaylightOptions& given_;
    SolarOptions options_;
    FactorOptions row_options_;
    Daylight overcast_;
    Optics optics_;
    bool by_patch_;  // If not, only the overcast sky is reflected, which is far quicker.
    int resolution_;
    std::optional<Daylight> luminous_;
    std::optional<DaylightYear> year_;
    std::optional<Job> job_;
    Reflections reflections_;
    std::vector<SensorResponse> waiting_;
    DaylightStudy study_;
    double seconds_measuring_ = 0;
    double progress_ = 0;
};

}  // namespace

DaylightStudy study_daylight(Engine& engine, const Scene& scene, const NamedSensors& sensors,
                             const Weather& weather, const DaylightOptions& options) {
    const ThreadLimit limit(detail::Access::state_of(engine).options.threads);
    Stopwatch watch;
    const auto& given = detail::Access::data_of(scene);
    if (given->symmetry != Symmetry{})
        fail(ErrorCode::bad_input, "daylight needs the whole scene, with no planes of symmetry");
    const auto two_sided = with_backs(given, [&](std::size_t face) { return !given->roles[face].blocker; });
    DaylightStudy study = DaylightRun(*two_sided, sensors, weather, options).run(engine);
    sum_up_grids(study, sensors.grids);

    std::vector<std::string>& warnings = study.report.warnings;
    std::erase(warnings, see_through_warning(*given, given->see_through_faces));
    warnings.insert(warnings.end(), given->appearance_warnings.begin(), given->appearance_warnings.end());
    warnings.insert(warnings.end(), weather.warnings.begin(), weather.warnings.end());
    if (const auto dark = std::ranges::count(study.metrics, 0.0, &DaylightMetrics::daylight_factor); dark > 0)
        warnings.push_back(
            fmt::format("no daylight reaches {} of {} sensors; are they inside a solid, or is a window not "
                        "named as glass?",
                        dark, study.metrics.size()));
    study.report.seconds["total"] = watch.lap();
    return study;
}

}  // namespace nusselt
