#include "engine/backend_chooser.hpp"

#include "backends/contour/contour_backend.hpp"
#include "backends/embree/embree_backend.hpp"
#include "backends/raster/raster_backend.hpp"
#include "backends/ray/ray_backend.hpp"
#include "base/fail.hpp"
#include "base/machine.hpp"
#include "base/text.hpp"
#include "device/cl/device.hpp"
#include "engine/job_cost.hpp"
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

// These come from the benchmarks named auto/*.
constexpr double seconds_to_start_gpu = 0.3;
constexpr double seconds_to_set_up_gpu = 0.005;
// That of a large GPU, so that one that has not been measured gets its turn.
constexpr double untried_gpu_speed = 400;
// How much more a GPU gains on rays than on pairs, where the host does a part.
constexpr double rays_over_pairs = 20;

std::string why_not_drawn(const Job& job) {
    if (job.options().tolerance) return "hemicubes cannot reach a tolerance";
    return job.is_specular() ? "only rays can be followed through glass and translucent surfaces"
                             : "sensors have no area to count pixels on";
}

int working_cores() {
    return std::min(omp_get_max_threads(), usable_cores());
}

void warn_of_precision(const Job& job, const BackendType& type, const rays::FloatFitness& fitness,
                       Report& report) {
    const bool is_shade = job.kind() == JobKind::shade;
    const std::size_t rows = is_shade || fitness.is_sound() ? fitness.lost_rows : fitness.blurred_rows;
    if (rows == 0 || !(is_shade || type.has_single_precision)) return;
    if (job.options().tolerance) {
        report.warnings.push_back(fmt::format(
            "{} may miss the tolerance: rays have single precision, {}", counted(rows, "row"),
            *job.options().tolerance < least_traced_tolerance
                ? "and go no lower than 1e-5"
                : "and such a row is too narrow or too near to other faces for the size of the scene"));
        return;
    }
    const bool are_sensors = job.receivers().are_sensors();
    report.warnings.push_back(fmt::format(
        "{} too {} for {} at that distance from the middle of the scene{}",
        counted(rows, are_sensors ? "sensor" : "row"), are_sensors ? "near to other faces" : "small",
        is_shade ? "accurate shade" : "rays", is_shade ? "" : "; the engine raster keeps the precision"));
}

}  // namespace

BackendChooser::BackendChooser(EngineOptions options)
    : options_(std::move(options)),
      speeds_(options_.engine == EngineKind::automatic ? cache_folder() : std::filesystem::path()) {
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
        if (type->engine == kind && !type->integrates) candidates_[{type}].backend = type->start({options_});
    }
}

EngineKind BackendChooser::asked_for(const Job& job) const {
    if (options_.engine == EngineKind::automatic || type_for(options_.engine, job) != nullptr)
        return options_.engine;
    if (options_.reduce == Reduce::opencl || !options_.device.empty()) return EngineKind::ray;
    return options_.reduce == Reduce::openmp ? EngineKind::embree : EngineKind::automatic;
}

std::string BackendChooser::why_named(const Job& job) const {
    if (asked_for(job) == options_.engine) return named_because_;
    return fmt::format("{}, and this is closest to the options given", why_not_drawn(job));
}

Backend* BackendChooser::try_to_start(const Path& path, bool is_named) {
    Candidate& candidate = candidates_[path];
    if (candidate.backend || !candidate.failure.empty()) return candidate.backend.get();
    candidate.options = options_;
    if (path.gpu > 0) candidate.options.device = std::to_string(path.gpu);
    try {
        candidate.backend = path.type->start({candidate.options, !is_named, candidate.failed_routes});
    } catch (const Error& error) {
        candidate.failure = error.what();
    }
    return candidate.backend.get();
}

const std::vector<std::string>& BackendChooser::gpus() {
    if (gpus_) return *gpus_;
    gpus_.emplace();
    try {
        ocl::guarded([&] {
            for (const cl::Device& device : ocl::list_devices("")) {
                if (ocl::is_gpu(device)) gpus_->push_back(ocl::name_of(device));
            }
        });
    } catch (const Error&) {
        // Trying to start the first one puts the cause in the report.
    }
    return *gpus_;
}

std::string BackendChooser::hardware_of(const Path& path) {
    if (path.type->engine == EngineKind::embree) return counted(working_cores(), "core");
    return path.gpu < gpus().size() ? fmt::format("GPU {}, {}", path.gpu, gpus()[path.gpu]) : "no GPU";
}

std::string BackendChooser::speed_key(const Job& job, const Path& path) {
    return fmt::format("{}{} on {}{}", path.type->id, job.kind() == JobKind::shade ? " shade" : "",
                       hardware_of(path),
                       options_.memory_budget ? fmt::format(" in {} bytes", *options_.memory_budget) : "");
}

double BackendChooser::seconds_to_start(const Path& path) {
    if (path.type->engine == EngineKind::embree) return 0;
    return candidates_[path].backend ? seconds_to_set_up_gpu : seconds_to_start_gpu;
}

