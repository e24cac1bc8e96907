#include "backends/ray/flat_bvh.hpp"

#include "base/fail.hpp"

namespace nusselt::embree {

namespace {

constexpr unsigned max_in_leaf = 7;
constexpr std::size_t min_parallel_count = 16384;

// A node as Embree's callbacks leave it. Embree reorders the primitives so that a leaf's lie together.
struct Built {
    std::array<Built*, 2> children{};  // A leaf has none.
    std::array<glm::vec4, 3> bounds{};
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t inner_nodes = 0;  // From here down.
};

Built* allocate(RTCThreadLocalAllocator allocator) {
    return new (rtcThreadLocalAlloc(allocator, sizeof(Built), alignof(Built))) Built;
}

Built* build(RTCBVH bvh, std::span<RTCBuildPrimitive> primitives) {
    RTCBuildArguments arguments = rtcDefaultBuildArguments();
    arguments.bvh = bvh;
    arguments.maxDepth = FlatBvh::max_depth;
    arguments.maxLeafSize = max_in_leaf;
    arguments.primitives = primitives.data();
    arguments.primitiveCount = arguments.primitiveArrayCapacity = primitives.size();
    arguments.userPtr = primitives.data();
    arguments.createNode = [](RTCThreadLocalAllocator allocator, unsigned, void*) -> void* {
        return allocate(allocator);
    };
    arguments.setNodeChildren = [](void* node, void** children, unsigned, void*) {
        auto& parent = *static_cast<Built*>(node);
        parent.children = {static_cast<Built*>(children[0]), static_cast<Built*>(children[1])};
        parent.inner_nodes = 1 + parent.children[0]->inner_nodes + parent.children[1]->inner_nodes;
    };
    arguments.setNodeBounds = [](void* node, const RTCBounds** bounds, unsigned, void*) {
        const RTCBounds& a = *bounds[0];
        const RTCBounds& b = *bounds[1];
        static_cast<Built*>(node)->bounds = {glm::vec4(a.lower_x, a.upper_x, b.lower_x, b.upper_x),
                                             glm::vec4(a.lower_y, a.upper_y, b.lower_y, b.upper_y),
                                             glm::vec4(a.lower_z, a.upper_z, b.lower_z, b.upper_z)};
    };
    arguments.createLeaf = [](RTCThreadLocalAllocator allocator, const RTCBuildPrimitive* own,
                              std::size_t count, void* all) -> void* {
        Built* leaf = allocate(allocator);
        leaf->first = to_index(own - static_cast<const RTCBuildPrimitive*>(all));
        leaf->count = to_index(count);
        return leaf;
    };
    return static_cast<Built*>(rtcBuildBVH(&arguments));
}

int reference_to(const Built& built, std::uint32_t place) {
    return static_cast<int>(built.inner_nodes > 0 ? place : ~(8 * built.first + built.count));
}

// Depth first, so that a node's first child lies beside it.
void flatten(const Built* built, std::uint32_t place, FlatBvh::Node* nodes) {
    if (built->inner_nodes == 0) return;
    const Built* first = built->children[0];
    const Built* second = built->children[1];
    const std::uint32_t second_place = place + 1 + first->inner_nodes;
    nodes[place] = {built->bounds,
                    {reference_to(*first, place + 1), reference_to(*second, second_place), 0, 0}};
    if (first->inner_nodes > min_parallel_count) {
#pragma omp task
        flatten(first, place + 1, nodes);
    } else {
        flatten(first, place + 1, nodes);
    }
    flatten(second, second_place, nodes);
}

FlatBvh::Face make_face(const TrianglePoints& exact, SideIds ids, const FloatFrame& frame) {
    const std::array<glm::vec3, 3> p{frame.place(exact[0]), frame.place(exact[1]), frame.place(exact[2])};
    // The plane has to pass through the rounded corners, unless rounding has flattened the triangle.
    Vec normal = area_vector({p[0], p[1], p[2]});
    if (!(glm::dot(normal, area_vector(exact)) > 0)) normal = area_vector(exact);
    return {p[0], ids.front, p[1], ids.back, glm::vec4(p[2], 0), glm::vec4(glm::normalize(normal), 0)};
}

}  // namespace

FlatBvh::FlatBvh(const Device& device, const Job& job, const FloatFrame& frame,
                 std::span<const float> transmittance)
    : face_count_(std::max<std::size_t>(job.geometry().mesh.triangles.size(), 1)) {
    const TriangleMesh& mesh = job.geometry().mesh;
    const std::size_t count = mesh.triangles.size();
    if (count >= max_triangles)
        fail(ErrorCode::path_unavailable, "the ray engine takes fewer than {} triangles", max_triangles);

    std::vector<RTCBuildPrimitive> primitives(count);
#pragma omp parallel for if (count > min_parallel_count)
    for (std::size_t t = 0; t < count; ++t) {
        const Box box = Box::around(mesh.points(mesh.triangles[t]));
        const glm::vec3 low = frame.place(box.low) - frame.padding();
        const glm::vec3 high = frame.place(box.high) + frame.padding();
        primitives[t] = {low.x, low.y, low.z, 0, high.x, high.y, high.z, to_index(t)};
    }
    const std::shared_ptr<RTCBVHTy> bvh(rtcNewBVH(device.get()), rtcReleaseBVH);
    const Built empty;
    const Built* root = count > 0 ? build(bvh.get(), primitives) : &empty;
    device.check("building a BVH");

    node_count_ = std::max(root->inner_nodes, 1U);
    nodes_.reset(new Node[node_count_]);  // NOLINT(modernize-make-unique)
    faces_.reset(new Face[face_count_]);  // NOLINT(modernize-make-unique)
    // If the root is a leaf, this node leads to it. The frame puts the whole scene within one of its origin.
    const glm::vec4 everywhere(-2, 2, -2, 2);
    nodes_[0] = {{everywhere, everywhere, everywhere},
                 {reference_to(*root, 0), reference_to(empty, 0), 0, 0}};
    faces_[0] = {};
    const std::vector<SideIds> ids = job.side_ids();
#pragma omp parallel if (count > min_parallel_count)
    {
#pragma omp single nowait
        flatten(root, 0, nodes_.get());
#pragma omp for schedule(dynamic, 4096)
        for (std::size_t i = 0; i < count; ++i) {
            const unsigned t = primitives[i].primID;
            faces_[i] = make_face(mesh.points(mesh.triangles[t]), ids[t], frame);
            if (!transmittance.empty()) faces_[i].normal.w = transmittance[t];
        }
    }
}

}  // namespace nusselt::embree
