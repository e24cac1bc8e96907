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

// A lone triangle repeats its last corner.
std::vector<Quad> list_primitives(std::span<const Triangle> triangles, bool joining,
                                  std::vector<std::uint32_t>& sources) {
    std::vector<Quad> quads;
    for (std::size_t t = 0; t < triangles.size(); ++t) {
        const Corners& c = triangles[t].corners;
        const auto joined =
            joining && t + 1 < triangles.size() ? join(triangles[t], triangles[t + 1]) : std::nullopt;
        sources.push_back(to_index(t));
        quads.push_back(joined.value_or(Quad{c[0], c[1], c[2], c[2]}));
        if (joined) ++t;
    }
    return quads;
}

// Quads halve the BVH, which pays once it outgrows the cache. But a lone triangle among them costs as two.
bool do_quads_pay(std::span<const Triangle> triangles) {
    if (triangles.size() < 20000) return false;
    std::size_t pairs = 0;
    for (std::size_t t = 1; t < triangles.size(); ++t) pairs += join(triangles[t - 1], triangles[t]) ? 1 : 0;
    return 3 * pairs > triangles.size();
}

// One of Embree's geometries, with room for its vertices and corners.
struct Shape {
    Shape(const Device& device, bool of_quads, std::size_t vertex_count, std::size_t primitive_count)
        : handle(rtcNewGeometry(device.get(), of_quads ? RTC_GEOMETRY_TYPE_QUAD : RTC_GEOMETRY_TYPE_TRIANGLE),
                 rtcReleaseGeometry),
          vertices(static_cast<glm::vec3*>(rtcSetNewGeometryBuffer(
              handle.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(glm::vec3), vertex_count))),
          corners(static_cast<Quad*>(rtcSetNewGeometryBuffer(handle.get(), RTC_BUFFER_TYPE_INDEX, 0,
                                                             of_quads ? RTC_FORMAT_UINT4 : RTC_FORMAT_UINT3,
                                                             sizeof(Quad), primitive_count))) {
        device.check("taking the scene");
    }

    std::shared_ptr<RTCGeometryTy> handle;
    glm::vec3* vertices;
    Quad* corners;
};

// Each of its triangles has vertices of its own.
void place_body(RTCGeometry shape, const TriangleMesh& mesh, const Body& body, const FloatFrame& frame) {
    auto* vertices = static_cast<glm::vec3*>(rtcGetGeometryBufferData(shape, RTC_BUFFER_TYPE_VERTEX, 0));
    for (const Triangle& triangle :
         std::span(mesh.triangles).subspan(body.first_triangle, body.triangle_count)) {
        for (const Vec& point : mesh.points(triangle)) *vertices++ = frame.place(point);
    }
    rtcUpdateGeometryBuffer(shape, RTC_BUFFER_TYPE_VERTEX, 0);
    body.is_visible ? rtcEnableGeometry(shape) : rtcDisableGeometry(shape);
    rtcCommitGeometry(shape);
}

}  // namespace

TracedScene::TracedScene(const Device& device, const TriangleMesh& mesh, const FloatFrame& frame,
                         bool may_join, std::span<const Body> bodies)
    : handle(rtcNewScene(device.get()), rtcReleaseScene) {
    const auto still =
        std::span(mesh.triangles).first(bodies.empty() ? mesh.triangles.size() : bodies[0].first_triangle);
    const bool as_quads = may_join && do_quads_pay(still);
    const std::vector<Quad> primitives = list_primitives(still, as_quads, triangles);
    rtcSetSceneFlags(handle.get(),
                     bodies.empty() ? RTC_SCENE_FLAG_ROBUST : RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_DYNAMIC);
    // That gives each shape a tree of its own.
    if (!bodies.empty()) rtcSetSceneBuildQuality(handle.get(), RTC_BUILD_QUALITY_LOW);
    if (!primitives.empty()) {
        const Shape shape(device, as_quads, mesh.vertices.size(), primitives.size());
        // A vertex that no face uses may lie anywhere.
        std::fill_n(shape.vertices, mesh.vertices.size(), glm::vec3(0));
        std::copy(primitives.begin(), primitives.end(), shape.corners);
        for (const Quad& primitive : primitives) {
            for (const std::uint32_t corner : primitive)
                shape.vertices[corner] = frame.place(mesh.vertices[corner]);
        }
        rtcCommitGeometry(shape.handle.get());
        rtcAttachGeometryByID(handle.get(), shape.handle.get(), 0);
    }
    for (const Body& body : bodies) {
        shape_starts_.push_back(triangles.size());
        if (body.triangle_count == 0) continue;
        const Shape shape(device, false, 3 * body.triangle_count, body.triangle_count);
        for (std::uint32_t t = 0; t < body.triangle_count; ++t) {
            shape.corners[t] = {3 * t, 3 * t + 1, 3 * t + 2, 0};
            triangles.push_back(to_index(body.first_triangle + t));
        }
        rtcSetGeometryBuildQuality(shape.handle.get(), RTC_BUILD_QUALITY_REFIT);
        place_body(shape.handle.get(), mesh, body, frame);
        rtcAttachGeometryByID(handle.get(), shape.handle.get(), to_index(shape_starts_.size() - 1));
    }
    shape_starts_.push_back(triangles.size());
    rtcCommitScene(handle.get());
    device.check("building its BVH");
}

void TracedScene::move(const Device& device, const Geometry& geometry, const FloatFrame& frame,
                       std::span<const std::size_t> changed) {
    if (changed.empty()) return;
    for (const std::size_t number : changed) {
        const Body& body = geometry.bodies[number];
        if (body.triangle_count > 0)
            place_body(rtcGetGeometry(handle.get(), to_index(number + 1)), geometry.mesh, body, frame);
    }
    rtcCommitScene(handle.get());
    device.check("moving an object");
}

}  // namespace nusselt::embree
