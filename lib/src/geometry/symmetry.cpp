// Symmetry as images of the triangles. Where those would never end, rays are mirrored instead.
#include "geometry/geometry.hpp"

#include "base/fail.hpp"
#include "base/limits.hpp"
#include "geometry/repair.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <numbers>

namespace nusselt {

namespace {

constexpr int max_sectors = 1024;

bool is_endless(const Symmetry& symmetry, int axis) {
    return symmetry.opposite_planes[axis] || symmetry.periods[axis] != 0;
}

void check_axis(const Symmetry& symmetry, int axis) {
    const char name = "xyz"[axis];
    if (symmetry.opposite_planes[axis] &&
        symmetry.planes[axis].value_or(*symmetry.opposite_planes[axis]) == symmetry.opposite_planes[axis])
        fail(ErrorCode::bad_input, "a second plane of symmetry across {} needs a first one elsewhere", name);
    if (!(symmetry.periods[axis] >= 0 && symmetry.periods[axis] < max_coordinate / 1000))
        fail(ErrorCode::bad_input, "the period along {} cannot be {}", name, symmetry.periods[axis]);
    if (symmetry.periods[axis] > 0 && symmetry.planes[axis])
        fail(ErrorCode::bad_input, "along {}, give a period or planes of symmetry, not both", name);
    if (symmetry.sectors[axis] < 0 || symmetry.sectors[axis] > max_sectors)
        fail(ErrorCode::bad_input, "there may be 1 to {} sectors, not {}", max_sectors,
             symmetry.sectors[axis]);
    for (const int other : {(axis + 1) % 3, (axis + 2) % 3}) {
        if (symmetry.sectors[axis] > 1 && (symmetry.sectors[other] > 1 || is_endless(symmetry, other) ||
                                           symmetry.planes[other].value_or(0) != 0))
            fail(ErrorCode::bad_input,
                 "with sectors around the {} axis, the only symmetry in {} can be a plane at 0", name,
                 "xyz"[other]);
    }
}

// On each side. Where the scene is as high as it can be for this count, one ray in 2,000 passes the last.
int image_count(const Box& bounds, const Symmetry& symmetry, int axis) {
    constexpr std::array max_counts{0, 64, 12, 4};
    double height = 0;
    for (int other = 0; other < 3; ++other)
        height = std::max(height, is_endless(symmetry, other) ? 0 : bounds.size()[other]);
    const auto periodic_axes = 3 - std::ranges::count(symmetry.periods, 0);
    return static_cast<int>(
        std::clamp<double>(std::round(32 * height / symmetry.periods[axis]), 4, max_counts[periodic_axes]));
}

void mirror_bounds(Box& bounds, const Symmetry& symmetry, int axis, double slack) {
    const double at = symmetry.planes[axis].value_or(0);
    if (const std::optional<double> other = symmetry.opposite_planes[axis]) {
        const auto [low, high] = std::minmax(at, *other);
        if (!(std::abs(at) + std::abs(*other) <= max_coordinate && bounds.low[axis] >= low - slack &&
              bounds.high[axis] <= high + slack))
            fail(ErrorCode::bad_input,
                 "the scene reaches from {0} = {1} to {2}, and must lie between its planes of symmetry, {0} "
                 "= {3} and {4}",
                 "xyz"[axis], bounds.low[axis], bounds.high[axis], low, high);
        bounds.low[axis] = low;
        bounds.high[axis] = high;
        return;
    }
    if (!(std::abs(at) <= max_coordinate) ||
        (bounds.low[axis] < at - slack && bounds.high[axis] > at + slack)) {
        fail(ErrorCode::bad_input,
             "the scene reaches from {0} = {1} to {2}, and must lie on one side of its plane of symmetry, "
             "{0} = {3}",
             "xyz"[axis], bounds.low[axis], bounds.high[axis], at);
    }
    const double reach = std::max(at - bounds.low[axis], bounds.high[axis] - at);
    bounds.low[axis] = at - reach;
    bounds.high[axis] = at + reach;
}

void refuse_faces_in(const Geometry& geometry, int axis, double at) {
    const double slack = geometry.tolerance.at(geometry.size);
    const auto is_in_plane = [&](const Vec& point) {
        return std::abs(point[axis] + geometry.origin[axis] - at) <= slack;
    };
    for (const Triangle& triangle : geometry.mesh.triangles) {
        if (std::ranges::all_of(geometry.mesh.points(triangle), is_in_plane))
            fail(ErrorCode::bad_input,
                 "face {}, counted from 1, lies in the plane of symmetry {} = {}; leave the model open there",
                 geometry.patches[triangle.front].face + 1, "xyz"[axis], at);
    }
}

// A vertex on the plane is its own image, so that no crack opens there.
void add_mirror_image(TriangleMesh& mesh, int axis, double slack) {
    std::vector<std::uint32_t> images(mesh.vertices.size());
    for (std::uint32_t vertex = 0; vertex < images.size(); ++vertex) {
        Vec image = mesh.vertices[vertex];
        image[axis] *= -1;
        images[vertex] = std::abs(image[axis]) <= slack ? vertex : mesh.add_vertex(image);
    }
    const std::size_t count = mesh.triangles.size();
    for (std::size_t i = 0; i < count; ++i) {
        const auto [c, front, back] = mesh.triangles[i];
        mesh.triangles.push_back({{images[c[0]], images[c[2]], images[c[1]]}, front, back});
    }
}

// The first image is a neighbour. If it lies on the model, so do all.
void refuse_overlap(const Geometry& geometry, const glm::dmat4& move) {
    const TriangleMesh& mesh = geometry.mesh;
    const BoxTree tree = BoxTree::of_triangles(mesh);
    parallel_for(mesh.triangles.size(), [&](std::size_t i) {
        TrianglePoints image = mesh.points(mesh.triangles[i]);
        for (Vec& point : image) point = move * glm::dvec4(point, 1);
        const Box box = Box::around(image).grown(geometry.tolerance.at(image));
        tree.search([&](const Box& other) { return box.overlaps(other); },
                    [&](std::uint32_t other) {
                        if (coincide(image, mesh.points(mesh.triangles[other]), geometry.tolerance))
                            fail(ErrorCode::bad_input,
                                 "the image of face {} lies on face {}, counted from 1; model one period or "
                                 "sector, and leave it open where it is cut",
                                 geometry.patches[mesh.triangles[i].front].face + 1,
                                 geometry.patches[mesh.triangles[other].front].face + 1);
                    });
    });
}

void add_moved_images(Geometry& geometry, std::span<const glm::dmat4> moves) {
    TriangleMesh& mesh = geometry.mesh;
    const std::size_t vertex_count = mesh.vertices.size();
    const std::size_t triangle_count = mesh.triangles.size();
    if (std::max(triangle_count, vertex_count) * (moves.size() + 1) > max_faces())
        fail(ErrorCode::bad_input, "{} images of {} triangles would exceed the limit of {}", moves.size(),
             triangle_count, max_faces());
    refuse_overlap(geometry, moves[0]);
    for (const glm::dmat4& move : moves) {
        const std::uint32_t first = to_index(mesh.vertices.size());
        for (std::size_t i = 0; i < vertex_count; ++i)
            mesh.add_vertex(move * glm::dvec4(mesh.vertices[i], 1));
        for (std::size_t i = 0; i < triangle_count; ++i) {
            const auto [c, front, back] = mesh.triangles[i];
            mesh.triangles.push_back({{first + c[0], first + c[1], first + c[2]}, front, back});
        }
    }
    weld(mesh, geometry.tolerance);
}

Vec along(int axis) {
    Vec unit{0};
    unit[axis] = 1;
    return unit;
}

void add_periods(Geometry& geometry, const Symmetry& symmetry) {
    Box bounds;
    for (const Triangle& triangle : geometry.mesh.triangles)
        bounds.add(Box::around(geometry.mesh.points(triangle)));
    for (int axis = 0; axis < 3; ++axis) {
        const double period = symmetry.periods[axis];
        if (period == 0 || geometry.mesh.triangles.empty()) continue;
        const int count = image_count(bounds, symmetry, axis);
        std::vector<glm::dmat4> moves;
        for (int step = 1; step <= count; ++step) {
            for (const int way : {1, -1})
                moves.push_back(glm::translate(glm::dmat4(1), way * step * period * along(axis)));
        }
        add_moved_images(geometry, moves);
        // Where a period is symmetric, it mostly is so at its ends.
        geometry.mirrors.low[axis] = bounds.centre()[axis] - (count - 0.5) * period;
        geometry.mirrors.high[axis] = bounds.centre()[axis] + (count - 0.5) * period;
    }
}

}  // namespace

Box with_images(Box bounds, const Symmetry& symmetry) {
    const double slack = 1e-6 * glm::length(bounds.size());
    for (int axis = 0; axis < 3; ++axis) {
        check_axis(symmetry, axis);
        if (symmetry.planes[axis]) mirror_bounds(bounds, symmetry, axis, slack);
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (symmetry.sectors[axis] < 2) continue;
        const Vec across = 1.0 - along(axis);
        const double radius = glm::length(across * glm::max(glm::abs(bounds.low), glm::abs(bounds.high)));
        bounds = {bounds.low * along(axis) - radius * across, bounds.high * along(axis) + radius * across};
    }
    Vec reach{0};
    for (int axis = 0; axis < 3; ++axis) {
        if (symmetry.periods[axis] > 0)
            reach[axis] = symmetry.periods[axis] * image_count(bounds, symmetry, axis);
    }
    return {bounds.low - reach, bounds.high + reach};
}

void add_images(Geometry& geometry, const Symmetry& symmetry) {
    if (symmetry == Symmetry{}) return;
    geometry.area_scale = symmetry.area_scale;
    for (int axis = 0; axis < 3; ++axis) {
        const std::optional<double> at = symmetry.planes[axis];
        const std::optional<double> other = symmetry.opposite_planes[axis];
        if (!at) continue;
        refuse_faces_in(geometry, axis, *at);
        if (other) {
            refuse_faces_in(geometry, axis, *other);
            geometry.mirrors.low[axis] = std::min(*at, *other) - geometry.origin[axis];
            geometry.mirrors.high[axis] = std::max(*at, *other) - geometry.origin[axis];
        } else {
            add_mirror_image(geometry.mesh, axis, geometry.tolerance.at(geometry.size));
        }
    }
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<glm::dmat4> moves;
        for (int sector = 1; sector < symmetry.sectors[axis]; ++sector)
            moves.push_back(glm::rotate(glm::dmat4(1), 2 * std::numbers::pi * sector / symmetry.sectors[axis],
                                        along(axis)));
        if (!moves.empty()) add_moved_images(geometry, moves);
    }
    add_periods(geometry, symmetry);
}

