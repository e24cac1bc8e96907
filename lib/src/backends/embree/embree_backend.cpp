#include "backends/embree/embree_backend.hpp"

#include "backends/beams/beam_backend.hpp"
#include "backends/beams/beam_plan.hpp"
#include "backends/embree/packet.hpp"
#include "backends/sums/host_sums.hpp"
#include "device/embree/scene.hpp"
#include "job/batcher.hpp"
#include "job/pipeline.hpp"
#include "job/rows/verify.hpp"
#include "option_names.hpp"

#include <omp.h>
#include "backends/beams/specular_table.hpp"
#include "device/embree/queries.hpp"

namespace nusselt::embree {

namespace {

using rays::Beam;

constexpr std::size_t default_budget = 1024 * mebibyte;
// A slot and a sum for the thread, the same for the batch, and a factor.
constexpr std::size_t bytes_per_entry = 32;

constexpr double min_batch_rays = 1 << 18;

// A prepared scene in Embree.
class EmbreeScene {
public:
    EmbreeScene(const Device& device, const Job& job)
        : traced(device, job.geometry().mesh, job.frame(), true, job.geometry().bodies),
          bodies_(job.geometry()) {}

    void update(const Device& device, const Job& job) {
        const Geometry& geometry = job.geometry();
        traced.move(device, geometry, job.frame(), bodies_.changed(geometry));
        bodies_.catch_up(geometry);
        const auto shown = job.patch_ids();
        if (shown.data() == shown_) return;
        ids.resize(traced.triangles.size());
        for (std::size_t i = 0; i < ids.size(); ++i) {
            const SideIds patches = patches_shown_by(geometry.mesh.triangles[traced.triangles[i]], geometry);
            ids[i] = {shown[patches.front], shown[patches.back]};
        }
        shown_ = shown.data();
    }

    TracedScene traced;
    std::vector<SideIds> ids;  // For each primitive, as the latest job has them.

private:
    BodyWatch bodies_;
    const std::uint32_t* shown_ = nullptr;
};

// Small enough that even a single row keeps every thread busy.
std::size_t max_rays_in_beam(double rays) {
    const double tiles = rays / rays::tile_rays / (2 * omp_get_max_threads());
    return omp_get_max_threads() == 1
               ? 32768
               : rays::tile_rays * static_cast<std::size_t>(std::clamp(tiles, 1.0, 1024.0));
}

template <typename Packet>
class EmbreePipeline final : public Pipeline<Batch<Beam>> {
public:
    EmbreePipeline(const Task& task, const EmbreeScene& scene, cpu::RowSums& sums, std::size_t budget,
                   RowAssembler& assembler, StepTimes& times)
        : Pipeline({0.05, min_batch_rays, min_batch_rays}, times),
          scene_(scene),
          sky_(task.job.sky()),
          slots_(task.job.columns().slots()),
          specular_(rays::specular_table(task.job)),
          is_sky_only_mirrored_(task.job.scene().specular.is_sky_only_mirrored),
          budget_(budget),
          sums_(sums),
          batcher_(
              task.row_count(),
              [&task, max_rays = max_rays_in_beam(task.direction_count())](std::size_t row) {
                  return rays::BeamPlan(task, row, row + 1).make_beams(task.job.options().seed, max_rays);
              }),
          assembler_(assembler) {}

private:
    Batch<Beam> plan(std::size_t work) override {
        Batch<Beam> batch = batcher_.next({.views = std::max<std::size_t>(budget_ / 8 / sizeof(Beam), 1),
                                           .tally = work,
                                           .entries = budget_ / 4 / bytes_per_entry,
                                           .slots = slots_.count()});
        batch.work = batch.tally;
        return batch;
    }

    void finish(Batch<Beam>& batch) override {
        timed(times()["trace"], [&] {
            rows_ = &sums_.sum(batch.layout,
                               [&](std::size_t view, cpu::Tally& tally) { trace(batch.views[view], tally); });
        });
    }

    void deliver(const Batch<Beam>& batch) override {
        timed(times()["verify"], [&] { verify_sums(*rows_, batch.layout, slots_.count() - 1); });
        timed(times()["rows"], [&] { assembler_.add(*rows_, batch.layout); });
    }

    void trace(const Beam& beam, cpu::Tally& tally) const {
        Packet packet;
        for (std::uint32_t first = beam.first_ray; first < beam.end_ray; first += Packet::size) {
            packet.aim(beam, first);
            if (!trace_and_count(packet, rays::edge_margin, beam, first, tally)) continue;
            const auto doubtful = packet.valid;
            packet.aim(beam, first, true);
            packet.valid = doubtful;
            trace_and_count(packet, -1, beam, first, tally);
        }
    }