double BackendChooser::expected_seconds(const Job& job, const Path& path, double work) {
    const double untried = path.type->engine == EngineKind::embree ? working_cores() : untried_gpu_speed;
    return seconds_to_start(path) + work / speeds_.of(speed_key(job, path)).value_or(untried);
}

std::vector<BackendChooser::Path> BackendChooser::by_speed(const Job& job, double work) {
    std::vector<Path> paths;
    for (std::size_t gpu = 0; gpu < gpus().size(); ++gpu)
        paths.push_back({type_for(EngineKind::ray, job), gpu});
    paths.push_back({type_for(EngineKind::embree, job)});
    std::stable_sort(paths.begin(), paths.end(), [&](const Path& a, const Path& b) {
        return expected_seconds(job, a, work) < expected_seconds(job, b, work);
    });
    return paths;
}

bool BackendChooser::is_drawing_fastest(const Job& job) {
    if (job.kind() != JobKind::shade || !raster::backend.can_do(job)) return false;
    const double seconds = shade_seconds_by_drawing(job);
    // Only starting it shows whether it has one, so a short job does not ask.
    if (std::max(seconds, 10.0) > core_seconds(job) / working_cores()) return false;
    if (seconds > shade_seconds_by_gpu_rays(job) && try_to_start({&ocl::ray_backend}, false) != nullptr)
        return false;
    const Backend* drawing = try_to_start({&raster::backend}, false);
    return drawing != nullptr && drawing->is_on_gpu();
}

std::vector<BackendChooser::Choice> BackendChooser::rank(const Job& job, bool floats_will_do,
                                                         EngineKind begun_by) {
    std::vector<Choice> ranking;
    const auto add_path = [&](const Path& path, const std::string& reason, bool is_by_speed) {
        const auto is_same = [&](const Choice& other) { return other.path == path; };
        if (path.type != nullptr && std::none_of(ranking.begin(), ranking.end(), is_same))
            ranking.push_back({path, reason, is_by_speed});
    };
    const auto add = [&](EngineKind engine, const std::string& reason) {
        add_path({type_for(engine, job)}, reason, false);
    };
    add(begun_by, "it began the job");
    if (!floats_will_do && job.kind() != JobKind::shade)
        add(EngineKind::raster, "the scene spans too much for rays in single precision");
    if (is_drawing_fastest(job)) add(EngineKind::raster, "drawing from each direction is the fastest");

    const double work = core_seconds(job);
    const Path cpu{type_for(EngineKind::embree, job)};
    const Path first_gpu{type_for(EngineKind::ray, job)};
    double soonest_gpu = seconds_to_start(first_gpu);
    for (std::size_t gpu = 1; gpus_ && gpu < gpus_->size(); ++gpu)
        soonest_gpu = std::min(soonest_gpu, seconds_to_start({first_gpu.type, gpu}));
    if (expected_seconds(job, cpu, work) > soonest_gpu) {
        const std::string worth_a_gpu = "the job is large enough for the GPU to be faster";
        if (gpus().empty()) add_path(first_gpu, worth_a_gpu, true);
        const std::vector<Path> paths = by_speed(job, work);
        const bool beats_gpus = paths.size() > 1 && paths[0] == cpu;
        if (beats_gpus && speeds_.of(speed_key(job, paths[1])))
            add_path(cpu, fmt::format("by its measured speed, {} would take longer", hardware_of(paths[1])),
                     true);
        if (beats_gpus) add_path(cpu, "it is done before a GPU would start", true);
        for (const Path& path : paths)
            add_path(path, path == cpu ? "it is the fastest without a GPU" : worth_a_gpu, true);
    }
    add_path(cpu, "it is done before a GPU would start", true);
    add(EngineKind::raster, "no other engine runs");
    return ranking;
}

std::vector<BackendChooser::Worker> BackendChooser::workers_for_tolerance(const Job& job, double least_work) {
    const EngineKind named = asked_for(job);
    if (named != EngineKind::automatic) {
        const Backend* tracer =
            try_to_start({named == EngineKind::ray ? &ocl::ray_backend : &embree::backend}, true);
        if (tracer == nullptr || !tracer->is_on_gpu()) return {{named, 0, 1, 1}};
        return {{named, 0, untried_gpu_speed, 2 * untried_gpu_speed / rays_over_pairs}};
    }
    const double cores = working_cores();
    std::vector<Worker> workers{{EngineKind::embree, 0, cores, cores}};
    if (least_work / cores <= seconds_to_start_gpu) return workers;
    for (std::size_t gpu = 0; gpu < std::max<std::size_t>(gpus().size(), 1); ++gpu) {
        const double speed = speeds_.of(speed_key(job, {&ocl::ray_backend, gpu})).value_or(untried_gpu_speed);
        workers.push_back({EngineKind::ray, gpu, speed, speed / rays_over_pairs + cores / 2});
    }
    return workers;
}

