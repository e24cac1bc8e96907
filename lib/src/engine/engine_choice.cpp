#include "engine/engine_choice.hpp"

#include "cl/ray_engine.hpp"
#include "embree/embree_engine.hpp"
#include "raster/raster_engine.hpp"
#include "rays/ray_backend.hpp"
#include "util/fail.hpp"
#include "util/option_names.hpp"
#include "util/text.hpp"

#include <unistd.h>

namespace nusselt {

namespace {

// From the benchmarks named auto/*.
constexpr double seconds_to_start_gpu = 0.3;
constexpr double seconds_to_set_up_gpu = 0.005;

std::size_t rays_per_view(const Job& job) {
    return rays::rays_per_view(rays::RayBackend::usual_resolution_for(job));
}

// On one core. The cost of a ray rises slowly with the depth of the tree.
double embree_seconds(const Job& job) {
    const auto rays = static_cast<double>(job.whole_view_count()) * static_cast<double>(rays_per_view(job));
    const double depth = std::log2(static_cast<double>(job.geometry().mesh.triangles.size()) + 2);
    return rays * (80e-9 + 3e-9 * depth);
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
    if (kind != EngineKind::automatic) started_[kind] = start(kind);
}

std::unique_ptr<Backend> EngineChoice::start(EngineKind kind) const {
    if (kind == EngineKind::raster) return std::make_unique<raster::RasterEngine>(options_);
    if (kind == EngineKind::ray)
        return ocl::make_ray_engine(options_, options_.engine == EngineKind::automatic);
    return embree::make_engine(options_);
}

Backend* EngineChoice::try_to_start(EngineKind kind, Report& report) {
    if (!started_.contains(kind) && !failures_.contains(kind)) {
        try {
            started_.emplace(kind, start(kind));
        } catch (const Error& error) {
            failures_[kind] = fmt::format("{}: {}", name_of(kind), error.what());
        }
    }
    if (started_.contains(kind)) return started_[kind].get();
    report.fallbacks.push_back(failures_[kind]);
    return nullptr;
}

// The whole job and the whole machine count, so that all who share a job choose alike.
bool EngineChoice::is_worth_a_gpu(const Job& job) const {
    const auto cores =
        static_cast<double>(options_.threads ? *options_.threads : sysconf(_SC_NPROCESSORS_ONLN));
    return embree_seconds(job) / cores >
           (started_.contains(EngineKind::ray) ? seconds_to_set_up_gpu : seconds_to_start_gpu);
}

Backend& EngineChoice::choose(const Job& job, Report& report) {
    const auto because = [&](Backend& backend, std::string_view reason) -> Backend& {
        report.choice = reason;
        return backend;
    };
    if (options_.engine == EngineKind::raster) return because(*started_[EngineKind::raster], named_because_);

    const bool automatic = options_.engine == EngineKind::automatic;
    const rays::FloatFitness fitness = rays::float_fitness(job, rays_per_view(job));
    if (automatic && !fitness.is_sound()) {
        if (Backend* raster = try_to_start(EngineKind::raster, report))
            return because(*raster, "the scene spans too much for rays in single precision");
    }
    if (const std::size_t rows = fitness.is_sound() ? fitness.lost_rows : fitness.blurred_rows; rows > 0) {
        report.warnings.push_back(
            fmt::format("{} too small for rays, so far from the middle of the scene; the engine raster keeps "
                        "the precision",
                        counted(rows, "row")));
    }
    if (!automatic) return because(*started_[options_.engine], named_because_);

    const bool worth_a_gpu = is_worth_a_gpu(job);
    if (Backend* ray = worth_a_gpu ? try_to_start(EngineKind::ray, report) : nullptr)
        return because(*ray, "the job repays starting the GPU");
    if (Backend* embree = try_to_start(EngineKind::embree, report)) {
        return because(
            *embree, worth_a_gpu ? "it is the fastest without a GPU" : "it is done before a GPU would start");
    }
    if (Backend* raster = try_to_start(EngineKind::raster, report))
        return because(*raster, "no other engine starts");
    fail(ErrorCode::path_unavailable, "no engine starts: {}; {}", failures_[EngineKind::embree],
         failures_[EngineKind::raster]);
}

}  // namespace nusselt
