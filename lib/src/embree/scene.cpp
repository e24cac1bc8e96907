#include "embree/scene.hpp"

namespace nusselt::embree {

std::shared_ptr<RTCSceneTy> make_scene(const Device& device, const Geometry& geometry,
                                       const rays::FloatFrame& frame) {
    const TriangleMesh& mesh = geometry.mesh;
    std::shared_ptr<RTCSceneTy> scene(rtcNewScene(device.get()), rtcReleaseScene);
    rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_ROBUST);
    if (!mesh.triangles.empty()) {
        const std::shared_ptr<RTCGeometryTy> shape(rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_TRIANGLE),
                                                   rtcReleaseGeometry);
        auto* vertices = static_cast<glm::vec3*>(
            rtcSetNewGeometryBuffer(shape.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                    sizeof(glm::vec3), mesh.vertices.size()));
        auto* corners = static_cast<Corners*>(rtcSetNewGeometryBuffer(
            shape.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(Corners), mesh.triangles.size()));
        device.check("taking the scene");
        // A vertex that no face uses may lie anywhere.
        std::fill_n(vertices, mesh.vertices.size(), glm::vec3(0));
        for (const Triangle& triangle : mesh.triangles) {
            *corners++ = triangle.corners;
            for (const std::uint32_t corner : triangle.corners)
                vertices[corner] = frame.place(mesh.vertices[corner]);
        }
        rtcCommitGeometry(shape.get());
        rtcAttachGeometry(scene.get(), shape.get());
    }
    rtcCommitScene(scene.get());
    device.check("building its BVH");
    return scene;
}

}  // namespace nusselt::embree
