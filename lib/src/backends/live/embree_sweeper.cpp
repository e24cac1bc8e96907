#include "backends/live/sweeper.hpp"

#include "base/parallel.hpp"
#include "device/embree/queries.hpp"
#include "device/embree/scene.hpp"
#include "job/job.hpp"

namespace nusselt::live {

namespace {

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, modernize-use-using,
// modernize-avoid-c-arrays, readability-uppercase-literal-suffix)
using float3 = glm::vec3;
using std::fabs;
using std::fmin;

struct Tracer {
    const embree::TracedScene* traced;
    const Geometry* geometry;
};

struct Meeting {
    uint patch;
    uint front;
    float distance;
    float3 normal;
};

Meeting first_meeting(const Tracer* tracer, float3 origin, float3 direction) {
    const RTCRayHit found = embree::intersect(
        tracer->traced->handle.get(),
        {origin.x, origin.y, origin.z, 0, direction.x, direction.y, direction.z, 0, INFINITY, ~0U, 0, 0});
    if (found.hit.geomID == RTC_INVALID_GEOMETRY_ID) return {no_patch, no_patch, 0, {}};
    const std::size_t place = tracer->traced->place_of(found.hit.geomID, found.hit.primID);
    const auto [front, back] = patches_shown_by(
        tracer->geometry->mesh.triangles[tracer->traced->triangles[place]], *tracer->geometry);
    const float3 normal = embree::normal_of(found.hit);
    return {glm::dot(normal, direction) < 0 ? front : back, front, found.ray.tfar, normal};
}

#define __global
#define SHARED
#define FLOAT3 float3
#define FLOAT4 float4
#define XYZ float3
#define HAS_GLOSS (world->glosses != nullptr)
#define SINE std::sin
#define COSINE std::cos
// clang-format off
#include "kernels/live/look.cl"
#include "kernels/live/blend.cl"
// clang-format on
#undef SHARED
#undef __global
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, modernize-use-using,
// modernize-avoid-c-arrays, readability-uppercase-literal-suffix)

class EmbreeSweeper final : public Sweeper {
public:
    EmbreeSweeper(const LiveScene& scene, const std::vector<PatchLight>& means)
        : scene_(scene),
          traced_(device_, scene.geometry.mesh, scene.frame, true, scene.geometry.bodies),
          bodies_(scene.geometry),
          means_(means),
          sent_(scene.sent_by(means)) {}

    void catch_up() override {
        traced_.move(device_, scene_.geometry, scene_.frame, bodies_.changed(scene_.geometry));
        bodies_.catch_up(scene_.geometry);
    }

    void run(const Sweep& sweep) override {
        const World world{{&traced_, &scene_.geometry},
                          scene_.piece_starts.data(),
                          scene_.pieces.data(),
                          scene_.finishes.values().data(),
                          scene_.glosses.empty() ? nullptr : scene_.glosses.data(),
                          scene_.lamps.values().data(),
                          scene_.lights.values().data(),
                          sent_.data()};
        sites_.resize(sweep.patch_count);
        parallel_for(
            sites_.size(), [&](std::size_t item) { sites_[item] = look(&world, sweep, to_index(item)); }, 64);
        parallel_for(sweep.patch_count, [&](std::size_t i) {
            const std::size_t patch = sweep.first_patch + i;
            blend(sweep, &sites_[i], &world.finishes[patch], &means_[patch], &sent_[patch]);
        });
    }

    [[nodiscard]] std::vector<PatchLight> means() const override { return means_; }

private:
    const LiveScene& scene_;
    embree::Device device_;
    embree::TracedScene traced_;
    BodyWatch bodies_;
    std::vector<PatchLight> means_;
    std::vector<glm::vec4> sent_;
    std::vector<PatchLight> sites_;
};

}  // namespace

std::unique_ptr<Sweeper> make_embree_sweeper(const LiveScene& scene, const std::vector<PatchLight>& means) {
    return std::make_unique<EmbreeSweeper>(scene, means);
}

}  // namespace nusselt::live
