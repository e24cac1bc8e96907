#include "backends/ray/ray_backend.hpp"

#include "backends/beams/beam_backend.hpp"
#include "backends/ray/opencl_shade.hpp"
#include "backends/ray/tile_pipeline.hpp"
#include "base/machine.hpp"
#include "option_names.hpp"

namespace nusselt::ocl {

namespace {

constexpr std::size_t default_budget = 2048 * mebibyte;

struct RayScene {
    DeviceScene scene;
    KeptRays kept{};
};

class RayBackend final : public rays::BeamBackend {
public:
    RayBackend(const cl::Device& device, std::optional<std::size_t> budget)
        : queue_(device),
          name_(name_of(device)),
          max_buffer_(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()),
          has_doubles_(has_extension(device, "cl_khr_fp64")),
          budget_(budget.value_or(
              is_gpu(device)
                  ? std::min<std::size_t>(default_budget, device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>() / 4)
                  : default_budget / 16)) {}

    // Each is built when it is first needed.
    TraceKernels& kernels(TraceKernels::Variant variant) {
        std::optional<TraceKernels>& built = kernels_[variant];
        return built ? *built : built.emplace(queue_, variant);
    }

private:
    void describe(Report& report) const override {
        report.engine = name_of(EngineKind::ray);
        report.reduce = name_of(Reduce::opencl);
        report.device = name_;
    }

    [[nodiscard]] bool is_on_gpu() const override { return is_gpu(queue_.device); }

    [[nodiscard]] bool multiplies() const override { return has_doubles_; }

    RayScene& resident(const Job& job) {
        std::optional<RayScene>& resident = scenes_.of(job.prepared());
        if (!resident) resident.emplace(RayScene{{queue_, builder_, job}});
        resident->scene.update(queue_, job.geometry());
        return *resident;
    }

    void load(const Job& job) override {
        guarded([&] { resident(job).scene.tables_for(queue_, job); });
    }

    void trace_rows(const Task& task, const RowSink& sink, Report& report) override {
        const Job& job = task.job;
        Stopwatch watch;
        RayScene& own = *guarded([&] { return &resident(job); });
        const TraceSetup setup = guarded([&] {
            if (!workspace_) workspace_.emplace(queue_, is_on_gpu() ? 4 : 3);
            if (task.operand != nullptr && !gather_) gather_ = make_gather_kernel(queue_);
            return TraceSetup{task,
                              queue_,
                              *workspace_,
                              kernels(job.is_specular()      ? TraceKernels::specular
                                      : job.sky() != nullptr ? TraceKernels::sky
                                                             : TraceKernels::plain),
                              own.scene,
                              own.scene.tables_for(queue_, job),
                              std::min(budget_ / workspace_->lanes.size(), max_buffer_) / task.batch_divisor};
        });
        report.seconds["setup"] += watch.lap();
        try {
            if (task.operand == nullptr) return trace_to_rows(setup, sink, report.seconds);
            trace_to_product(setup, *gather_, own.kept, hit_room(task), sink, report);
        } catch (...) {
            workspace_.reset();
            own.kept = {};
            throw;
        }
    }

    [[nodiscard]] std::size_t hit_room(const Task& task) const {
        if (task.operand->hits_key.empty() || task.batch_divisor > 1) return 0;
        const std::size_t half = queue_.device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>() / 2;
        return is_on_gpu() ? half : std::min(half, available_memory() / 2);
    }

    std::unique_ptr<rays::ShadeTracer> make_shade_tracer(const Task& task) override {
        return guarded([&] {
            if (shade_program_() == nullptr) shade_program_ = build_shade_program(queue_);
            const auto make = [&](const DeviceScene& scene) {
                return ocl::make_shade_tracer(queue_, shade_program_, scene, task,
                                              std::min(budget_, max_buffer_));
            };
            const std::vector<float>& transmittance = task.job.shade().transmittance;
            return transmittance.empty() ? make(resident(task.job).scene)
                                         : make({queue_, builder_, task.job, transmittance});
        });
    }

    Queue queue_;
    std::string name_;
    std::size_t max_buffer_;
    bool has_doubles_;
    std::size_t budget_;
    embree::Device builder_;
    std::array<std::optional<TraceKernels>, 3> kernels_;
    std::optional<Kernel> gather_;
    cl::Program shade_program_;
    Residents<RayScene> scenes_;
    std::optional<Workspace> workspace_;
};

std::unique_ptr<Backend> start_ray_backend(const Startup& startup) {
    return guarded([&] {
        auto started = std::make_unique<RayBackend>(choose_device(startup.options.device, startup.needs_gpu),
                                                    startup.options.memory_budget);
        // An engine that is named must show at once that it can run.
        if (!startup.needs_gpu) started->kernels(TraceKernels::plain);
        return started;
    });
}

}  // namespace

constexpr BackendType ray_backend{.id = "ray",
                                  .engine = EngineKind::ray,
                                  .traces_passes = true,
                                  .shades_sensors = true,
                                  .follows_rays = true,
                                  .has_single_precision = true,
                                  .start = start_ray_backend};

}  // namespace nusselt::ocl
