#include "geometry/enclosures.hpp"

#include "base/parallel.hpp"
#include "geometry/adjacency.hpp"
#include "geometry/plane.hpp"

#include <map>
#include <numeric>

namespace nusselt {

namespace {

// A triangle, as seen along one of its edges.
struct Fin {
    std::pair<std::uint32_t, std::uint32_t> edge;
    double angle;
    std::uint32_t leading_side;  // The one that looks towards larger angles.
};

Fin fin_of(const TriangleMesh& mesh, std::uint32_t side) {
    const auto [from, to] = ends_of(mesh, side);
    const auto [low, high] = std::minmax(from, to);
    const Vec axis = glm::normalize(mesh.vertices[high] - mesh.vertices[low]);
    const Vec start = tangent_of(axis, 0);
    const Vec tip = mesh.vertices[mesh.triangles[side / 3].corners[(side + 2) % 3]] - mesh.vertices[low];
    return {{low, high},
            std::atan2(glm::dot(tip, glm::cross(axis, start)), glm::dot(tip, start)),
            2 * (side / 3) + (from < to ? 0 : 1)};
}

// Whether `other` passes through the inside of a triangle, or stands on it.
bool may_divide(const TrianglePoints& other, const TrianglePoints& triangle, double slack) {
    const Plane own_plane(triangle);
    const Plane other_plane(other);
    const Vec line = glm::cross(own_plane.normal(), other_plane.normal());
    // The part of the line where the planes meet that a triangle covers.
    const auto span_of = [&](const TrianglePoints& points, const Plane& plane) {
        Vec2 span(1e300, -1e300);
        const auto add = [&](const Vec& point) {
            span = {std::min(span.x, glm::dot(line, point)), std::max(span.y, glm::dot(line, point))};
        };
        for (std::size_t i = 0; i < 3; ++i) {
            const double from = plane.height_of(points[i]);
            const double to = plane.height_of(points[(i + 1) % 3]);
            if (std::abs(from) <= slack) add(points[i]);
            if (from * to < 0) add(glm::mix(points[i], points[(i + 1) % 3], from / (from - to)));
        }
        return span;
    };
    const auto [low, high] =
        std::minmax({other_plane.height_of(triangle[0]), other_plane.height_of(triangle[1]),
                     other_plane.height_of(triangle[2])});
    if (low > -slack || high < slack) return false;
    const Vec2 own = span_of(triangle, other_plane);
    const Vec2 theirs = span_of(other, own_plane);
    return std::min(own.y, theirs.y) - std::max(own.x, theirs.x) > 4 * slack * glm::length(line);
}

std::uint32_t root_of(std::vector<std::uint32_t>& parents, std::uint32_t item) {
    while (parents[item] != item) item = parents[item] = parents[parents[item]];
    return item;
}

}  // namespace

Enclosures::Enclosures(const Geometry& geometry)
    : geometry_(geometry), surfaces_(2 * geometry.mesh.triangles.size()) {
    std::vector<Fin> fins;
    for (std::uint32_t side = 0; side < 3 * geometry.mesh.triangles.size(); ++side)
        fins.push_back(fin_of(geometry.mesh, side));
    std::sort(fins.begin(), fins.end(), [](const Fin& a, const Fin& b) {
        return std::tie(a.edge, a.angle) < std::tie(b.edge, b.angle);
    });
    std::iota(surfaces_.begin(), surfaces_.end(), 0);
    for (std::size_t i = 0, first = 0; i < fins.size(); ++i) {
        if (fins[i].edge != fins[first].edge) first = i;
        const Fin& next = i + 1 < fins.size() && fins[i + 1].edge == fins[i].edge ? fins[i + 1] : fins[first];
        const std::uint32_t root = root_of(surfaces_, fins[i].leading_side);
        surfaces_[root] = root_of(surfaces_, next.leading_side ^ 1U);
    }
    for (std::uint32_t side = 0; side < surfaces_.size(); ++side) surfaces_[side] = root_of(surfaces_, side);
}

// A ray from inside a closed surface leaves it once more than it enters.
std::vector<std::uint32_t> Enclosures::around(const Vec& point) const {
    const Vec direction(0.5773215664901533, 0.6931471805599453, 0.4342944819032518);
    std::map<std::uint32_t, int> windings;
    const auto is_met = [&](const Box& box) {
        const Box grown = box.grown(1e-12 * geometry_.size);
        const Vec enter = (grown.low - point) / direction;
        const Vec leave = (grown.high - point) / direction;
        return std::max({enter.x, enter.y, enter.z, 0.0}) <= std::min({leave.x, leave.y, leave.z});
    };
    geometry_.tree.search(is_met, [&](std::uint32_t triangle) {
        TrianglePoints corners = geometry_.mesh.points(geometry_.mesh.triangles[triangle]);
        for (Vec& corner : corners) corner -= point;
        const bool leaves_by_front = glm::dot(area_vector(corners), corners[0]) > 0;
        for (std::size_t i = 0; i < 3; ++i) {
            if ((glm::dot(glm::cross(corners[i], corners[(i + 1) % 3]), direction) > 0) != leaves_by_front)
                return;
        }
        windings[surfaces_[2 * std::size_t{triangle}]] += leaves_by_front ? 1 : -1;
        windings[surfaces_[2 * std::size_t{triangle} + 1]] -= leaves_by_front ? 1 : -1;
    });
    std::vector<std::uint32_t> surfaces;
    for (const auto& [surface, winding] : windings) {
        if (winding != 0) surfaces.push_back(surface);
    }
    return surfaces;
}

bool Enclosures::hold(const Vec& point) const {
    return !around(point).empty();
}

void Enclosures::add_surfaces_met_by(std::uint32_t number, std::vector<std::uint32_t>& surfaces) const {
    const TriangleMesh& mesh = geometry_.mesh;
    const Triangle& triangle = mesh.triangles[number];
    const TrianglePoints points = mesh.points(triangle);
    const double slack = geometry_.tolerance.at(points) / 2;
    const Vec lift = slack * glm::normalize(area_vector(points));
    for (const auto& [patch, side] : {std::pair(triangle.front, 0U), std::pair(triangle.back, 1U)}) {
        if (patch == no_patch || geometry_.patches[patch].is_blocker) continue;
        surfaces.push_back(surfaces_[2 * number + side]);
        for (const std::uint32_t surface :
             around((points[0] + points[1] + points[2]) / 3.0 + (side == 0 ? lift : -lift)))
            surfaces.push_back(surface);
    }
    geometry_.tree.search_box(Box::around(points).grown(slack), [&](std::uint32_t other) {
        if (other != number && may_divide(mesh.points(mesh.triangles[other]), points, slack))
            surfaces.insert(surfaces.end(),
                            {surfaces_[2 * std::size_t{other}], surfaces_[2 * std::size_t{other} + 1]});
    });
}

std::vector<bool> Enclosures::find_sides_in_view(std::span<const Vec> points) const {
    const TriangleMesh& mesh = geometry_.mesh;
    // Above zero for a surface that looks into a closed space.
    std::vector<double> volumes(surfaces_.size());
    std::vector<double> areas(surfaces_.size());
    for (std::size_t side = 0; side < surfaces_.size(); ++side) {
        const TrianglePoints corners = mesh.points(mesh.triangles[side / 2]);
        volumes[surfaces_[side]] += (side % 2 == 0 ? -1 : 1) * glm::dot(area_vector(corners), corners[0]) / 3;
        areas[surfaces_[side]] += glm::length(area_vector(corners));
    }
    const auto add_met = [&](std::size_t triangle, std::vector<std::uint32_t>& out) {
        add_surfaces_met_by(to_index(triangle), out);
    };
    for (const std::uint32_t surface : collect<std::uint32_t>(mesh.triangles.size(), add_met, 256))
        volumes[surface] = 0;
    for (const Vec& point : points) {
        for (const std::uint32_t surface : around(point)) volumes[surface] = 0;
    }
    std::vector<bool> in_view;
    for (const std::uint32_t surface : surfaces_)
        in_view.push_back(volumes[surface] <= 1e-9 * areas[surface] * geometry_.size);
    return in_view;
}

}  // namespace nusselt
