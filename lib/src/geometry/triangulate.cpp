// The GLU tessellator is plain arithmetic, and needs no OpenGL context.
#include "geometry/triangulate.hpp"

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "geometry/box_tree.hpp"

#include <GL/glu.h>

#include <deque>
#include <memory>

namespace nusselt {

namespace {

struct Tessellation {
    const Plane& plane;
    TriangleMesh& mesh;
    std::deque<std::uint32_t> indices{};  // GLU keeps pointers to these.
    std::vector<std::uint32_t> output{};
    GLenum error = 0;
};

void on_vertex(void* vertex, void* state) {
    static_cast<Tessellation*>(state)->output.push_back(*static_cast<std::uint32_t*>(vertex));
}

void on_crossing(const GLdouble* position, void** sources, const GLfloat* /*weights*/, void** vertex,
                 void* state) {
    auto& work = *static_cast<Tessellation*>(state);
    const bool same_point_twice = sources[2] == nullptr && sources[0] != nullptr;
    *vertex =
        same_point_twice
            ? sources[0]
            : &work.indices.emplace_back(work.mesh.add_vertex(work.plane.lift({position[0], position[1]})));
}

// Asking for edge flags rules out strips and fans.
void on_edge_flag(GLboolean /*on_boundary*/) {}

void on_error(GLenum error, void* state) {
    static_cast<Tessellation*>(state)->error = error;
}

template <typename Function>
void set_callback(GLUtesselator* tessellator, GLenum event, Function* function) {
    gluTessCallback(tessellator, event, reinterpret_cast<void (*)()>(function));
}

// Each crossing becomes a vertex, and n corners in disorder make some n² / 8 of them.
void limit_crossings(std::span<const Ring> rings, const Plane& plane, const TriangleMesh& mesh) {
    std::vector<std::array<Vec, 2>> edges;
    std::vector<Box> boxes;
    for (const Ring& ring : rings) {
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const Vec from(plane.project(mesh.vertices[ring[i]]), 0);
            const Vec to(plane.project(mesh.vertices[ring[(i + 1) % ring.size()]]), 0);
            edges.push_back({from, to});
            boxes.push_back(Box::around({from, to, to}));
        }
    }
    if (edges.size() * edges.size() <= 2 * max_crossings_of_face) return;
    const auto parts = [&](std::size_t line, std::size_t other) {
        const auto side = [&](const Vec& p) { return area_vector({edges[line][0], edges[line][1], p}).z; };
        return side(edges[other][0]) * side(edges[other][1]) < 0;
    };
    const BoxTree tree(boxes);
    std::size_t crossings = 0;
    for (std::size_t a = 0; a < edges.size(); ++a) {
        tree.search_box(boxes[a],
                        [&](std::size_t b) { crossings += b > a && parts(a, b) && parts(b, a) ? 1 : 0; });
        if (crossings > max_crossings_of_face) {
            fail(ErrorCode::bad_input,
                 "a polygon of {} corners crosses itself more than {} times; are its corners out of order?",
                 edges.size(), max_crossings_of_face);
        }
    }
}

}  // namespace

std::vector<Corners> triangulate(std::span<const Ring> rings, const Plane& plane, TriangleMesh& mesh) {
    limit_crossings(rings, plane, mesh);
    const std::unique_ptr<GLUtesselator, decltype(&gluDeleteTess)> owner(gluNewTess(), gluDeleteTess);
    GLUtesselator* tessellator = owner.get();
    if (tessellator == nullptr) throw std::bad_alloc();
    set_callback(tessellator, GLU_TESS_VERTEX_DATA, on_vertex);
    set_callback(tessellator, GLU_TESS_COMBINE_DATA, on_crossing);
    set_callback(tessellator, GLU_TESS_EDGE_FLAG, on_edge_flag);
    set_callback(tessellator, GLU_TESS_ERROR_DATA, on_error);
    gluTessNormal(tessellator, 0, 0, 1);

    Tessellation work{plane, mesh};
    gluTessBeginPolygon(tessellator, &work);
    for (const Ring& ring : rings) {
        gluTessBeginContour(tessellator);
        for (const std::uint32_t index : ring) {
            const Vec2 flat = plane.project(mesh.vertices[index]);
            std::array<GLdouble, 3> position{flat.x, flat.y, 0};
            gluTessVertex(tessellator, position.data(), &work.indices.emplace_back(index));
        }
        gluTessEndContour(tessellator);
    }
    gluTessEndPolygon(tessellator);
    if (work.error != 0) fail(ErrorCode::bad_input, "a polygon cannot be triangulated (GLU {})", work.error);

    std::vector<Corners> triangles;
    for (std::size_t i = 0; i + 2 < work.output.size(); i += 3) {
        Corners corners{work.output[i], work.output[i + 1], work.output[i + 2]};
        if (plane.mirrors()) std::swap(corners[1], corners[2]);
        triangles.push_back(corners);
    }
    return triangles;
}

}  // namespace nusselt