    // Rays that land within `margin` of an edge are not counted, and stay valid. Returns whether there are
    // any.
    bool trace_and_count(Packet& packet, float margin, const Beam& beam, std::uint32_t first,
                         cpu::Tally& tally) const {
        packet.intersect(scene_.traced.handle.get(), beam);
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
            ids[i] = scene_.ids[std::min(scene_.traced.place_of(hit.geomID[i], hit.primID[i]),
                                         scene_.ids.size() - 1)];

        bool any_doubtful = false;
        for (std::size_t i = 0; i < Packet::size; ++i) {
            if (packet.valid[i] == 0) continue;
            std::uint32_t slot = slots_.background();
            if (hit.geomID[i] == RTC_INVALID_GEOMETRY_ID) {
                if (sky_ != nullptr && !is_sky_only_mirrored_)
                    slot = sky_->patch_at({ray.dir_x[i], ray.dir_y[i], ray.dir_z[i]});
            } else if (inside[i] < margin) {
                any_doubtful = true;
                continue;
            } else if (!specular_.empty()) {
                const RTCRayHit found = rtcGetRayHitFromRayHitN(reinterpret_cast<RTCRayHitN*>(&packet.rays),
                                                                Packet::size, to_index(i));
                slot = follow(found, beam.scramble.x + beam.scramble.w, first + to_index(i));
            } else {
                slot = approach[i] < 0 ? ids[i].front : ids[i].back;
            }
            tally.add(slot, beam.weight);
            packet.valid[i] = 0;
        }
        return any_doubtful;
    }

    // From a ray's first hit to the slot where it ends, as in kernels/cl/trace.cl.
    [[nodiscard]] std::uint32_t follow(RTCRayHit found, std::uint32_t key, std::uint32_t number) const {
        bool was_mirrored = false;
        for (std::uint32_t met = 0; found.hit.geomID != RTC_INVALID_GEOMETRY_ID; ++met) {
            const RTCRay& ray = found.ray;
            const std::size_t place = scene_.traced.place_of(found.hit.geomID, found.hit.primID);
            const rays::SpecularTriangle& own = specular_[scene_.traced.triangles[place]];
            const glm::vec3 normal = normal_of(found.hit);
            glm::vec3 direction = direction_of(ray);
            const float approach = glm::dot(normal, direction);
            const auto [passed, mirrored] =
                specular_at(approach < 0 ? own.front : own.back, std::abs(approach));
            const float choice = choice_for(key, number, met);
            if (choice >= passed + mirrored || met == MAX_SURFACES_MET)
                return approach < 0 ? scene_.ids[place].front : scene_.ids[place].back;
            const bool passes = choice < passed;
            const float lift =
                std::copysign(own.lift + ray.tfar * rays::lift_for_distance, passes ? approach : -approach);
            const glm::vec3 origin =
                glm::vec3(ray.org_x, ray.org_y, ray.org_z) + ray.tfar * direction + lift * normal;
            if (!passes) direction = glm::normalize(glm::reflect(direction, normal));
            was_mirrored |= !passes;
            found = intersect(scene_.traced.handle.get(),
                              {origin.x, origin.y, origin.z, 0, direction.x, direction.y, direction.z, 0,
                               std::numeric_limits<float>::infinity(), ~0U, 0, 0});
        }
        const bool counts_for_sky = sky_ != nullptr && (was_mirrored || !is_sky_only_mirrored_);
        return counts_for_sky ? sky_->patch_at(direction_of(found.ray)) : slots_.background();
    }

    const EmbreeScene& scene_;
    const Sky* sky_;
    Slots slots_;
    std::span<const rays::SpecularTriangle> specular_;
    bool is_sky_only_mirrored_;
    std::size_t budget_;
    cpu::RowSums& sums_;
    Batcher<Beam> batcher_;
    RowAssembler& assembler_;
    const RowBatch* rows_ = nullptr;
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

    const EmbreeScene& resident(const Job& job) {
        std::optional<EmbreeScene>& scene = scenes_.of(job.prepared());
        if (!scene) scene.emplace(device_, job);
        scene->update(device_, job);
        return *scene;
    }

    void load(const Job& job) override { resident(job); }

    void trace_rows(const Task& task, const RowSink& sink, Report& report) override {
        const Job& job = task.job;
        StepTimes& times = report.seconds;
        const std::size_t budget = budget_.value_or(default_budget) / task.batch_divisor;
        const EmbreeScene& scene =
            timed(times["setup"], [&]() -> const EmbreeScene& { return resident(job); });
        if (!sums_ || !sums_->suits(job.columns().slots().count(), budget / 2))
            sums_.emplace(job.columns().slots().count(), budget / 2);
        RowAssembler assembler(job.columns(), job.columns().slots(), sink);
        if (device_.has_packets_of_16()) {
            EmbreePipeline<Packet<16>>(task, scene, *sums_, budget, assembler, times)
                .run(task.direction_count(), task.progress);
        } else {
            EmbreePipeline<Packet<8>>(task, scene, *sums_, budget, assembler, times)
                .run(task.direction_count(), task.progress);
        }
        assembler.fill_up_to(task.row_count());
    }

    std::unique_ptr<rays::ShadeTracer> make_shade_tracer(const Task& task) override {
        return embree::make_shade_tracer(device_, task, budget_);
    }

    Device device_;
    std::optional<std::size_t> budget_;
    Residents<EmbreeScene> scenes_;
    std::optional<cpu::RowSums> sums_;
};

}  // namespace

constexpr BackendType backend{.id = "embree",
                              .engine = EngineKind::embree,
                              .traces_passes = true,
                              .shades_sensors = true,
                              .follows_rays = true,
                              .has_single_precision = true,
                              .start = [](const Startup& startup) -> std::unique_ptr<Backend> {
                                  return std::make_unique<EmbreeBackend>(startup.options);
                              }};

}  // namespace nusselt::embree