// The estimates are too rough to time a path against. For a named engine they depend on nothing but the job
// and the device.
std::vector<BackendChooser::Choice> BackendChooser::rank_for_tolerance(const Job& job,
                                                                       const rays::FloatFitness& fitness) {
    const bool is_named = asked_for(job) != EngineKind::automatic;
    const double by_pairs =
        job.sky() == nullptr ? core_seconds_by_pairs(job) : std::numeric_limits<double>::infinity();
    const double by_rays = core_seconds(job);
    // Pairs are the more exact, most of all where floats are not enough.
    const double handicap = by_pairs < 1 ? 1e9 : fitness.blurred_rows > 0 ? 10 : 1;
    const char* condition = is_named ? " with the engine that was asked for" : "";
    std::multimap<double, Choice> ranking;
    for (const auto& [engine, gpu, ray_speed, pair_speed] :
         workers_for_tolerance(job, std::min(by_pairs, by_rays))) {
        for (const BackendType* type : backend_types) {
            if (type->engine != engine || !type->can_do(job)) continue;
            const Path path{type, gpu};
            const auto [method, seconds, weight] =
                type->integrates ? std::tuple("integrating pairs", by_pairs / pair_speed, 1.0)
                                 : std::tuple("tracing rays", by_rays / ray_speed, handicap);
            ranking.emplace(
                seconds * weight + (is_named ? 0 : seconds_to_start(path)),
                Choice{path, fmt::format("{} should reach the tolerance soonest{}", method, condition), false,
                       seconds});
        }
    }
    std::vector<Choice> choices;
    choices.reserve(ranking.size());
    for (const auto& [seconds, choice] : ranking) choices.push_back(choice);
    return choices;
}

Backend& BackendChooser::choose(const Job& job, Report& report, EngineKind begun_by) {
    const EngineKind named = asked_for(job);
    const bool is_named = named != EngineKind::automatic;
    const bool may_use_floats = job.kind() == JobKind::shade || named != EngineKind::raster;
    const rays::FloatFitness fitness = may_use_floats ? rays::float_fitness(job) : rays::FloatFitness{};
    const std::vector<Choice> choices = job.options().tolerance ? rank_for_tolerance(job, fitness)
                                        : is_named
                                            ? std::vector<Choice>{{{type_for(named, job)}, why_named(job)}}
                                            : rank(job, fitness.is_sound(), begun_by);
    for (const Choice& choice : choices) {
        chosen_ = choice;
        Backend* backend = try_to_start(choice.path, is_named);
        if (backend == nullptr) {
            report.fallbacks.push_back(
                fmt::format("{}: {}", choice.path.type->id, candidates_[choice.path].failure));
            continue;
        }
        report.choice = choice.reason;
        report.transport = report.ids = report.context = report.renderer = report.rasteriser = "none";
        report.channel_order = report.reported_channel_order = "none";
        backend->describe(report);
        warn_of_precision(job, *choice.path.type, fitness, report);
        if (!job.options().tolerance && named != options_.engine)
            report.fallbacks.push_back("raster: " + why_not_drawn(job));
        return *backend;
    }
    for (auto& [path, candidate] : candidates_) {
        candidate.failure.clear();
        candidate.failed_routes.clear();
    }
    fail(ErrorCode::path_unavailable, "no path is left: {}", fmt::join(report.fallbacks, "; "));
}

void BackendChooser::test_chosen(JobKind kind, std::size_t batch_divisor) {
    Candidate& candidate = candidates_.at(chosen_.path);
    if (chosen_.path.type->integrates) kind = JobKind::contours;
    if (candidate.passed.contains(kind)) return;
    self_test(*candidate.backend, kind, batch_divisor);
    candidate.passed.insert(kind);
}

std::optional<std::string> BackendChooser::time_chosen(const Job& job, double work_done, double seconds,
                                                       double work_left) {
    if (!chosen_.is_by_speed) return {};
    speeds_.note(speed_key(job, chosen_.path), work_done / seconds);
    // Speeds differ from scene to scene, and a change of path has its own costs.
    const double staying = expected_seconds(job, chosen_.path, work_left);
    const double worth_leaving = std::min(staying / 1.5, staying - 0.5);
    if (worth_leaving <= 0) return {};
    for (const Path& path : by_speed(job, work_left)) {
        if (!candidates_[path].failure.empty() || expected_seconds(job, path, work_left) >= worth_leaving)
            continue;
        return fmt::format("{} on {} would have taken {:.1f} s more, so the rest went to {}",
                           chosen_.path.type->id, hardware_of(chosen_.path), staying, hardware_of(path));
    }
    return {};
}

void BackendChooser::drop_chosen(bool for_good) {
    Candidate& candidate = candidates_.at(chosen_.path);
    const std::optional<std::string> route = candidate.backend->route();
    if (for_good && route) candidate.failed_routes.push_back(*route);
    if (for_good && !route) candidate.failure = "it has failed";
    candidate.backend.reset();
    candidate.passed.clear();
}

}  // namespace nusselt
