#include "backends/live/sweeps.hpp"

#include "base/stopwatch.hpp"
#include "option_names.hpp"

#include <fmt/format.h>

namespace nusselt::live {

namespace {

constexpr std::uint32_t exact_in_floats = 1U << 24U;
constexpr std::size_t min_batch_sites = 1024;
constexpr std::size_t max_trial_sites = 16384;
// A display driver's watchdog ends a launch that takes long.
constexpr double max_batch_seconds = 0.05;
// However long a change takes to arrive, the light must follow it.
constexpr double least_share_for_sweeps = 0.25;
constexpr int max_faults_in_a_row = 3;
constexpr std::size_t max_lines = 20;

bool has_met_surfaces(const PatchLight& mean) {
    return mean.gathered.w > 0 && mean.shares.y < 0.99F;
}

// Both trace the same rays, but a few graze an edge and go another way. The open sky is easy to get right.
bool agree(std::span<const PatchLight> found, std::span<const PatchLight> known) {
    const auto is_near = [](const glm::vec4& a, const glm::vec4& b) {
        return glm::distance(glm::vec3(a), glm::vec3(b)) <= 0.01F * glm::length(glm::vec3(b));
    };
    std::size_t unlike = 0;
    for (std::size_t i = 0; i < known.size(); ++i) {
        const bool is_alike =
            is_near(found[i].gathered, known[i].gathered) && is_near(found[i].direct, known[i].direct);
        unlike += is_alike && found[i].direct.w == known[i].direct.w ? 0 : 1;
    }
    const auto telling = static_cast<std::size_t>(std::ranges::count_if(known, has_met_surfaces));
    return 5 * unlike <= std::min(known.size(), telling + known.size() / 20 + 20);
}

}  // namespace

bool names_opencl(const EngineOptions& options) {
    return options.engine == EngineKind::ray || options.reduce == Reduce::opencl ||
           options.transport == Transport::gl_sharing || options.transport == Transport::external_memory;
}

bool names_cpu(const EngineOptions& options) {
    return options.engine == EngineKind::embree || options.reduce == Reduce::openmp;
}

void Sweeps::load(const LiveScene& scene, std::vector<PatchLight> means, double rays) {
    scene_ = &scene;
    means_ = std::move(means);
    next_patch_ = 0;
    ++next_site_;
    rays_ = rays;
}

void Sweeps::unload() {
    sweeper_.reset();
    scene_ = nullptr;
    are_means_stale_ = false;
}

void Sweeps::note_change() {
    epoch_ = epoch_ % (exact_in_floats - 1) + 1;
    rays_ = 0;
}

void Sweeps::note(const std::string& line) {
    if (fallbacks_.size() < max_lines) fallbacks_.push_back(line);
}

Sweep Sweeps::stamped(Sweep sweep, std::size_t first, std::size_t count) {
    sweep.first_patch = to_index(first);
    sweep.patch_count = to_index(count);
    sweep.site = next_site_;
    sweep.epoch = epoch_;
    sweep.stamp = stamp_ = stamp_ % (exact_in_floats - 1) + 1;
    return sweep;
}

// The self-test is a sweep of the scene itself, on the device and on the CPU. It times both, too. Until a
// ray meets a surface it proves little, and is repeated after each change.
void Sweeps::try_device(const Sweep& sweep) {
    const std::size_t count = std::min(means_.size(), max_trial_sites);
    std::vector<PatchLight> fresh = means_;
    for (PatchLight& mean : fresh) mean.shares.z = 0;
    const std::array sweepers{make_opencl_sweeper(queue_.value(), *scene_, fresh),
                              make_embree_sweeper(*scene_, fresh)};
    std::array<double, 2> seconds{};
    // The second shows what the first has sent on, and is not slowed by a driver that compiles late.
    for (std::uint32_t round = 0; round < 2; ++round) {
        Sweep trial = stamped(sweep, 0, count);
        trial.site += round;
        for (std::size_t i = 0; i < 2; ++i) {
            sweepers[i]->catch_up();
            Stopwatch watch;
            sweepers[i]->run(trial);
            seconds[i] = watch.lap();
        }
    }
    std::vector<PatchLight> known = sweepers[1]->means();
    known.resize(count);
    if (!agree(sweepers[0]->means(), known))
        fail(FaultKind::unfit, "the self-test got other light than the CPU");
    // Starting a launch takes up to a millisecond, however fast the device is.
    if (!names_opencl(options_) && seconds[0] > 2 * seconds[1] + 2e-3)
        fail(FaultKind::unfit, "it took {:.1f} ms where the CPU took {:.1f}", 1e3 * seconds[0],
             1e3 * seconds[1]);
    is_device_proven_ = std::ranges::any_of(known, has_met_surfaces);
    tried_epoch_ = epoch_;
}

void Sweeps::start(const Sweep& sweep) {
    is_on_cpu_ = is_on_cpu_ || names_cpu(options_);
    if (!is_on_cpu_ && !queue_) {
        const std::vector<cl::Device> devices =
            ocl::guarded([&] { return ocl::list_devices(options_.device); });
        is_on_cpu_ = !names_opencl(options_) &&
                     (devices_tried_ >= devices.size() || !ocl::is_gpu(devices[devices_tried_]));
        if (!is_on_cpu_) ocl::guarded([&] { queue_.emplace(devices.at(devices_tried_)); });
    }
    if (is_on_cpu_) {
        sweeper_ = make_embree_sweeper(*scene_, means_);
    } else {
        if (!is_device_proven_) try_device(sweep);
        sweeper_ = make_opencl_sweeper(queue_.value(), *scene_, means_);
    }
    sites_each_second_ = 0;
}

void Sweeps::recover(const Error& error) {
    const auto* fault = dynamic_cast<const Fault*>(&error);
    const FaultKind kind = fault != nullptr ? fault->kind() : FaultKind::unfit;
    const bool leaves = kind == FaultKind::unfit || ++faults_in_a_row_ >= max_faults_in_a_row;
    const std::string device = queue_ ? ocl::name_of(queue_->device) : "OpenCL";
    note(fmt::format("live light on {} failed ({}): {}", device,
                     leaves                         ? "that device is not used again"
                     : kind == FaultKind::lost_work ? "done again"
                                                    : "done again in a new context",
                     error.what()));
    try {
        if (are_means_stale_) means_ = sweeper_->means();
    } catch (const Error&) {
        // The light that was last fetched is old, and must not count for much.
        note_change();
    }
    are_means_stale_ = false;
    sweeper_.reset();
    if (kind != FaultKind::lost_work || leaves) {
        is_on_cpu_ = leaves && !queue_ && !names_opencl(options_);
        queue_.reset();
    }
    if (!leaves) return;
    faults_in_a_row_ = 0;
    is_device_proven_ = false;
    if (names_opencl(options_))
        fail(error.code() == ErrorCode::path_unavailable ? error.code() : ErrorCode::path_failed, "{}",
             fmt::join(fallbacks_, "\n"));
    ++devices_tried_;
}

void Sweeps::run(Sweep sweep, double seconds) {
    for (;;) {
        try {
            if (!sweeper_) start(sweep);
            if (!is_on_cpu_ && !is_device_proven_ && tried_epoch_ != epoch_) try_device(sweep);
            Stopwatch watch;
            sweeper_->catch_up();
            const double left = std::max(seconds - watch.lap(), least_share_for_sweeps * seconds);
            const double fitting = sites_each_second_ * std::clamp(left, 0.0, max_batch_seconds);
            const std::size_t count = std::min(std::max(static_cast<std::size_t>(fitting), min_batch_sites),
                                               means_.size() - next_patch_);
            are_means_stale_ = true;
            sweeper_->run(stamped(sweep, next_patch_, count));
            // A small batch underrates the device, so the rate only sinks slowly.
            sites_each_second_ = std::max(static_cast<double>(count) / watch.lap(), 0.9 * sites_each_second_);
            rays_ += static_cast<double>(RAYS_PER_SITE * count) / static_cast<double>(means_.size());
            next_patch_ = (next_patch_ + count) % means_.size();
            if (next_patch_ == 0) ++next_site_;
            faults_in_a_row_ = 0;
            return;
        } catch (const Error& error) {
            if (is_on_cpu_) throw;
            recover(error);
        }
    }
}

const std::vector<PatchLight>& Sweeps::means() {
    try {
        if (are_means_stale_) means_ = sweeper_->means();
        are_means_stale_ = false;
    } catch (const Error& error) {
        recover(error);
    }
    return means_;
}

const cl::Buffer* Sweeps::means_in(const cl::Context& context) const {
    return sweeper_ && !is_on_cpu_ && queue_ && queue_->context() == context() ? sweeper_->means_on_device()
                                                                               : nullptr;
}

void Sweeps::describe(Report& report) const {
    const bool is_on_device = !is_on_cpu_ && queue_;
    report.engine = name_of(is_on_device ? EngineKind::ray : EngineKind::embree);
    report.reduce = name_of(is_on_device ? Reduce::opencl : Reduce::openmp);
    report.device = is_on_device ? ocl::name_of(queue_->device) : "CPU, Embree";
    report.choice = options_.engine == EngineKind::raster           ? "live light needs rays"
                    : names_cpu(options_) || names_opencl(options_) ? "it was named"
                    : is_on_device                                  ? "a GPU passed the self-test"
                                                                    : "no GPU does better";
    report.fallbacks = fallbacks_;
}

}  // namespace nusselt::live
