#include "geometry/face_cutter.hpp"

#include "base/fail.hpp"

namespace nusselt {

namespace {

// An edge of 1 holds ten of 0.1, whichever way the division rounds.
constexpr double edge_slack = 1 + 1e-9;
// Out of plane by this share of its size, a face is worth a warning.
constexpr double notable_warp = 1e-3;

Vec area_vector_of(const Ring& ring, const TriangleMesh& mesh) {
    Vec sum{0};
    for (std::size_t i = 2; i < ring.size(); ++i) {
        sum += area_vector(mesh.points(Corners{ring[0], ring[i - 1], ring[i]}));
    }
    return sum;
}

bool is_convex_quad(std::span<const Ring> rings, const Vec& normal, const TriangleMesh& mesh) {
    if (rings.size() != 1 || rings[0].size() != 4) return false;
    const Ring& ring = rings[0];
    for (std::size_t i = 0; i < 4; ++i) {
        const Vec turn = area_vector(mesh.points(Corners{ring[i], ring[(i + 1) % 4], ring[(i + 2) % 4]}));
        if (glm::dot(turn, normal) <= 0) return false;
    }
    return true;
}

// The diagonal depends on the points alone, so two copies of a warped quad fold the same way.
std::vector<Corners> split_quad(const Quad& quad, const TriangleMesh& mesh) {
    const auto diagonal = [&](std::size_t i) {
        const Vec& a = mesh.vertices[quad[i]];
        const Vec& b = mesh.vertices[quad[i + 2]];
        return std::pair(glm::distance(a, b), std::min(to_array(a), to_array(b)));
    };
    const auto [a, b, c, d] = quad;
    if (diagonal(0) <= diagonal(1)) return {{a, b, c}, {a, c, d}};
    return {{b, c, d}, {b, d, a}};
}

}  // namespace

FaceCutter::Shape FaceCutter::cut(std::span<const Ring> rings, std::optional<double> max_edge) {
    const Ring& outline = rings[0];
    const Vec normal = area_vector_of(outline, mesh_);
    if (glm::length(normal) == 0) {
        add_patch({});
        return {};
    }
    const Plane plane(mesh_.vertices[outline[0]], normal);
    Box bounds;
    double warp = 0;
    for (const std::uint32_t corner : outline) {
        bounds.add(mesh_.vertices[corner]);
        warp = std::max(warp, std::abs(plane.height_of(mesh_.vertices[corner])));
    }
    const double size = glm::length(bounds.size());

    std::vector<Corners> triangles;
    std::optional<Quad> quad;
    if (rings.size() == 1 && outline.size() == 3) {
        triangles = {{outline[0], outline[1], outline[2]}};
    } else if (is_convex_quad(rings, normal, mesh_)) {
        const Quad corners{outline[0], outline[1], outline[2], outline[3]};
        triangles = split_quad(corners, mesh_);
        if (warp <= tolerance_.at(size)) quad = corners;
    } else {
        triangles = triangulate(rings, plane, mesh_);
    }
    std::erase_if(triangles, [&](const Corners& c) { return !tolerance_.has_area(mesh_.points(c)); });

    double area = 0;
    double longest = 0;
    for (const Corners& corners : triangles) {
        area += glm::length(area_vector(mesh_.points(corners)));
        longest = std::max(longest, longest_edge(mesh_.points(corners)));
    }
    if (!max_edge || longest <= *max_edge * edge_slack) {
        add_patch(triangles, quad);
    } else if (quad) {
        cut_grid(*quad, *max_edge);
    } else {
        require_room(4 * area / (*max_edge * *max_edge) + longest / *max_edge, *max_edge);
        for (const Corners& corners : triangles) cut_in_halves(corners, *max_edge);
    }
    return {area, area > 0 && warp > notable_warp * size};
}

void FaceCutter::add_patch(std::span<const Corners> triangles, std::optional<Quad> quad) {
    for (const Corners& corners : triangles) mesh_.triangles.push_back({corners, to_index(quads_.size())});
    quads_.push_back(quad);
}

void FaceCutter::cut_grid(const Quad& quad, double max_edge) {
    const Vec a = mesh_.vertices[quad[0]];
    const Vec b = mesh_.vertices[quad[1]];
    const Vec c = mesh_.vertices[quad[2]];
    const Vec d = mesh_.vertices[quad[3]];
    const double step = max_edge * edge_slack;
    const double across = std::ceil(std::max(glm::distance(a, b), glm::distance(d, c)) / step);
    const double along = std::ceil(std::max(glm::distance(a, d), glm::distance(b, c)) / step);
    require_room(across * along, max_edge);

    const auto columns = static_cast<std::uint32_t>(across);
    const auto rows = static_cast<std::uint32_t>(along);
    const std::uint32_t first = to_index(mesh_.vertices.size());
    for (std::uint32_t j = 0; j <= rows; ++j) {
        const Vec left = glm::mix(a, d, j / along);
        const Vec right = glm::mix(b, c, j / along);
        for (std::uint32_t i = 0; i <= columns; ++i) mesh_.add_vertex(glm::mix(left, right, i / across));
    }
    for (std::uint32_t j = 0; j < rows; ++j) {
        for (std::uint32_t i = 0; i < columns; ++i) {
            const std::uint32_t corner = first + j * (columns + 1) + i;
            const Quad cell{corner, corner + 1, corner + columns + 2, corner + columns + 1};
            add_patch(split_quad(cell, mesh_), cell);
        }
    }
}

// Halving the longest edge keeps the pieces well shaped, and neighbours cut a shared edge alike.
void FaceCutter::cut_in_halves(const Corners& corners, double max_edge) {
    const TrianglePoints p = mesh_.points(corners);
    const auto length = [&](std::size_t i) { return glm::distance(p[i], p[(i + 1) % 3]); };
    std::size_t longest = 0;
    for (std::size_t i = 1; i < 3; ++i) {
        if (length(i) > length(longest)) longest = i;
    }
    if (length(longest) <= max_edge * edge_slack) {
        require_room(1, max_edge);
        add_patch({&corners, 1});
        return;
    }
    const std::size_t next = (longest + 1) % 3;
    const std::uint32_t apex = corners[(longest + 2) % 3];
    const std::uint32_t middle = mesh_.add_vertex(0.5 * (p[longest] + p[next]));
    cut_in_halves({corners[longest], middle, apex}, max_edge);
    cut_in_halves({middle, corners[next], apex}, max_edge);
}

void FaceCutter::require_room(double more_patches, double max_edge) const {
    if (static_cast<double>(quads_.size()) + more_patches > static_cast<double>(max_patches_)) {
        fail(ErrorCode::bad_input, "a longest edge of {} makes more than {} patches; choose a longer one",
             max_edge, max_patches_);
    }
}

}  // namespace nusselt
