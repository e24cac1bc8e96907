#pragma once

#include "device/embree/device.hpp"
#include "geometry/float_frame.hpp"

#include <glm/vec4.hpp>

namespace nusselt::embree {

/// A binary BVH in two arrays, as kernels/cl/bvh.cl reads it. Node 0 is the root. Embree's builder makes a
/// subtree for what stands still and one for each body, and the first few nodes join those.
class FlatBvh {
public:
    static constexpr unsigned max_depth = 64;

    struct Node {
        struct Child {
            glm::vec3 centre;
            std::int32_t reference;  ///< A node's number, or for a leaf ~(first face * 8 + count).
        };
        std::array<Child, 2> children;
        glm::uvec4 reaches;  ///< Half the size of each child, as the upper 16 bits of floats.
    };

    struct Face {
        glm::vec3 a;
        std::uint32_t front;  ///< See patches_shown_by().
        glm::vec3 b;
        std::uint32_t back;
        glm::vec3 c;
        std::uint32_t triangle;
        glm::vec4 normal;
    };

    /// Where a subtree lies in the arrays.
    struct Subtree {
        std::size_t first_node = 0;
        std::size_t node_count = 0;
        std::size_t first_face = 0;
        std::size_t face_count = 0;
        std::int32_t root = 0;
        Box bounds{};
    };

    /// `transmittance` is as in Shade. With it, no triangle is in two leaves. The geometry and the frame must
    /// outlive this.
    FlatBvh(const Device& device, const Geometry& geometry, const FloatFrame& frame,
            std::span<const float> transmittance = {});

    /// Neither is ever empty.
    [[nodiscard]] std::span<const Node> nodes() const { return {nodes_.get(), node_count_}; }
    [[nodiscard]] std::span<const Face> faces() const { return {faces_.get(), face_count_}; }

    /// Fits a body's subtree to where it is now. join() must follow.
    const Subtree& refit(std::size_t body);
    /// Joins the subtrees that are visible, and returns the nodes that do it.
    std::span<const Node> join();

private:
    Box refit_below(std::int32_t reference);
    Subtree join(std::span<Subtree> subtrees, std::int32_t& next_node);

    const Geometry& geometry_;
    const FloatFrame& frame_;
    std::vector<Subtree> subtrees_;
    // Left uninitialised, so that all threads can fault their pages in.
    std::unique_ptr<Node[]> nodes_;  // NOLINT(modernize-avoid-c-arrays)
    std::unique_ptr<Face[]> faces_;  // NOLINT(modernize-avoid-c-arrays)
    std::size_t node_count_ = 0;
    std::size_t face_count_ = 1;
};

}  // namespace nusselt::embree
