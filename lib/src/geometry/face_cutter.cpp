#include "geometry/face_cutter.hpp"

#include "base/fail.hpp"
#include "geometry/patch_grid.hpp"

#include <map>
#include <utility>

namespace nusselt {

namespace {

// An edge of 1 holds ten of 0.1, whichever way the division rounds.
constexpr double edge_slack = 1 + 1e-9;
// Out of plane by this share of its size, a face is worth a warning.
constexpr double notable_warp = 1e-3;
constexpr double min_grid_cosine = 0.7;

bool is_convex_quad(std::span<const Ring> rings, const Vec& normal, const VertexPool& vertices) {
    if (rings.size() != 1 || rings[0].size() != 4) return false;
    const Ring& ring = rings[0];
    for (std::size_t i = 0; i < 4; ++i) {
        const Vec turn = area_vector(vertices.points(Corners{ring[i], ring[(i + 1) % 4], ring[(i + 2) % 4]}));
        if (glm::dot(turn, normal) <= 0) return false;
    }
    return true;
}

// The diagonal depends on the points alone, so two copies of a warped quad fold the same way.
std::array<Corners, 2> split_quad(const Quad& quad, const VertexPool& vertices) {
    const auto diagonal = [&](std::size_t i) {
        const Vec& a = vertices[quad[i]];
        const Vec& b = vertices[quad[i + 2]];
        return std::pair(glm::distance(a, b), std::min(to_array(a), to_array(b)));
    };
    const auto [a, b, c, d] = quad;
    if (diagonal(0) <= diagonal(1)) return {{{a, b, c}, {a, c, d}}};
    return {{{b, c, d}, {b, d, a}}};
}

}  // namespace

void PatchBudget::require(double patches, const Cutting& cutting) const {
    if (static_cast<double>(spent_) + patches <= static_cast<double>(max_patches_)) return;
    fail(ErrorCode::bad_input, "a {} of {} makes more than {} patches; choose a {} one",
         cutting.max_edge ? "longest edge" : "patch size", cutting.length().value_or(0), max_patches_,
         cutting.max_edge ? "longer" : "larger");
}

void PatchBudget::spend(double patches, const Cutting& cutting) {
    require(patches, cutting);
    spent_ += static_cast<std::size_t>(patches);
}

FaceCutter::Shape FaceCutter::cut(std::span<const Ring> rings, const Cutting& cutting) {
    const Ring& outline = rings[0];
    const Vec normal = area_vector_of(outline, vertices);
    if (glm::length(normal) == 0) {
        add_patch({});
        return {};
    }
    const Plane plane(vertices[outline[0]], normal);
    Box bounds;
    double warp = 0;
    for (const std::uint32_t corner : outline) {
        bounds.add(vertices[corner]);
        warp = std::max(warp, std::abs(plane.height_of(vertices[corner])));
    }
    const double size = glm::length(bounds.size());
    Face face{rings, plane, warp <= tolerance_.at(size)};

    if (rings.size() == 1 && outline.size() == 3) {
        whole_ = {{outline[0], outline[1], outline[2]}};
    } else if (is_convex_quad(rings, normal, vertices)) {
        const Quad corners{outline[0], outline[1], outline[2], outline[3]};
        const auto halves = split_quad(corners, vertices);
        whole_.assign(halves.begin(), halves.end());
        if (face.is_flat) face.quad = corners;
    } else {
        // The numbers of the patches that max_edge makes depend on these triangles.
        whole_ = cutting.max_edge ? triangulate_whole(rings, plane, vertices)
                                  : triangulate(rings, plane, vertices);
    }
    std::erase_if(whole_, [&](const Corners& c) { return !tolerance_.has_area(vertices.points(c)); });
    for (const Corners& corners : whole_) {
        face.area += glm::length(area_vector(vertices.points(corners)));
        face.longest_edge = std::max(face.longest_edge, longest_edge(vertices.points(corners)));
    }

    if (cutting.max_edge && face.longest_edge > *cutting.max_edge * edge_slack) {
        cut_to_max_edge(face, cutting);
    } else if (cutting.patch_size && size > *cutting.patch_size && face.area > 0) {
        cut_along_grid(face, cutting);
    } else {
        add_patch(whole_, face.quad);
    }
    return {face.area, face.area > 0 && warp > notable_warp * size};
}

void FaceCutter::add_patch(std::span<const Corners> pieces, std::optional<Quad> quad) {
    for (const Corners& corners : pieces) triangles.push_back({corners, to_index(quads.size())});
    quads.push_back(quad);
}

Vec2 FaceCutter::quad_divisions(const Quad& quad, double max_edge) const {
    const auto length = [&](std::size_t a, std::size_t b) {
        return glm::distance(vertices[quad[a]], vertices[quad[b]]);
    };
    return glm::ceil(Vec2(std::max(length(0, 1), length(3, 2)), std::max(length(0, 3), length(1, 2))) /
                     (max_edge * edge_slack));
}

void FaceCutter::cut_quad(const Quad& quad, const Vec2& divisions) {
    const Vec a = vertices[quad[0]];
    const Vec b = vertices[quad[1]];
    const Vec c = vertices[quad[2]];
    const Vec d = vertices[quad[3]];
    const auto columns = static_cast<std::uint32_t>(divisions.x);
    const auto rows = static_cast<std::uint32_t>(divisions.y);
    const std::uint32_t first = to_index(vertices.size());
    for (std::uint32_t j = 0; j <= rows; ++j) {
        const Vec left = glm::mix(a, d, j / divisions.y);
        const Vec right = glm::mix(b, c, j / divisions.y);
        for (std::uint32_t i = 0; i <= columns; ++i) vertices.add(glm::mix(left, right, i / divisions.x));
    }
    for (std::uint32_t j = 0; j < rows; ++j) {
        for (std::uint32_t i = 0; i < columns; ++i) {
            const std::uint32_t corner = first + j * (columns + 1) + i;
            const Quad cell{corner, corner + 1, corner + columns + 2, corner + columns + 1};
            add_patch(split_quad(cell, vertices), cell);
        }
    }
}

// Checkpoints and stored results rely on these patches and their order.
void FaceCutter::cut_to_max_edge(const Face& face, const Cutting& cutting) {
    const double max_edge = cutting.length().value_or(0);
    if (face.quad) {
        const Vec2 divisions = quad_divisions(*face.quad, max_edge);
        budget_.spend(divisions.x * divisions.y, cutting);
        return cut_quad(*face.quad, divisions);
    }
    budget_.require(4 * face.area / (max_edge * max_edge) + face.longest_edge / max_edge, cutting);
    for (const Corners& corners : whole_) cut_in_halves(corners, cutting);
}

// Halving the longest edge keeps the pieces well shaped, and neighbours cut a shared edge alike.
void FaceCutter::cut_in_halves(const Corners& corners, const Cutting& cutting) {
    const TrianglePoints p = vertices.points(corners);
    const auto length = [&](std::size_t i) { return glm::distance(p[i], p[(i + 1) % 3]); };
    std::size_t longest = 0;
    for (std::size_t i = 1; i < 3; ++i) {
        if (length(i) > length(longest)) longest = i;
    }
    if (length(longest) <= cutting.length().value_or(0) * edge_slack) {
        // In lots, since threads share the count.
        constexpr std::size_t lot = 256;
        if (++unpaid_ == lot) budget_.spend(static_cast<double>(std::exchange(unpaid_, 0)), cutting);
        add_patch({&corners, 1});
        return;
    }
    const std::size_t next = (longest + 1) % 3;
    const std::uint32_t apex = corners[(longest + 2) % 3];
    const std::uint32_t middle = vertices.add(0.5 * (p[longest] + p[next]));
    cut_in_halves({corners[longest], middle, apex}, cutting);
    cut_in_halves({middle, corners[next], apex}, cutting);
}

void FaceCutter::cut_along_grid(const Face& face, const Cutting& cutting) {
    const double spacing = cutting.length().value_or(0);
    const Outline outline = outline_of(face.rings);
    const PatchGrid grid(outline, face.plane.normal(), face.area, spacing, vertices);
    if (grid.rectangle_count() == 1) return add_patch(whole_, face.quad);
    // A quad's own grid leaves no scraps along its edges, but has too many patches if it is very skew.
    if (face.quad) {
        const Vec2 divisions = quad_divisions(*face.quad, spacing * spacing_slack);
        if (divisions.x * divisions.y <= 1.25 * grid.patch_count()) {
            budget_.spend(divisions.x * divisions.y, cutting);
            return cut_quad(*face.quad, divisions);
        }
    }
    budget_.spend(grid.patch_count(), cutting);

    const std::size_t before = quads.size();
    const double slack = tolerance_.at(spacing) / 4;
    if (face.is_flat) {
        std::vector<Corners> pieces;
        grid.cut(outline, slack, vertices, [&](std::uint64_t /*rectangle*/, std::vector<Ring> rings) {
            pieces.clear();
            const std::optional<Quad> quad = fill(std::move(rings), face.plane, slack, pieces);
            if (!pieces.empty()) add_patch(pieces, quad);
        });
    } else {
        cut_warped(face, grid, slack, cutting);
    }
    if (quads.size() == before) add_patch(whole_, face.quad);
}

// Triangle by triangle, so that it folds as it would uncut.
void FaceCutter::cut_warped(const Face& face, const PatchGrid& grid, double slack, const Cutting& cutting) {
    // By the grid, of which the face's is 0, and the rectangle.
    std::map<std::pair<std::size_t, std::uint64_t>, std::vector<Corners>> patches;
    for (std::size_t i = 0; i < whole_.size(); ++i) {
        const TrianglePoints points = vertices.points(whole_[i]);
        const Plane plane(points);
        const Outline outline = boundary_of({&whole_[i], 1});
        // The face's grid would stretch over a steep triangle, and miss one that stands on a line.
        std::optional<PatchGrid> own;
        if (std::abs(glm::dot(plane.normal(), face.plane.normal())) < min_grid_cosine) {
            own.emplace(outline, plane.normal(), glm::length(area_vector(points)),
                        cutting.length().value_or(0), vertices);
            budget_.spend(own->patch_count(), cutting);
        }
        own.value_or(grid).cut(
            outline, slack, vertices, [&](std::uint64_t rectangle, std::vector<Ring> rings) {
                fill(std::move(rings), plane, slack, patches[{own ? i + 1 : 0, rectangle}]);
            });
    }
    for (const auto& [place, pieces] : patches) {
        if (!pieces.empty()) add_patch(pieces);
    }
}

// Appends the triangles of what the rings hold, and returns its outline if that is a quad.
std::optional<Quad> FaceCutter::fill(std::vector<Ring> rings, const Plane& plane, double slack,
                                     std::vector<Corners>& pieces) {
    constexpr std::size_t max_fan_corners = 8;
    const auto keep = [&](const Corners& corners) {
        if (tolerance_.has_area(vertices.points(corners))) pieces.push_back(corners);
    };
    if (!simplify_if_convex(rings, plane.normal(), slack, vertices) || rings[0].size() > max_fan_corners) {
        for (const Corners& corners : triangulate(rings, plane, vertices)) keep(corners);
        return {};
    }
    const Ring& ring = rings[0];
    if (ring.size() != 4) {
        for (std::size_t i = 2; i < ring.size(); ++i) keep({ring[0], ring[i - 1], ring[i]});
        return {};
    }
    const Quad quad{ring[0], ring[1], ring[2], ring[3]};
    for (const Corners& corners : split_quad(quad, vertices)) keep(corners);
    return quad;
}

}  // namespace nusselt
