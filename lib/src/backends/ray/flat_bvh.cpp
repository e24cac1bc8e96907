#include "backends/ray/flat_bvh.hpp"

#include "backends/ray/triangle_splits.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "job/job.hpp"

#include <bit>

namespace nusselt::embree {

namespace {

// A leaf holds up all the lanes of a warp for as long as it takes.
constexpr unsigned max_in_leaf = 2;
constexpr std::size_t min_parallel_count = 4096;
constexpr std::int32_t min_nodes_for_task = 512;
// The rest of the depth is for joining subtrees.
constexpr unsigned max_subtree_depth = 44;
// A leaf's reference has room for no more.
constexpr std::size_t max_faces = std::size_t{1} << 28U;
constexpr std::int32_t empty_leaf = ~0;

// The kernel reads the first child's reach with the second's as its lower bits, which only adds to it.
FlatBvh::Node make_node(const std::array<Box, 2>& boxes, const std::array<std::int32_t, 2>& references) {
    FlatBvh::Node node{};
    for (std::size_t i = 0; i < 2; ++i) {
        node.children[i].reference = references[i];
        if (references[i] == empty_leaf) continue;
        node.children[i].centre = boxes[i].centre();
        const Vec centre = node.children[i].centre;
        const glm::vec3 reach = glm::max(boxes[i].high - centre, centre - boxes[i].low);
        for (int axis = 0; axis < 3; ++axis)
            node.reaches[axis] |= ((std::bit_cast<std::uint32_t>(reach[axis]) >> 16U) + 1)
                                  << (i == 0 ? 16U : 0U);
    }
    return node;
}

// A node as Embree's callbacks leave it. Embree reorders the primitives so that a leaf's lie together.
struct Built {
    std::array<Built*, 2> children{};  // A leaf has none.
    FlatBvh::Node boxes{};
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t inner_nodes = 0;  // From here down.
};

template <typename Bounds>
Box box_of(const Bounds& bounds) {
    return {{bounds.lower_x, bounds.lower_y, bounds.lower_z},
            {bounds.upper_x, bounds.upper_y, bounds.upper_z}};
}

Built* allocate(RTCThreadLocalAllocator allocator) {
    return new (rtcThreadLocalAlloc(allocator, sizeof(Built), alignof(Built))) Built;
}

Built* build(RTCBVH bvh, std::span<RTCBuildPrimitive> primitives) {
    RTCBuildArguments arguments = rtcDefaultBuildArguments();
    arguments.bvh = bvh;
    arguments.maxDepth = max_subtree_depth;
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
        static_cast<Built*>(node)->boxes = make_node({box_of(*bounds[0]), box_of(*bounds[1])}, {});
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

// A subtree on its way into the arrays.
struct Building {
    Building(const Device& device, std::vector<RTCBuildPrimitive> boxes)
        : primitives(std::move(boxes)), bvh(rtcNewBVH(device.get()), rtcReleaseBVH) {
        if (primitives.size() >= max_faces)
            fail(ErrorCode::path_unavailable, "the ray engine takes fewer than {} pieces of triangles",
                 max_faces);
        if (!primitives.empty()) root = build(bvh.get(), primitives);
        device.check("building a BVH");
    }

    std::vector<RTCBuildPrimitive> primitives;
    std::shared_ptr<RTCBVHTy> bvh;
    const Built* root = nullptr;
};

std::int32_t reference_to(const Built& built, std::size_t place, std::size_t first_face) {
    return static_cast<std::int32_t>(built.inner_nodes > 0 ? place
                                                           : ~(8 * (first_face + built.first) + built.count));
}

// Depth first, so that a node's first child lies beside it.
void flatten(const Built* built, std::size_t place, std::size_t first_face, FlatBvh::Node* nodes) {
    if (built->inner_nodes == 0) return;
    const Built* first = built->children[0];
    const Built* second = built->children[1];
    const std::size_t second_place = place + 1 + first->inner_nodes;
    nodes[place] = built->boxes;
    nodes[place].children[0].reference = reference_to(*first, place + 1, first_face);
    nodes[place].children[1].reference = reference_to(*second, second_place, first_face);
    if (first->inner_nodes > min_parallel_count) {
#pragma omp task
        flatten(first, place + 1, first_face, nodes);
    } else {
        flatten(first, place + 1, first_face, nodes);
    }
    flatten(second, second_place, first_face, nodes);
}

FlatBvh::Face make_face(const Geometry& geometry, std::uint32_t triangle, const FloatFrame& frame,
                        float transmittance) {
    const TrianglePoints exact = geometry.mesh.points(geometry.mesh.triangles[triangle]);
    const SideIds ids = patches_shown_by(geometry.mesh.triangles[triangle], geometry);
    const std::array<glm::vec3, 3> p{frame.place(exact[0]), frame.place(exact[1]), frame.place(exact[2])};
    // The plane has to pass through the rounded corners, unless rounding has flattened the triangle.
    Vec normal = area_vector({p[0], p[1], p[2]});
    if (!(glm::dot(normal, area_vector(exact)) > 0)) normal = area_vector(exact);
    return {
        p[0], ids.front, p[1], ids.back, p[2], triangle, glm::vec4(glm::normalize(normal), transmittance)};
}

}  // namespace

FlatBvh::FlatBvh(const Device& device, const Geometry& geometry, const FloatFrame& frame,
                 std::span<const float> transmittance)
    : geometry_(geometry), frame_(frame), node_count_(geometry.bodies.size() + 1) {
    std::vector<Building> parts;
    parts.emplace_back(device, boxes_around(geometry.mesh, 0, geometry.still_triangle_count(), frame,
                                            transmittance.empty()));
    for (const Body& body : geometry.bodies)
        parts.emplace_back(
            device, boxes_around(geometry.mesh, body.first_triangle, body.triangle_count, frame, false));
    for (const Building& part : parts) {
        Subtree& subtree =
            subtrees_.emplace_back(Subtree{node_count_, 0, face_count_, part.primitives.size(), empty_leaf});
        if (part.root == nullptr) continue;
        subtree.node_count = part.root->inner_nodes;
        subtree.root = reference_to(*part.root, node_count_, face_count_);
        for (const RTCBuildPrimitive& primitive : part.primitives) subtree.bounds.add(box_of(primitive));
        node_count_ += subtree.node_count;
        face_count_ += subtree.face_count;
    }
    if (face_count_ >= max_faces || parts.size() > 1U << (max_depth - max_subtree_depth - 1))
        fail(ErrorCode::path_unavailable, "the ray engine has no room for so many objects that move");

    nodes_.reset(new Node[node_count_]);  // NOLINT(modernize-make-unique)
    faces_.reset(new Face[face_count_]);  // NOLINT(modernize-make-unique)
    touch_pages(nodes_.get(), nodes().size_bytes());
    touch_pages(faces_.get(), faces().size_bytes());
    faces_[0] = {};
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const Subtree& subtree = subtrees_[part];
        if (subtree.face_count == 0) continue;
#pragma omp parallel if (subtree.face_count > min_parallel_count)
        {
#pragma omp single nowait
            flatten(parts[part].root, subtree.first_node, subtree.first_face, nodes_.get());
#pragma omp for schedule(dynamic, 4096)
            for (std::size_t i = 0; i < subtree.face_count; ++i) {
                const unsigned t = parts[part].primitives[i].primID;
                faces_[subtree.first_face + i] =
                    make_face(geometry, t, frame, transmittance.empty() ? 0 : transmittance[t]);
            }
        }
    }
    join();
}

const FlatBvh::Subtree& FlatBvh::refit(std::size_t body) {
    Subtree& subtree = subtrees_[body + 1];
#pragma omp parallel if (subtree.face_count > min_parallel_count)
#pragma omp single
    subtree.bounds = refit_below(subtree.root);
    return subtree;
}

Box FlatBvh::refit_below(std::int32_t reference) {
    Box box;
    if (reference < 0) {
        for (Face& face : std::span(faces_.get() + ~reference / 8, ~reference % 8)) {
            face = make_face(geometry_, face.triangle, frame_, face.normal.w);
            box.add(Box::around({face.a, face.b, face.c}));
        }
        return box.grown(frame_.padding());
    }
    Node& node = nodes_[reference];
    const std::array references{node.children[0].reference, node.children[1].reference};
    std::array<Box, 2> boxes;
    // The first child's nodes lie between this one and the second child.
    if (references[1] > reference + min_nodes_for_task) {
#pragma omp task shared(boxes)
        boxes[0] = refit_below(references[0]);
        boxes[1] = refit_below(references[1]);
#pragma omp taskwait
    } else {
        boxes = {refit_below(references[0]), refit_below(references[1])};
    }
    node = make_node(boxes, references);
    for (const Box& child : boxes) box.add(child);
    return box;
}

std::span<const FlatBvh::Node> FlatBvh::join() {
    std::vector<Subtree> bodies;
    for (std::size_t i = 0; i < geometry_.bodies.size(); ++i) {
        if (geometry_.bodies[i].is_visible && subtrees_[i + 1].face_count > 0)
            bodies.push_back(subtrees_[i + 1]);
    }
    const std::span joints(nodes_.get(), subtrees_.size());
    std::fill(joints.begin(), joints.end(), make_node({}, {empty_leaf, empty_leaf}));
    std::int32_t next_node = 1;
    const Subtree& still = subtrees_[0];
    const Subtree moving = join(bodies, next_node);
    // With no bodies, rays need not pass a joint.
    joints[0] = bodies.empty() && still.node_count > 0
                    ? nodes_[still.root]
                    : make_node({still.bounds, moving.bounds}, {still.root, moving.root});
    return joints;
}

FlatBvh::Subtree FlatBvh::join(std::span<Subtree> subtrees, std::int32_t& next_node) {
    if (subtrees.size() <= 1) return subtrees.empty() ? Subtree{.root = empty_leaf} : subtrees[0];
    Subtree joined{.root = next_node++};
    for (const Subtree& subtree : subtrees) joined.bounds.add(subtree.bounds);
    const int axis = largest_axis(joined.bounds.size());
    std::stable_sort(subtrees.begin(), subtrees.end(), [axis](const Subtree& a, const Subtree& b) {
        return a.bounds.centre()[axis] < b.bounds.centre()[axis];
    });
    const Subtree low = join(subtrees.first(subtrees.size() / 2), next_node);
    const Subtree high = join(subtrees.subspan(subtrees.size() / 2), next_node);
    nodes_[joined.root] = make_node({low.bounds, high.bounds}, {low.root, high.root});
    return joined;
}

}  // namespace nusselt::embree
