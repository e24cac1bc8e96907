#include "device/embree/scene.hpp"

namespace nusselt::embree {

namespace {

// Embree splits a quad along the line from its second corner to its fourth.
std::optional<Quad> join(const Triangle& a, const Triangle& b) {
    if (a.front != b.front || a.back != b.back) return {};
    for (std::size_t i = 0; i < 3; ++i) {
        for (std::size_t j = 0; j < 3; ++j) {
            const Quad quad{a.corners[i], a.corners[(i + 1) % 3], b.corners[j], a.corners[(i + 2) % 3]};
            if (b.corners[(j + 1) % 3] == quad[3] && b.corners[(j + 2) % 3] == quad[1]) return quad;
        }
    }
    return {};
}

// A lone triangle repeats its last corner. `ids` goes from one entry a triangle to one a primitive.
std::vector<Quad> list_primitives(const std::vector<Triangle>& triangles, bool joining,
                                  std::vector<SideIds>& ids) {
    std::vector<Quad> quads;
    for (std::size_t t = 0; t < triangles.size(); ++t) {
        const Corners& c = triangles[t].corners;
        const auto joined =
            joining && t + 1 < triangles.size() ? join(triangles[t], triangles[t + 1]) : std::nullopt;
        ids[quads.size()] = ids[t];
        quads.push_back(joined.value_or(Quad{c[0], c[1], c[2], c[2]}));
        if (joined) ++t;
    }
    ids.resize(quads.size());
    return quads;
}

// Quads halve the BVH, which pays once it outgrows the cache. But a lone triangle among them costs as two.
bool do_quads_pay(const std::vector<Triangle>& triangles) {
    if (triangles.size() < 20000) return false;
    std::size_t pairs = 0;
    for (std::size_t t = 1; t < triangles.size(); ++t) pairs += join(triangles[t - 1], triangles[t]) ? 1 : 0;
    return 3 * pairs > triangles.size();
}

}  // namespace

TracedScene::TracedScene(const Device& device, const TriangleMesh& mesh, const FloatFrame& frame,
                         bool may_join, std::vector<SideIds> triangle_ids)
    : handle(rtcNewScene(device.get()), rtcReleaseScene), ids(std::move(triangle_ids)) {
    const bool as_quads = may_join && do_quads_pay(mesh.triangles);
    ids.resize(mesh.triangles.size());
    const std::vector<Quad> primitives = list_primitives(mesh.triangles, as_quads, ids);
    rtcSetSceneFlags(handle.get(), RTC_SCENE_FLAG_ROBUST);
    if (!primitives.empty()) {
        const std::shared_ptr<RTCGeometryTy> shape(
            rtcNewGeometry(device.get(), as_quads ? RTC_GEOMETRY_TYPE_QUAD : RTC_GEOMETRY_TYPE_TRIANGLE),
            rtcReleaseGeometry);
        auto* vertices = static_cast<glm::vec3*>(
            rtcSetNewGeometryBuffer(shape.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                    sizeof(glm::vec3), mesh.vertices.size()));
        auto* corners = static_cast<Quad*>(rtcSetNewGeometryBuffer(
            shape.get(), RTC_BUFFER_TYPE_INDEX, 0, as_quads ? RTC_FORMAT_UINT4 : RTC_FORMAT_UINT3,
            sizeof(Quad), primitives.size()));
        device.check("taking the scene");
        // A vertex that no face uses may lie anywhere.
        std::fill_n(vertices, mesh.vertices.size(), glm::vec3(0));
        for (const Quad& primitive : primitives) {
            *corners++ = primitive;
            for (const std::uint32_t corner : primitive)
                vertices[corner] = frame.place(mesh.vertices[corner]);
        }
        rtcCommitGeometry(shape.get());
        rtcAttachGeometry(handle.get(), shape.get());
    }
    rtcCommitScene(handle.get());
    device.check("building its BVH");
}

}  // namespace nusselt::embree
