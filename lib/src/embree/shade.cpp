#include "embree/shade.hpp"

#include "embree/queries.hpp"
#include "embree/scene.hpp"
#include "rays/shade_rays.hpp"

namespace nusselt::embree {

namespace {

constexpr std::size_t usual_shade_budget = 256 * mebibyte;

template <int Size>
class EmbreeShade final : public rays::ShadeRays {
public:
    EmbreeShade(const Device& device, const ShadeJob& job, std::size_t budget)
        : ShadeRays(job, budget), device_(device) {
        const TriangleMesh& mesh = job.geometry().mesh;
        TriangleMesh opaque{mesh.vertices, {}};
        TriangleMesh sheer;
        for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
            const float clearness = job.clearness().empty() ? 0 : job.clearness()[i];
            (clearness > 0 ? sheer : opaque).triangles.push_back({mesh.triangles[i].corners});
            if (clearness > 0) clearness_.push_back(clearness);
        }
        opaque_ = commit_occluders(device, opaque, frame());
        sheer.vertices = std::move(opaque.vertices);
        if (!clearness_.empty()) sheer_ = commit_triangles(device, sheer, frame());
    }

private:
    struct Bundle {
        std::conditional_t<Size == 16, RTCRay16, RTCRay8> rays{};
        alignas(64) std::array<int, Size> valid{};
        std::array<std::uint32_t, Size> headings{};
        std::array<float, Size> cosines{};
        int count = 0;
    };

    void trace(std::span<rays::Beam> beams, std::span<Catch> bins) override {
#pragma omp parallel for schedule(dynamic)
        for (std::size_t i = 0; i < beams.size(); ++i) trace_beam(beams[i], &bins[i * bin_count()]);
    }

    // Only the headings in front go into packets, so that these are full.
    void trace_beam(const rays::Beam& beam, Catch* bins) const {
        Bundle bundle;
        for (std::uint32_t k = 0; k < headings().size(); ++k) {
            const float cosine = glm::dot(beam.normal, headings()[k].towards);
            bundle.headings[bundle.count] = k;
            bundle.cosines[bundle.count] = cosine;
            if (cosine > 0 && ++bundle.count == Size) trace_bundle(beam, bundle, bins);
        }
        if (bundle.count > 0) trace_bundle(beam, bundle, bins);
    }

    void aim(const rays::Beam& beam, Bundle& bundle) const {
        auto& rays = bundle.rays;
        for (int i = 0; i < Size; ++i) {
            const std::uint32_t k = bundle.headings[i];
            const glm::vec2 place =
                glm::vec2(glm::ivec2((glm::uvec2(beam.scramble) + k * rays::origin_steps) >> 8U)) * 0x1p-24F;
            const float along = beam.is_triangle != 0 ? std::sqrt(place.x) : place.x;
            const float across = beam.is_triangle != 0 ? along * place.y : place.y;
            const glm::vec3 origin = beam.corner + (along * beam.edge_u + across * beam.edge_v);
            const glm::vec3& towards = headings()[k].towards;
            std::tie(rays.org_x[i], rays.org_y[i], rays.org_z[i]) = std::tie(origin.x, origin.y, origin.z);
            std::tie(rays.dir_x[i], rays.dir_y[i], rays.dir_z[i]) = std::tie(towards.x, towards.y, towards.z);
            rays.tfar[i] = std::numeric_limits<float>::infinity();
            rays.mask[i] = ~0U;
            bundle.valid[i] = i < bundle.count ? -1 : 0;
        }
    }

    void trace_bundle(const rays::Beam& beam, Bundle& bundle, Catch* bins) const {
        aim(beam, bundle);
        auto& rays = bundle.rays;
        occlude(opaque_.get(), bundle.valid.data(), rays);
        for (int i = 0; i < bundle.count; ++i) {
            if (rays.tfar[i] < 0) continue;
            const float passed =
                !sheer_ ? 1
                        : passed_by({rays.org_x[i], rays.org_y[i], rays.org_z[i], 0, rays.dir_x[i],
                                     rays.dir_y[i], rays.dir_z[i], 0, rays.tfar[i], ~0U, 0, 0});
            const rays::Heading& heading = headings()[bundle.headings[i]];
            const double cosine = bundle.cosines[i];
            bins[heading.bin].add({cosine * heading.worth.x, cosine * heading.worth.y, heading.worth.z},
                                  passed);
        }
        bundle.count = 0;
    }

    [[nodiscard]] float passed_by(RTCRay ray) const {
        float passed = 1;
        for (RTCRayHit found = intersect(sheer_.get(), ray); found.hit.geomID != RTC_INVALID_GEOMETRY_ID;
             found = intersect(sheer_.get(), ray)) {
            passed *= clearness_[found.hit.primID];
            ray.tnear = found.ray.tfar * (1 + 1e-6F) + 1e-30F;
        }
        return passed;
    }

    Device device_;
    std::shared_ptr<RTCSceneTy> opaque_;
    std::shared_ptr<RTCSceneTy> sheer_;
    std::vector<float> clearness_;  // Of its triangles.
};

}  // namespace

std::unique_ptr<ShadeFinder> make_shade_finder(const Device& device, const ShadeJob& job,
                                               std::optional<std::size_t> budget) {
    const std::size_t bytes = budget.value_or(usual_shade_budget);
    if (device.has_packets_of_16()) return std::make_unique<EmbreeShade<16>>(device, job, bytes);
    return std::make_unique<EmbreeShade<8>>(device, job, bytes);
}

}  // namespace nusselt::embree
