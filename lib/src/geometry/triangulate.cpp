// The GLU tessellator is plain arithmetic, and needs no OpenGL context.
#include "geometry/triangulate.hpp"

#include "util/fail.hpp"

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

}  // namespace

std::vector<Corners> triangulate(std::span<const Ring> rings, const Plane& plane, TriangleMesh& mesh) {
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
