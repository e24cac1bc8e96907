#include "geometry/geometry.hpp"

#include "base/fail.hpp"
#include "base/limits.hpp"

namespace nusselt {

Box with_mirror_images(Box bounds, const Symmetry& symmetry) {
    const double slack = 1e-6 * glm::length(bounds.size());
    for (int axis = 0; axis < 3; ++axis) {
        if (!symmetry[axis]) continue;
        const double at = *symmetry[axis];
        if (!(std::abs(at) <= max_coordinate) ||
            (bounds.low[axis] < at - slack && bounds.high[axis] > at + slack)) {
            fail(ErrorCode::bad_input,
                 "the scene reaches from {0} = {1} to {2}, and must lie on one side of its plane of "
                 "symmetry, {0} = {3}",
                 "xyz"[axis], bounds.low[axis], bounds.high[axis], at);
        }
        const double reach = std::max(at - bounds.low[axis], bounds.high[axis] - at);
        bounds.low[axis] = at - reach;
        bounds.high[axis] = at + reach;
    }
    return bounds;
}

void add_mirror_images(Geometry& geometry, const Symmetry& symmetry) {
    if (symmetry == Symmetry{}) return;
    TriangleMesh& mesh = geometry.mesh;
    const double slack = geometry.tolerance.at(geometry.size);
    for (int axis = 0; axis < 3; ++axis) {
        if (!symmetry[axis]) continue;
        // A vertex on the plane is its own image, so that no crack opens there.
        std::vector<std::uint32_t> images(mesh.vertices.size());
        for (std::uint32_t vertex = 0; vertex < images.size(); ++vertex) {
            Vec image = mesh.vertices[vertex];
            image[axis] *= -1;
            images[vertex] = std::abs(image[axis]) <= slack ? vertex : mesh.add_vertex(image);
        }
        const std::size_t count = mesh.triangles.size();
        for (std::size_t i = 0; i < count; ++i) {
            const auto [c, front, back] = mesh.triangles[i];
            if (Corners{images[c[0]], images[c[1]], images[c[2]]} == c) {
                fail(ErrorCode::bad_input,
                     "face {}, counted from 1, lies in the plane of symmetry {} = {}; leave the model open "
                     "there",
                     geometry.patches[front].face + 1, "xyz"[axis], *symmetry[axis]);
            }
            mesh.triangles.push_back({{images[c[0]], images[c[2]], images[c[1]]}, front, back});
        }
    }
}

}  // namespace nusselt
