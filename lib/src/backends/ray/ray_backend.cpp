#include "backends/ray/ray_backend.hpp"

#include "backends/beams/beam_backend.hpp"
#include "backends/ray/flat_bvh.hpp"
#include "backends/ray/opencl_shade.hpp"
#include "backends/sums/device_sums.hpp"
#include "job/rows/verify.hpp"
#include "kernels/cl/bvh.cl.hpp"
#include "kernels/cl/trace.cl.hpp"
#include "option_names.hpp"

namespace nusselt::ocl {

namespace {

using rays::Beam;

constexpr std::size_t default_budget = 2048 * mebibyte;
constexpr std::size_t max_beams = 32768;
constexpr std::size_t max_rays = 1U << 20U;
// One work item sums a slot over all of a segment's beams.
constexpr std::size_t max_beams_in_segment = 64;
// So many runs of tiles fill a large GPU several times over.
constexpr std::size_t enough_runs = 32768;
constexpr std::size_t max_run_tiles = 16;

cl::Program build_tracer(const Queue& queue, bool with_sky) {
    using namespace rays;
    return RowSums::build_with(
        queue, fmt::format("{}\n#line 1\n{}", kernels::bvh_cl, kernels::trace_cl),
        fmt::format("-DMAX_DEPTH={} -DEDGE_MARGIN={:e}f -DNUDGE_SCALE={:e}f -DNUDGE_X={:e}f -DNUDGE_Y={:e}f "
                    "-DTILE_RAYS={}u{}",
                    embree::FlatBvh::max_depth, edge_margin, nudge_scale, nudge_x, nudge_y, tile_rays,
                    with_sky ? " -DSKY" : ""));
}

// Half of the budget goes to the beams' sums, and half to the entries of rows.
BatchLimits limits_for(const Task& task, std::size_t budget, std::size_t max_buffer) {
    const Job& job = task.job;
    const std::size_t slots = job.columns().slots().count();
    const std::size_t share = std::min(budget / 2, max_buffer);
    const std::size_t job_rays = task.view_count() * task.effort.directions_per_view();
    const std::size_t likely_beams = 2 * job.geometry().cells.size() + task.row_count() + job_rays / max_rays;
    const std::size_t default_beams =
        std::min({share / (4 * slots + slots / 8 + sizeof(Beam)), max_beams, likely_beams + 1});
    const std::size_t beams = std::max<std::size_t>(default_beams / task.batch_divisor, 1);
    // Beyond this many, the host's part of a batch is too long to hide behind the next.
    constexpr std::size_t max_entries = 1U << 22U;
    const std::size_t entries = std::max(
        std::min({share / 12, beams * slots, max_entries / task.batch_divisor}), std::min(slots, max_rays));
    return {.views = beams, .views_in_segment = max_beams_in_segment, .entries = entries, .slots = slots};
}

class ClTracer final : public rays::Tracer {
public:
    ClTracer(const Queue& queue, const cl::Program& program, const embree::FlatBvh& bvh, const Sky* sky,
             const BatchLimits& limits)
        : queue_(queue),
          kernel_(queue, program, "trace", 64),
          limits_(limits),
          nodes_(queue.upload(bvh.nodes())),
          faces_(queue.upload(bvh.faces())),
          sobol_(queue.upload(rays::SortedSobol::table())),
          beams_(queue.upload(std::vector<Beam>(limits.views))),
          sums_(queue, program, limits.slots, limits.views, limits.entries) {
        if (sky == nullptr) return;
        compass_ = queue.upload(std::array{glm::vec4(sky->east, 0), glm::vec4(sky->north, 0),
                                           glm::vec4(sky->up, sky->band_height)});
        band_starts_ = queue.upload(sky->band_starts);
    }

    [[nodiscard]] BatchLimits limits() const override { return limits_; }
    [[nodiscard]] std::size_t max_rays_in_beam() const override { return max_rays; }

