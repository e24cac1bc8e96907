#include "backends/ray/opencl_shade.hpp"

#include "device/cl/launches.hpp"
#include "device/cl/memory.hpp"
#include "kernels/cl/bvh.cl.hpp"
#include "kernels/cl/shade.cl.hpp"
#include "kernels/cl/specular.cl.hpp"

#include <bit>
#include <random>

namespace nusselt::ocl {

namespace {

// Short enough for floats to sum, and for a few beams to fill a GPU.
constexpr std::size_t max_run_directions = 256;

class ClShade final : public rays::ShadeTracer {
public:
    ClShade(const Queue& queue, const cl::Program& program, const DeviceScene& scene, const Task& task,
            std::size_t budget)
        : ShadeTracer(task, budget),
          queue_(queue),
          kernel_(queue, program, "shade", 64),
          directions_(queue.upload(directions())),
          nodes_(scene.nodes),
          faces_(scene.faces) {
        for (std::uint32_t k = 1; k <= directions().size(); ++k) {
            if (k == directions().size() || directions()[k].bin != directions()[k - 1].bin ||
                k - starts_.back() == max_run_directions)
                starts_.push_back(k);
        }
        run_starts_ = queue.upload(starts_);
        beams_ = queue.upload(std::vector<rays::Beam>(max_beams()));
        sums_ = cl::Buffer(queue.context, CL_MEM_WRITE_ONLY, max_beams() * run_count() * sizeof(glm::uvec4));
    }

private:
    [[nodiscard]] std::size_t run_count() const { return starts_.size() - 1; }

    void launch(std::span<const rays::Beam> beams) {
        queue_.commands.enqueueWriteBuffer(beams_, CL_TRUE, 0, beams.size_bytes(), beams.data());
        set_arguments(kernel_.handle, nodes_, faces_, beams_, to_index(beams.size()), to_index(run_count()),
                      directions_, run_starts_, sums_);
        launches_.begin(beams.size(), max_beams());
        launches_.launch(kernel_, {beams.size() * run_count()},
                         {bytes_of(nodes_), bytes_of(faces_), bytes_of(sums_)});
        queue_.commands.flush();
    }

    void start(std::span<rays::Beam> beams) override {
        for (rays::Beam& beam : beams) beam.stamp = ++stamp_;
        guarded([&] { launch(beams); });
    }

    void trace(std::span<const rays::Beam> beams, std::span<Insolation> bins) override {
        const std::span<const glm::uvec4> sums = guarded([&] {
            launches_.wait();
            const auto room = host_sums_.room_for<glm::uvec4>(beams.size() * run_count());
            queue_.commands.enqueueReadBuffer(sums_, CL_TRUE, 0, room.size_bytes(), room.data());
            return room;
        });
        std::size_t broken = 0;
#pragma omp parallel for reduction(+ : broken) if (sums.size() > 1U << 16U)
        for (std::size_t beam = 0; beam < beams.size(); ++beam) {
            for (std::size_t run = 0; run < run_count(); ++run) {
                const glm::uvec4 sum = sums[run * beams.size() + beam];
                if (sum.w !=
                    beams[beam].stamp * 0x9E3779B1U + to_index(run) + 3 * sum.x + 5 * sum.y + 7 * sum.z)
                    ++broken;
                bins[beam * bin_count() + directions()[starts_[run]].bin].add(
                    {std::bit_cast<float>(sum.x), std::bit_cast<float>(sum.y), std::bit_cast<float>(sum.z)},
                    1);
            }
        }
        if (broken > 0)
            fail(FaultKind::lost_work, "{} of {} sums are stale, so a copy or a launch was lost", broken,
                 sums.size());
    }

    const Queue& queue_;
    Kernel kernel_;
    cl::Buffer directions_;
    cl::Buffer nodes_;
    cl::Buffer faces_;
    cl::Buffer run_starts_;
    cl::Buffer beams_;
    cl::Buffer sums_;
    std::vector<std::uint32_t> starts_{0};
    Launches launches_{queue_};
    Pinned host_sums_{queue_};
    // The driver may hand out memory that still holds an earlier job's sums.
    std::uint32_t stamp_ = std::random_device()();
};

}  // namespace

cl::Program build_shade_program(const Queue& queue) {
    return queue.build(
        fmt::format("{}{}\n#line 1\n{}", kernels::specular_cl, kernels::bvh_cl, kernels::shade_cl),
        fmt::format(
            "-cl-std=CL1.2 -DANY_HIT -DSHARED= -DMAX_DEPTH={} -DSTEP_U={}u -DSTEP_V={}u -DLEAST_SEEN={:e}f{}",
            embree::FlatBvh::max_depth, rays::origin_steps.x, rays::origin_steps.y, least_seen,
            defines_for_arithmetic(queue.device)));
}

std::unique_ptr<rays::ShadeTracer> make_shade_tracer(const Queue& queue, const cl::Program& program,
                                                     const DeviceScene& scene, const Task& task,
                                                     std::size_t budget) {
    return std::make_unique<ClShade>(queue, program, scene, task, budget);
}

}  // namespace nusselt::ocl