// A ray that passes beside them has left the bounds for good.
bool add_mirrors(Geometry& geometry) {
    TriangleMesh& mesh = geometry.mesh;
    if (mesh.triangles.empty()) return false;
    Box bounds = geometry.tree.bounds();
    bool has_any = false;
    for (int axis = 0; axis < 3; ++axis) {
        if (!std::isfinite(geometry.mirrors.low[axis])) continue;
        bounds.low[axis] = geometry.mirrors.low[axis];
        bounds.high[axis] = geometry.mirrors.high[axis];
        has_any = true;
    }
    if (!has_any) return false;
    const Box wide = bounds.grown(1e-3 * geometry.size);
    const std::uint32_t patch = to_index(geometry.patches.size());
    for (int side = 0; side < 6; ++side) {
        const int axis = side / 2;
        if (!std::isfinite(geometry.mirrors.low[axis])) continue;
        const int u = (axis + 1 + side % 2) % 3;
        const int v = 3 - axis - u;
        const std::uint32_t first = to_index(mesh.vertices.size());
        for (const auto& [far_u, far_v] :
             {std::pair(false, false), {true, false}, {true, true}, {false, true}}) {
            Vec corner = side % 2 == 0 ? bounds.low : bounds.high;
            corner[u] = (far_u ? wide.high : wide.low)[u];
            corner[v] = (far_v ? wide.high : wide.low)[v];
            mesh.add_vertex(corner);
        }
        mesh.triangles.push_back({{first, first + 1, first + 2}, patch});
        mesh.triangles.push_back({{first, first + 2, first + 3}, patch});
    }
    geometry.patches.push_back({.is_blocker = true});
    geometry.cell_starts.push_back(geometry.cell_starts.back());
    geometry.tree = BoxTree::of_triangles(mesh);
    return true;
}

}  // namespace nusselt