    void start(Batch<Beam>& batch) override {
        first_stamp_ = next_stamp_;
        std::size_t tiles = 0;
        for (Beam& beam : batch.views) {
            beam.first_tile = to_index(tiles);
            beam.stamp = next_stamp_++;
            tiles += beam.tally() / rays::tile_rays;
        }
        const std::size_t tiles_each = std::clamp<std::size_t>(tiles / enough_runs, 1, max_run_tiles);
        const std::size_t items = divide_up(tiles, tiles_each) * rays::tile_rays;
        guarded([&] {
            queue_.commands.enqueueWriteBuffer(beams_, CL_FALSE, 0, batch.views.size() * sizeof(Beam),
                                               batch.views.data());
            sums_.open(batch.layout);
            sums_.add(kernel_, {items}, nodes_, faces_, beams_, to_index(batch.views.size()), to_index(tiles),
                      to_index(tiles_each), sobol_, compass_, band_starts_);
        });
    }

    const RowBatch& finish(const Batch<Beam>& /*batch*/) override {
        const RowBatch& rows = *guarded([&] { return &sums_.download(); });
        verify_stamps(rows, first_stamp_, natural_places);
        return rows;
    }

private:
    const Queue& queue_;
    Kernel kernel_;
    BatchLimits limits_;
    cl::Buffer nodes_;
    cl::Buffer faces_;
    cl::Buffer sobol_;
    cl::Buffer beams_;  // Starts as empty beams, so that a lost copy leads to no wild index.
    cl::Buffer compass_;
    cl::Buffer band_starts_;
    RowSums sums_;
    std::uint32_t first_stamp_ = 1;
    std::uint32_t next_stamp_ = 1;
};

class RayBackend final : public rays::BeamBackend {
public:
    RayBackend(const cl::Device& device, std::optional<std::size_t> budget)
        : queue_(device),
          name_(name_of(device)),
          budget_(budget.value_or(
              is_gpu(device)
                  ? std::min<std::size_t>(default_budget, device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>() / 4)
                  : default_budget / 16)) {}

    // Each is built when it is first needed.
    const cl::Program& program(bool with_sky) {
        cl::Program& built = programs_[with_sky ? 1 : 0];
        if (built() == nullptr) built = build_tracer(queue_, with_sky);
        return built;
    }

private:
    void describe(Report& report) const override {
        report.engine = name_of(EngineKind::ray);
        report.reduce = name_of(Reduce::opencl);
        report.device = name_;
    }

    [[nodiscard]] bool is_on_gpu() const override { return is_gpu(queue_.device); }

    std::unique_ptr<rays::Tracer> make_tracer(const Task& task, const FloatFrame& frame) override {
        const Job& job = task.job;
        return guarded([&] {
            return std::make_unique<ClTracer>(
                queue_, program(job.sky() != nullptr), embree::FlatBvh(builder_, job, frame), job.sky(),
                limits_for(task, budget_, queue_.device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()));
        });
    }

    std::unique_ptr<rays::ShadeTracer> make_shade_tracer(const Task& task) override {
        return guarded([&] {
            if (shade_program_() == nullptr) shade_program_ = build_shade_program(queue_);
            return ocl::make_shade_tracer(
                queue_, shade_program_, builder_, task,
                std::min<std::size_t>(budget_, queue_.device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()));
        });
    }

    Queue queue_;
    std::string name_;
    std::size_t budget_;
    embree::Device builder_;
    std::array<cl::Program, 2> programs_;
    cl::Program shade_program_;
};

std::unique_ptr<Backend> start_ray_backend(const Startup& startup) {
    return guarded([&] {
        auto started = std::make_unique<RayBackend>(choose_device(startup.options.device, startup.needs_gpu),
                                                    startup.options.memory_budget);
        // An engine that is named must show at once that it can run.
        if (!startup.needs_gpu) started->program(false);
        return started;
    });
}

}  // namespace

constexpr BackendType ray_backend{.id = "ray",
                                  .engine = EngineKind::ray,
                                  .shades_sensors = true,
                                  .has_single_precision = true,
                                  .start = start_ray_backend};

}  // namespace nusselt::ocl
