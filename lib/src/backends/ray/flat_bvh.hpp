#pragma once

#include "device/embree/device.hpp"
#include "geometry/float_frame.hpp"
#include "job/job.hpp"

#include <glm/vec4.hpp>

namespace nusselt::embree {

/// A binary BVH in two arrays, as kernels/cl/trace.cl reads it. Embree's builder makes it. Node 0 is the
/// root.
class FlatBvh {
public:
    static constexpr unsigned max_depth = 46;
    /// A leaf's number has room for no more.
    static constexpr std::size_t max_triangles = std::size_t{1} << 28U;

    struct Node {
        std::array<glm::vec4, 3> bounds;
        glm::ivec4 children;
    };

    struct Face {
        glm::vec3 a;
        std::uint32_t front;
        glm::vec3 b;
        std::uint32_t back;
        glm::vec4 c;
        glm::vec4 normal;
    };

    /// `transmittance` is as in Shade.
    FlatBvh(const Device& device, const Job& job, const FloatFrame& frame,
            std::span<const float> transmittance = {});

    /// Neither is ever empty.
    [[nodiscard]] std::span<const Node> nodes() const { return {nodes_.get(), node_count_}; }
    [[nodiscard]] std::span<const Face> faces() const { return {faces_.get(), face_count_}; }

private:
    // Left uninitialised, so that the threads that fill them also fault their pages in.
    std::unique_ptr<Node[]> nodes_;  // NOLINT(modernize-avoid-c-arrays)
    std::unique_ptr<Face[]> faces_;  // NOLINT(modernize-avoid-c-arrays)
    std::size_t node_count_ = 1;
    std::size_t face_count_;
};

}  // namespace nusselt::embree
