#include "engine/engine_choice.hpp"

#include "backends/beams/beam_backend.hpp"
#include "backends/beams/float_fitness.hpp"
#include "backends/contour/contour_backend.hpp"
#include "backends/embree/embree_backend.hpp"
#include "backends/raster/raster_backend.hpp"
#include "backends/ray/ray_backend.hpp"
#include "base/fail.hpp"
#include "base/option_names.hpp"
#include "base/text.hpp"

#include <fmt/format.h>
#include <omp.h>

namespace nusselt {

namespace {

// From the benchmarks named auto/*.
constexpr double seconds_to_start_gpu = 0.3;
constexpr double seconds_to_set_up_gpu = 0.005;

// On one core. The cost of a ray rises slowly with the depth of the tree.
double embree_seconds(const Job& job) {
    const auto rays =
        static_cast<double>(job.whole_view_count()) * static_cast<double>(rays::rays_per_view(job));
    const double depth = std::log2(static_cast<double>(job.geometry().mesh.triangles.size()) + 2);
    return rays * (80e-9 + 3e-9 * depth);
}

// On one core.
double contour_seconds(const Job& job) {
    const auto sources = static_cast<double>(job.receivers().size());
    return 0.5e-6 * sources * static_cast<double>(job.geometry().cells.size());
}

// From the benchmarks named solar/*: on one core, and then for a GPU's rays and pixels.
double embree_seconds(const ShadeJob& job) {
    return job.ray_count() * 60e-9;
}

double ray_seconds(const ShadeJob& job) {
    return job.ray_count() * 0.2e-9;
}

double raster_seconds(const ShadeJob& job) {
    const auto triangles = static_cast<double>(job.geometry().mesh.triangles.size());
    return 0.5 + static_cast<double>(job.sources().directions.size()) *
                     (150e-6 + 3e-9 * triangles + 0.2e-9 * raster::pixels_for(job));
}

double on_all_cores(double seconds) {
    return seconds / std::min(omp_get_max_threads(), omp_get_num_procs());
}

}  // namespace

EngineChoice::EngineChoice(EngineOptions options)
    : options_(std::move(options)), named_because_("it was named") {
    const bool wants_raster = options_.transport != Transport::automatic ||
                              options_.reduce != Reduce::automatic || options_.ids != IdEncoding::automatic ||
                              options_.context != GlContext::automatic;
    EngineKind& kind = options_.engine;
    if (kind == EngineKind::automatic && (wants_raster || !options_.device.empty())) {
        kind = wants_raster ? EngineKind::raster : EngineKind::ray;
        named_because_ = wants_raster ? "one of its options was named" : "an OpenCL device was named";
    }
    if (wants_raster && kind != EngineKind::raster) {
        fail(ErrorCode::bad_input,
             "a transport, a reduction, IDs and a context belong to the engine raster, not to {}",
             name_of(kind));
    }
    if (kind == EngineKind::embree && !options_.device.empty())
        fail(ErrorCode::bad_input, "the engine embree takes no OpenCL device");
    if (kind != EngineKind::automatic) started_.emplace(kind, Started{start(kind)});
}

EngineChoice EngineChoice::without_pixels(bool integrates) const {
    EngineChoice choice;
    choice.options_ = options_;
    choice.integrates_ = integrates;
    choice.named_because_ =
        fmt::format("{}, and this is the nearest to what was named",
                    integrates ? "a tolerance was given" : "sensors have no area to count pixels on");
    if (options_.engine != EngineKind::raster) return choice;
    const bool wants_opencl = options_.reduce == Reduce::opencl || !options_.device.empty();
    choice.options_.engine = options_.reduce == Reduce::openmp ? EngineKind::embree : EngineKind::automatic;
    if (wants_opencl) choice.options_.engine = EngineKind::ray;
    return choice;
}

std::unique_ptr<Backend> EngineChoice::start(EngineKind kind) const {
    if (integrates_)
        return kind == EngineKind::ray
                   ? contour::make_device_engine(options_, options_.engine == EngineKind::automatic)
                   : contour::make_host_engine(options_);
    if (kind == EngineKind::raster) return std::make_unique<raster::RasterEngine>(options_, failed_routes_);
    if (kind == EngineKind::ray)
        return ocl::make_ray_engine(options_, options_.engine == EngineKind::automatic);
    return embree::make_engine(options_);
}

bool EngineChoice::try_to_start(EngineKind kind, Report& report) {
    if (!started_.contains(kind) && !failures_.contains(kind)) {
        try {
            started_.emplace(kind, Started{start(kind)});
        } catch (const Error& error) {
            failures_[kind] =
                fmt::format("{}: {}", integrates_ ? "contours in OpenCL" : name_of(kind), error.what());
        }
    }
    if (started_.contains(kind)) return true;
    report.fallbacks.push_back(failures_[kind]);
    return false;
}

bool EngineChoice::is_worth_a_gpu(double seconds) const {
    return on_all_cores(seconds) >
           (started_.contains(EngineKind::ray) ? seconds_to_set_up_gpu : seconds_to_start_gpu);
}

void EngineChoice::Ranking::add(EngineKind kind, const char* reason) {
    if (std::none_of(begin(), end(), [&](const auto& other) { return other.first == kind; }))
        emplace_back(kind, reason);
}

void EngineChoice::rank_tracers(double seconds, Ranking& ranking) const {
    if (is_worth_a_gpu(seconds)) {
        ranking.add(EngineKind::ray, "the job repays starting the GPU");
        ranking.add(EngineKind::embree, "it is the fastest without a GPU");
    }
    ranking.add(EngineKind::embree, "it is done before a GPU would start");
}

// The whole job counts, so that all who share it choose alike.
EngineChoice::Ranking EngineChoice::rank(const Job& job, bool floats_will_do, EngineKind begun_by) const {
    Ranking ranking;
    if (integrates_) {
        if (is_worth_a_gpu(contour_seconds(job)))
            ranking.add(EngineKind::ray, "a tolerance was given, and the job repays starting the GPU");
        ranking.add(EngineKind::embree, "a tolerance was given");
        return ranking;
    }
    if (begun_by != EngineKind::automatic) ranking.add(begun_by, "it began the job");
    if (!floats_will_do)
        ranking.add(EngineKind::raster, "the scene spans too much for rays in single precision");
    rank_tracers(embree_seconds(job), ranking);
    ranking.add(EngineKind::raster, "no other engine runs");
    return ranking;
}

bool EngineChoice::is_drawing_fastest(const ShadeJob& job) {
    Report ignored;
    const double seconds = raster_seconds(job);
    // Only starting it shows whether it has one, so a short job does not ask.
    if (std::max(seconds, 10.0) > on_all_cores(embree_seconds(job))) return false;
    if (seconds > ray_seconds(job) && try_to_start(EngineKind::ray, ignored)) return false;
    return try_to_start(EngineKind::raster, ignored) &&
           !dynamic_cast<raster::RasterEngine&>(*started_[EngineKind::raster].backend)
                .path()
                .context()
                .is_software();
}

EngineChoice::Ranking EngineChoice::rank(const ShadeJob& job) {
    const bool can_draw = !job.job().receivers().are_sensors();
    Ranking ranking;
    if (can_draw && is_drawing_fastest(job))
        ranking.add(EngineKind::raster, "drawing from each direction is the fastest");
    rank_tracers(embree_seconds(job), ranking);
    if (can_draw) ranking.add(EngineKind::raster, "no other engine runs");
    return ranking;
}

Backend& EngineChoice::choose(const Job& job, Report& report, EngineKind begun_by) {
    const rays::FloatFitness fitness = options_.engine == EngineKind::raster || integrates_
                                           ? rays::FloatFitness{}
                                           : rays::float_fitness(job);
    Backend& backend = take_first([&] { return rank(job, fitness.is_sound(), begun_by); }, report);
    const std::size_t blurred = fitness.is_sound() ? fitness.lost_rows : fitness.blurred_rows;
    if (chosen_ != EngineKind::raster && blurred > 0) {
        report.warnings.push_back(
            fmt::format("{} too small for rays, so far from the middle of the scene; the engine raster keeps "
                        "the precision",
                        counted(blurred, "row")));
    }
    return backend;
}

Backend& EngineChoice::choose(const ShadeJob& job, Report& report) {
    if (const std::size_t lost = rays::float_fitness(job.job()).lost_rows; lost > 0)
        report.warnings.push_back(
            counted(lost, "row") +
            " too small for their shade to be found well, so far from the middle of the scene");
    return take_first([&] { return rank(job); }, report);
}

Backend& EngineChoice::take_first(const std::function<Ranking()>& free_choice, Report& report) {
    const bool is_free = options_.engine == EngineKind::automatic;
    for (const auto& [kind, reason] :
         is_free ? free_choice() : Ranking{{{options_.engine, named_because_}}}) {
        if (!try_to_start(kind, report)) continue;
        chosen_ = kind;
        report.choice = reason;
        report.transport = report.ids = report.context = report.renderer = "none";
        report.channel_order = report.reported_channel_order = "none";
        started_[kind].backend->describe(report);
        return *started_[kind].backend;
    }
    failures_.clear();
    failed_routes_.clear();
    fail(ErrorCode::path_unavailable, "no path is left: {}", fmt::join(report.fallbacks, "; "));
}

void EngineChoice::test_chosen(SelfTest trial, std::size_t batch_divisor) {
    if (integrates_) trial = SelfTest::contours;
    Started& engine = started_.at(chosen_);
    if (engine.passed.contains(trial)) return;
    self_test(*engine.backend, trial, batch_divisor);
    engine.passed.insert(trial);
}

void EngineChoice::drop_chosen(bool for_good) {
    if (for_good && chosen_ == EngineKind::raster) {
        failed_routes_.push_back(
            dynamic_cast<raster::RasterEngine&>(*started_.at(chosen_).backend).path().route());
    } else if (for_good) {
        failures_[chosen_] = fmt::format("{}: it has failed", name_of(chosen_));
    }
    started_.erase(chosen_);
}

}  // namespace nusselt
