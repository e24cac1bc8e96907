#include "engine/backend_chooser.hpp"

#include "backends/beams/beam_backend.hpp"
#include "backends/contour/contour_backend.hpp"
#include "backends/embree/embree_backend.hpp"
#include "backends/raster/raster_backend.hpp"
#include "backends/ray/ray_backend.hpp"
#include "base/fail.hpp"
#include "base/text.hpp"
#include "option_names.hpp"

#include <fmt/ranges.h>
#include <omp.h>

namespace nusselt {

namespace {

constexpr std::array backend_types{&raster::backend, &ocl::ray_backend, &embree::backend,
                                   &contour::opencl_backend, &contour::openmp_backend};

// Null if that engine cannot do the job.
const BackendType* type_for(EngineKind engine, const Job& job) {
    const auto* found =
        std::find_if(backend_types.begin(), backend_types.end(),
                     [&](const BackendType* type) { return type->engine == engine && type->can_do(job); });
    return found == backend_types.end() ? nullptr : *found;
}

// These times come from the benchmarks named auto/* and solar/*. The whole job counts, so that all who share
// it choose alike.
constexpr double seconds_to_start_gpu = 0.3;
constexpr double seconds_to_set_up_gpu = 0.005;

double cpu_seconds(const Job& job) {
    // The cost of a ray rises slowly with the depth of the tree.
    const double depth = std::log2(static_cast<double>(job.geometry().mesh.triangles.size()) + 2);
    const double pairs =
        static_cast<double>(job.receivers().size()) * static_cast<double>(job.geometry().cells.size());
    const double on_one_core =
        job.kind() == JobKind::contours
            ? 0.5e-6 * pairs
            : job.whole_ray_count() * (job.kind() == JobKind::shade ? 60e-9 : 80e-9 + 3e-9 * depth);
    return on_one_core / std::min(omp_get_max_threads(), omp_get_num_procs());
}

double shade_seconds_by_gpu_rays(const Job& job) {
    return job.whole_ray_count() * 0.2e-9;
}

double shade_seconds_by_drawing(const Job& job) {
    const auto triangles = static_cast<double>(job.geometry().mesh.triangles.size());
    return 0.5 + static_cast<double>(job.shade().sources.directions.size()) *
                     (150e-6 + 3e-9 * triangles + 0.2e-9 * raster::pixels_for(job, job.whole_target_count()));
}

void warn_of_precision(const Job& job, const BackendType& type, const rays::FloatFitness& fitness,
                       Report& report) {
    const bool is_shade = job.kind() == JobKind::shade;
    const std::size_t rows = is_shade || fitness.is_sound() ? fitness.lost_rows : fitness.blurred_rows;
    if (rows == 0 || !(is_shade || type.has_single_precision)) return;
    report.warnings.push_back(fmt::format(
        "{} too small for {} at that distance from the middle of the scene{}", counted(rows, "row"),
        is_shade ? "accurate shade" : "rays", is_shade ? "" : "; the engine raster keeps the precision"));
}

}  // namespace

BackendChooser::BackendChooser(EngineOptions options) : options_(std::move(options)) {
    const bool wants_raster = options_.transport != Transport::automatic ||
                              options_.reduce != Reduce::automatic || options_.ids != IdEncoding::automatic ||
                              options_.context != GlContext::automatic;
    EngineKind& kind = options_.engine;
    if (kind == EngineKind::automatic && (wants_raster || !options_.device.empty())) {
        kind = wants_raster ? EngineKind::raster : EngineKind::ray;
        named_because_ = wants_raster ? "one of its options was given" : "an OpenCL device was named";
    }
    if (wants_raster && kind != EngineKind::raster) {
        fail(ErrorCode::bad_input,
             "a transport, a reduction, IDs and a context belong to the engine raster, not to {}",
             name_of(kind));
    }
    if (kind == EngineKind::embree && !options_.device.empty())
        fail(ErrorCode::bad_input, "the engine embree takes no OpenCL device");
    for (const BackendType* type : backend_types) {
        if (type->engine == kind && !type->integrates) candidates_[type].backend = type->start({options_});
    }
}

EngineKind BackendChooser::asked_for(const Job& job) const {
    if (options_.engine == EngineKind::automatic || type_for(options_.engine, job) != nullptr)
        return options_.engine;
    if (options_.reduce == Reduce::opencl || !options_.device.empty()) return EngineKind::ray;
    return options_.reduce == Reduce::openmp ? EngineKind::embree : EngineKind::automatic;
}

std::string BackendChooser::why_named(const Job& job) const {
    if (job.kind() != JobKind::contours && asked_for(job) == options_.engine) return named_because_;
    return fmt::format("{}, and this is closest to the options given",
                       job.kind() == JobKind::contours ? "a tolerance was given"
                                                       : "sensors have no area to count pixels on");
}

Backend* BackendChooser::try_to_start(const BackendType& type, bool is_named) {
    Candidate& candidate = candidates_[&type];
    try {
        if (!candidate.backend && candidate.failure.empty())
            candidate.backend = type.start({options_, !is_named, candidate.failed_routes});
    } catch (const Error& error) {
        candidate.failure = error.what();
    }
    return candidate.backend.get();
}

bool BackendChooser::is_drawing_fastest(const Job& job) {
    if (job.kind() != JobKind::shade || !raster::backend.can_do(job)) return false;
    const double seconds = shade_seconds_by_drawing(job);
    // Only starting it shows whether it has one, so a short job does not ask.
    if (std::max(seconds, 10.0) > cpu_seconds(job)) return false;
    if (seconds > shade_seconds_by_gpu_rays(job) && try_to_start(ocl::ray_backend, false) != nullptr)
        return false;
    const Backend* drawing = try_to_start(raster::backend, false);
    return drawing != nullptr && drawing->is_on_gpu();
}

BackendChooser::Ranking BackendChooser::rank(const Job& job, bool floats_will_do, EngineKind begun_by) {
    Ranking ranking;
    const auto add = [&](EngineKind engine, const std::string& reason) {
        const auto is_same = [&](const auto& other) { return other.first == engine; };
        if (type_for(engine, job) != nullptr && std::none_of(ranking.begin(), ranking.end(), is_same))
            ranking.emplace_back(
                engine, (job.kind() == JobKind::contours ? "a tolerance was given, and " : "") + reason);
    };
    add(begun_by, "it began the job");
    if (!floats_will_do && job.kind() != JobKind::shade)
        add(EngineKind::raster, "the scene spans too much for rays in single precision");
    if (is_drawing_fastest(job)) add(EngineKind::raster, "drawing from each direction is the fastest");
    if (cpu_seconds(job) > (candidates_[type_for(EngineKind::ray, job)].backend ? seconds_to_set_up_gpu
                                                                                : seconds_to_start_gpu)) {
        add(EngineKind::ray, "the job is large enough for the GPU to be faster");
        add(EngineKind::embree, "it is the fastest without a GPU");
    }
    add(EngineKind::embree, "it is done before a GPU would start");
    add(EngineKind::raster, "no other engine runs");
    return ranking;
}

Backend& BackendChooser::choose(const Job& job, Report& report, EngineKind begun_by) {
    const EngineKind named = asked_for(job);
    const bool is_named = named != EngineKind::automatic;
    const bool may_use_floats =
        job.kind() == JobKind::shade || (job.kind() != JobKind::contours && named != EngineKind::raster);
    const rays::FloatFitness fitness = may_use_floats ? rays::float_fitness(job) : rays::FloatFitness{};
    for (const auto& [engine, reason] :
         is_named ? Ranking{{named, why_named(job)}} : rank(job, fitness.is_sound(), begun_by)) {
        chosen_ = type_for(engine, job);
        Backend* backend = try_to_start(*chosen_, is_named);
        if (backend == nullptr) {
            report.fallbacks.push_back(fmt::format("{}: {}", chosen_->id, candidates_[chosen_].failure));
            continue;
        }
        report.choice = reason;
        report.transport = report.ids = report.context = report.renderer = "none";
        report.channel_order = report.reported_channel_order = "none";
        backend->describe(report);
        warn_of_precision(job, *chosen_, fitness, report);
        if (job.kind() == JobKind::shade && named != options_.engine)
            report.fallbacks.emplace_back("raster: sensors have no area to count pixels on");
        return *backend;
    }
    for (auto& [type, candidate] : candidates_) {
        candidate.failure.clear();
        candidate.failed_routes.clear();
    }
    fail(ErrorCode::path_unavailable, "no path is left: {}", fmt::join(report.fallbacks, "; "));
}

void BackendChooser::test_chosen(JobKind kind, std::size_t batch_divisor) {
    Candidate& candidate = candidates_.at(chosen_);
    if (candidate.passed.contains(kind)) return;
    self_test(*candidate.backend, kind, batch_divisor);
    candidate.passed.insert(kind);
}

void BackendChooser::drop_chosen(bool for_good) {
    Candidate& candidate = candidates_.at(chosen_);
    const std::optional<std::string> route = candidate.backend->route();
    if (for_good && route) candidate.failed_routes.push_back(*route);
    if (for_good && !route) candidate.failure = "it has failed";
    candidate.backend.reset();
    candidate.passed.clear();
}

}  // namespace nusselt
