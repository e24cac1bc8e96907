#include "backends/embree/embree_backend.hpp"

#include "device/embree/queries.hpp"
#include "device/embree/scene.hpp"

namespace nusselt::embree {

namespace {

constexpr std::size_t default_shade_budget = 256 * mebibyte;

template <int Size>
class EmbreeShade final : public rays::ShadeTracer {
public:
    EmbreeShade(const Device& device, const Task& task, std::size_t budget)
        : ShadeTracer(task, budget), device_(device) {
        const TriangleMesh& mesh = task.job.geometry().mesh;
        TriangleMesh opaque{mesh.vertices, {}};
        TriangleMesh translucent;
        for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
            const float transmittance =
                task.job.shade().transmittance.empty() ? 0 : task.job.shade().transmittance[i];
            (transmittance != 0 ? translucent : opaque).triangles.push_back({mesh.triangles[i].corners});
            if (transmittance != 0) transmittance_.push_back(transmittance);
        }
        opaque_ = TracedScene(device, opaque, frame(), true).handle;
        translucent.vertices = std::move(opaque.vertices);
        if (!transmittance_.empty()) translucent_ = TracedScene(device, translucent, frame(), false).handle;
    }

private:
    struct Bundle {
        std::conditional_t<Size == 16, RTCRay16, RTCRay8> rays{};
        alignas(64) std::array<int, Size> valid{};
        std::array<std::uint32_t, Size> directions{};
        std::array<float, Size> cosines{};
        int count = 0;
    };

    void trace(std::span<const rays::Beam> beams, std::span<Insolation> bins) override {
#pragma omp parallel for schedule(dynamic)
        for (std::size_t i = 0; i < beams.size(); ++i) trace_beam(beams[i], &bins[i * bin_count()]);
    }

    // Only the directions in front go into packets, so that these are full.
    void trace_beam(const rays::Beam& beam, Insolation* bins) const {
        Bundle bundle;
        for (std::uint32_t k = 0; k < directions().size(); ++k) {
            if ((k & beam.cell_rays) != beam.first_ray && rays::is_thinned(directions()[k])) continue;
            const float cosine = glm::dot(beam.normal, directions()[k].towards);
            bundle.directions[bundle.count] = k;
            bundle.cosines[bundle.count] = cosine;
            if (cosine > 0 && ++bundle.count == Size) trace_bundle(beam, bundle, bins);
        }
        if (bundle.count > 0) trace_bundle(beam, bundle, bins);
    }

    void aim(const rays::Beam& beam, Bundle& bundle) const {
        auto& rays = bundle.rays;
        for (int i = 0; i < Size; ++i) {
            const std::uint32_t k = bundle.directions[i];
            const glm::vec2 place =
                glm::vec2(glm::ivec2((glm::uvec2(beam.scramble) + k * rays::origin_steps) >> 8U)) * 0x1p-24F;
            const glm::vec3 origin = rays::origin_in_shade(beam, place);
            const glm::vec3& towards = directions()[k].towards;
            std::tie(rays.org_x[i], rays.org_y[i], rays.org_z[i]) = std::tie(origin.x, origin.y, origin.z);
            std::tie(rays.dir_x[i], rays.dir_y[i], rays.dir_z[i]) = std::tie(towards.x, towards.y, towards.z);
            rays.tfar[i] = std::numeric_limits<float>::infinity();
            rays.mask[i] = ~0U;
            bundle.valid[i] = i < bundle.count ? -1 : 0;
        }
    }

    void trace_bundle(const rays::Beam& beam, Bundle& bundle, Insolation* bins) const {
        aim(beam, bundle);
        auto& rays = bundle.rays;
        occlude(opaque_.get(), bundle.valid.data(), rays);
        for (int i = 0; i < bundle.count; ++i) {
            if (rays.tfar[i] < 0) continue;
            const float passed =
                !translucent_ ? 1
                              : passed_by({rays.org_x[i], rays.org_y[i], rays.org_z[i], 0, rays.dir_x[i],
                                           rays.dir_y[i], rays.dir_z[i], 0, rays.tfar[i], ~0U, 0, 0});
            const rays::LightDirection& direction = directions()[bundle.directions[i]];
            const double cosine = bundle.cosines[i];
            const double stride = rays::is_thinned(direction) ? beam.cell_rays + 1 : 1;
            bins[direction.bin].add(
                {cosine * direction.weight.x, cosine * direction.weight.y, direction.weight.z},
                stride * passed);
            if (passed > least_seen) bins[direction.bin].factor += direction.hours_in_sight;
        }
        bundle.count = 0;
    }

    [[nodiscard]] float passed_by(RTCRay ray) const {
        float passed = 1;
        for (RTCRayHit found = intersect(translucent_.get(), ray);
             found.hit.geomID != RTC_INVALID_GEOMETRY_ID; found = intersect(translucent_.get(), ray)) {
            passed *= specular_at({transmittance_[found.hit.primID], 0},
                                  std::abs(glm::dot(normal_of(found.hit), direction_of(ray))))
                          .passed;
            ray.tnear = found.ray.tfar * (1 + 1e-6F) + 1e-30F;
        }
        return passed;
    }

    Device device_;
    std::shared_ptr<RTCSceneTy> opaque_;
    std::shared_ptr<RTCSceneTy> translucent_;
    std::vector<float> transmittance_;  // Of its triangles.
};

}  // namespace

std::unique_ptr<rays::ShadeTracer> make_shade_tracer(const Device& device, const Task& task,
                                                     std::optional<std::size_t> budget) {
    const std::size_t bytes = budget.value_or(default_shade_budget);
    if (device.has_packets_of_16()) return std::make_unique<EmbreeShade<16>>(device, task, bytes);
    return std::make_unique<EmbreeShade<8>>(device, task, bytes);
}

}  // namespace nusselt::embree
