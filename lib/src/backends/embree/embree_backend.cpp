#include "backends/embree/embree_backend.hpp"

#include "backends/beams/beam_backend.hpp"
#include "backends/embree/packet.hpp"
#include "backends/sums/host_sums.hpp"
#include "device/embree/scene.hpp"
#include "option_names.hpp"

#include <fmt/core.h>

namespace nusselt::embree {

namespace {

using rays::Beam;

constexpr std::size_t default_budget = 1024 * mebibyte;
// A slot and a sum for the thread, the same for the batch, and a factor.
constexpr std::size_t bytes_per_entry = 32;

template <typename Packet>
class EmbreeTracer final : public rays::Tracer {
public:
    EmbreeTracer(const Device& device, const Job& job, const FloatFrame& frame, std::size_t budget)
        : scene_(device, job.geometry().mesh, frame, true, job.side_ids()),
          sky_(job.sky()),
          slots_(job.columns().slots()),
          budget_(budget),
          sums_(slots_.count(), budget / 2) {}

    [[nodiscard]] BatchLimits limits() const override {
        return {.views = std::max<std::size_t>(budget_ / 8 / sizeof(Beam), 1),
                .entries = budget_ / 4 / bytes_per_entry,
                .slots = slots_.count()};
    }
    // Small enough that one row keeps many threads busy.
    [[nodiscard]] std::size_t max_rays_in_beam() const override { return 32768; }

    void start(Batch<Beam>& /*batch*/) override {}

    const RowBatch& finish(const Batch<Beam>& batch) override {
        return sums_.sum(batch.layout,
                         [&](std::size_t view, cpu::Tally& tally) { trace(batch.views[view], tally); });
    }

private:
    void trace(const Beam& beam, cpu::Tally& tally) const {
        Packet packet;
        for (std::uint32_t first = beam.first_ray; first < beam.end_ray; first += Packet::size) {
            packet.aim(beam, first);
            if (!trace_and_count(packet, rays::edge_margin, beam, tally)) continue;
            const auto doubtful = packet.valid;
            packet.aim(beam, first, true);
            packet.valid = doubtful;
            trace_and_count(packet, -1, beam, tally);
        }
    }

    // Rays that land within `margin` of an edge are not counted, and stay valid. Returns whether there are
    // any.
    bool trace_and_count(Packet& packet, float margin, const Beam& beam, cpu::Tally& tally) const {
        packet.intersect(scene_.handle.get(), beam);
        const auto& ray = packet.rays.ray;
        const auto& hit = packet.rays.hit;
        std::array<float, Packet::size> approach{};
        std::array<float, Packet::size> inside{};
#pragma omp simd
        for (std::size_t i = 0; i < Packet::size; ++i) {
            approach[i] =
                hit.Ng_x[i] * ray.dir_x[i] + hit.Ng_y[i] * ray.dir_y[i] + hit.Ng_z[i] * ray.dir_z[i];
            // From the four sides of a quad, and from its diagonal, which is a triangle's third side.
            const float u = 0.5F - std::abs(hit.u[i] - 0.5F);
            const float v = 0.5F - std::abs(hit.v[i] - 0.5F);
            const float diagonal = std::abs(1 - hit.u[i] - hit.v[i]);
            const float from_sides = u < v ? u : v;
            inside[i] = from_sides < diagonal ? from_sides : diagonal;
        }

        // Fetched without branches, so that the cache misses overlap.
        std::array<SideIds, Packet::size> ids{};
        for (std::size_t i = 0; i < Packet::size && !scene_.ids.empty(); ++i)
            ids[i] = scene_.ids[std::min<std::size_t>(hit.primID[i], scene_.ids.size() - 1)];

        bool any_doubtful = false;
        for (std::size_t i = 0; i < Packet::size; ++i) {
            if (packet.valid[i] == 0) continue;
            std::uint32_t slot = slots_.background();
            if (hit.geomID[i] == RTC_INVALID_GEOMETRY_ID) {
                if (sky_ != nullptr) slot = sky_->patch_at({ray.dir_x[i], ray.dir_y[i], ray.dir_z[i]});
            } else if (inside[i] < margin) {
                any_doubtful = true;
                continue;
            } else {
                slot = approach[i] < 0 ? ids[i].front : ids[i].back;
            }
            tally.add(slot, beam.weight);
            packet.valid[i] = 0;
        }
        return any_doubtful;
    }

    TracedScene scene_;
    const Sky* sky_;
    Slots slots_;
    std::size_t budget_;
    cpu::RowSums sums_;
};

class EmbreeBackend final : public rays::BeamBackend {
public:
    explicit EmbreeBackend(const EngineOptions& options) : budget_(options.memory_budget) {}

private:
    void describe(Report& report) const override {
        report.engine = name_of(EngineKind::embree);
        report.reduce = name_of(Reduce::openmp);
        report.device = "CPU, Embree " RTC_VERSION_STRING;
    }

    [[nodiscard]] bool is_on_gpu() const override { return false; }

    std::unique_ptr<rays::Tracer> make_tracer(const Task& task, const FloatFrame& frame) override {
        const Job& job = task.job;
        const std::size_t budget = budget_.value_or(default_budget) / task.batch_divisor;
        if (device_.has_packets_of_16())
            return std::make_unique<EmbreeTracer<Packet<16>>>(device_, job, frame, budget);
        return std::make_unique<EmbreeTracer<Packet<8>>>(device_, job, frame, budget);
    }

    std::unique_ptr<rays::ShadeTracer> make_shade_tracer(const Task& task) override {
        return embree::make_shade_tracer(device_, task, budget_);
    }

    Device device_;
    std::optional<std::size_t> budget_;
};

}  // namespace

constexpr BackendType backend{.id = "embree",
                              .engine = EngineKind::embree,
                              .shades_sensors = true,
                              .has_single_precision = true,
                              .start = [](const Startup& startup) -> std::unique_ptr<Backend> {
                                  return std::make_unique<EmbreeBackend>(startup.options);
                              }};

}  // namespace nusselt::embree
