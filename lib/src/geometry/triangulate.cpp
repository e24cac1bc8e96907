// The GLU tessellator is plain arithmetic, and needs no OpenGL context.
#include "geometry/triangulate.hpp"

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "geometry/box_tree.hpp"

#include <GL/glu.h>

#include <deque>
#include <memory>
#include <numbers>

namespace nusselt {

namespace {

struct Tessellation {
    const Plane& plane;
    VertexPool& vertices;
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
            : &work.indices.emplace_back(work.vertices.add(work.plane.lift({position[0], position[1]})));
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

[[noreturn]] void fail_for_crossings(std::size_t corners) {
    fail(ErrorCode::bad_input,
         "a polygon of {} corners crosses itself more than {} times; are its corners out of order?", corners,
         max_crossings_of_face);
}

std::size_t corner_count(std::span<const Ring> rings) {
    std::size_t count = 0;
    for (const Ring& ring : rings) count += ring.size();
    return count;
}

// Each crossing becomes a vertex, and n corners in disorder make some n² / 8 of them.
bool has_too_many_crossings(std::span<const Ring> rings, const Plane& plane, const VertexPool& vertices) {
    if (const std::size_t count = corner_count(rings); count * count <= 2 * max_crossings_of_face)
        return false;
    std::vector<std::array<Vec, 2>> edges;
    std::vector<Box> boxes;
    for (const Ring& ring : rings) {
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const Vec from(plane.project(vertices[ring[i]]), 0);
            const Vec to(plane.project(vertices[ring[(i + 1) % ring.size()]]), 0);
            edges.push_back({from, to});
            boxes.push_back(Box::around({from, to, to}));
        }
    }
    const auto parts = [&](std::size_t line, std::size_t other) {
        const auto side = [&](const Vec& p) { return area_vector({edges[line][0], edges[line][1], p}).z; };
        return side(edges[other][0]) * side(edges[other][1]) < 0;
    };
    const BoxTree tree(boxes);
    std::size_t crossings = 0;
    for (std::size_t a = 0; a < edges.size(); ++a) {
        tree.search_box(boxes[a],
                        [&](std::size_t b) { crossings += b > a && parts(a, b) && parts(b, a) ? 1 : 0; });
        if (crossings > max_crossings_of_face) return true;
    }
    return false;
}

std::vector<Corners> tessellate(std::span<const Ring> rings, const Plane& plane, VertexPool& vertices) {
    const std::unique_ptr<GLUtesselator, decltype(&gluDeleteTess)> owner(gluNewTess(), gluDeleteTess);
    GLUtesselator* tessellator = owner.get();
    if (tessellator == nullptr) throw std::bad_alloc();
    set_callback(tessellator, GLU_TESS_VERTEX_DATA, on_vertex);
    set_callback(tessellator, GLU_TESS_COMBINE_DATA, on_crossing);
    set_callback(tessellator, GLU_TESS_EDGE_FLAG, on_edge_flag);
    set_callback(tessellator, GLU_TESS_ERROR_DATA, on_error);
    gluTessNormal(tessellator, 0, 0, 1);

    Tessellation work{plane, vertices};
    gluTessBeginPolygon(tessellator, &work);
    for (const Ring& ring : rings) {
        gluTessBeginContour(tessellator);
        for (const std::uint32_t index : ring) {
            const Vec2 flat = plane.project(vertices[index]);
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

// GLU takes time with the corners times the edges that its sweep line crosses. A polygon of more corners than
// the first of these is cut into parts of at most the second.
constexpr std::size_t max_whole_corners = 512;
constexpr std::size_t max_part_corners = 128;

class Bisection {
public:
    Bisection(const Plane& plane, VertexPool& vertices) : plane_(plane), vertices_(vertices) {
        depth_[largest_axis(plane.normal())] = 1;
    }

    std::vector<Corners> run(const Outline& outline) {
        corners_ = outline.size();
        divide(outline);
        return std::move(triangles_);
    }

private:
    struct Direction {
        Vec across{0};
        std::size_t crossings = std::numeric_limits<std::size_t>::max();
        double extent = 0;
    };

    // Along or across some edge, so that a line through the middle crosses few of a sample of the edges.
    [[nodiscard]] Direction choose_direction(const Outline& outline) const {
        constexpr std::size_t samples = 48;
        constexpr std::size_t tried_edges = 8;
        // By the golden ratio, so as not to keep step with a pattern.
        const auto sample = [&](std::size_t i) {
            return outline[static_cast<std::size_t>(glm::fract(static_cast<double>(i) * std::numbers::phi) *
                                                    static_cast<double>(outline.size()))];
        };
        Direction best;
        for (std::size_t i = 0; i < tried_edges; ++i) {
            const Vec side = glm::cross(depth_, vertices_[sample(i)[1]] - vertices_[sample(i)[0]]);
            if (glm::length(side) == 0) continue;
            for (const Vec& across : {glm::normalize(side), glm::cross(depth_, glm::normalize(side))}) {
                std::array<Vec2, samples> spans{};
                std::array<double, samples> middles{};
                for (std::size_t j = 0; j < samples; ++j) {
                    spans[j] = {glm::dot(vertices_[sample(j)[0]], across),
                                glm::dot(vertices_[sample(j)[1]], across)};
                    middles[j] = (spans[j].x + spans[j].y) / 2;
                }
                std::sort(middles.begin(), middles.end());
                const double level = (middles[samples / 2 - 1] + middles[samples / 2]) / 2;
                const auto crossings =
                    static_cast<std::size_t>(std::count_if(spans.begin(), spans.end(), [&](const Vec2& span) {
                        return (span.x - level) * (span.y - level) <= 0;
                    }));
                const double extent = middles.back() - middles.front();
                if (std::pair(crossings, -extent) < std::pair(best.crossings, -best.extent))
                    best = {across, crossings, extent};
            }
        }
        return best;
    }

    void divide(const Outline& outline) {
        if (outline.size() <= max_part_corners) return fill(outline);
        const Direction direction = choose_direction(outline);
        std::vector<double> levels;
        levels.reserve(outline.size());
        for (const OutlineEdge& edge : outline)
            levels.push_back(glm::dot(vertices_[edge[0]], direction.across));
        const CutLine line{direction.across, glm::cross(depth_, direction.across),
                           clear_level(std::move(levels))};
        const auto [lower, upper] = split(outline, line, 1e-9 * direction.extent, vertices_);
        const std::size_t cost = lower.size() * lower.size() + upper.size() * upper.size();
        if (lower.empty() || upper.empty() || 5 * cost > 4 * outline.size() * outline.size())
            return fill(outline);
        divide(lower);
        divide(upper);
    }

    // Along a finely divided curve, GLU's diagonals would graze the corners. Spokes from the middle do not.
    bool fill_from_middle(Ring ring) {
        if (glm::dot(area_vector_of(ring, vertices_), plane_.normal()) < 0)
            std::reverse(ring.begin(), ring.end());
        const auto next = [&](std::size_t i) { return ring[(i + 1) % ring.size()]; };
        Vec middle(0);
        double perimeter = 0;
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const double length = glm::distance(vertices_[ring[i]], vertices_[next(i)]);
            middle += length / 2 * (vertices_[ring[i]] + vertices_[next(i)]);
            perimeter += length;
        }
        middle /= perimeter;
        std::size_t turns = 0;
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const Vec2 from = plane_.project(vertices_[ring[i]] - middle);
            const Vec2 to = plane_.project(vertices_[next(i)] - middle);
            if (!((from.x * to.y - from.y * to.x) * (plane_.mirrors() ? -1 : 1) > 0)) return false;
            turns += from.y < 0 && to.y >= 0 ? 1 : 0;
        }
        if (turns != 1) return false;
        const std::uint32_t hub = vertices_.add(middle);
        for (std::size_t i = 0; i < ring.size(); ++i) triangles_.push_back({hub, ring[i], next(i)});
        return true;
    }

    void fill(const Outline& outline) {
        const std::vector<Ring> rings = rings_of(outline);
        if (rings.size() == 1 && fill_from_middle(rings[0])) return;
        if (has_too_many_crossings(rings, plane_, vertices_)) fail_for_crossings(corners_);
        const std::size_t before = vertices_.size();
        const std::vector<Corners> triangles = tessellate(rings, plane_, vertices_);
        triangles_.insert(triangles_.end(), triangles.begin(), triangles.end());
        crossings_ += vertices_.size() - before;
        if (crossings_ > max_crossings_of_face) fail_for_crossings(corners_);
    }

    const Plane& plane_;
    VertexPool& vertices_;
    Vec depth_{0};  // The axis that the plane's coordinates drop.
    std::size_t corners_ = 0;
    std::size_t crossings_ = 0;
    std::vector<Corners> triangles_;
};

}  // namespace

std::vector<Corners> triangulate_whole(std::span<const Ring> rings, const Plane& plane,
                                       VertexPool& vertices) {
    if (has_too_many_crossings(rings, plane, vertices)) fail_for_crossings(corner_count(rings));
    return tessellate(rings, plane, vertices);
}

std::vector<Corners> triangulate(std::span<const Ring> rings, const Plane& plane, VertexPool& vertices) {
    if (corner_count(rings) <= max_whole_corners) return triangulate_whole(rings, plane, vertices);
    return Bisection(plane, vertices).run(outline_of(rings));
}

}  // namespace nusselt
