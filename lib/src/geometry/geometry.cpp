#include "geometry/geometry.hpp"

#include "geometry/repair.hpp"

#include <map>
#include <numeric>

namespace nusselt {

namespace {

// Areas that differ by less than this share are the same area, written twice.
constexpr double same_area = 1e-5;

// Whether the triangles still fill the quad, and lie so flat that views placed on it clear them.
bool is_intact(const Geometry& geometry, const Quad& quad, std::span<const Quad> triangles, double area) {
    const Cell cell(geometry.mesh, quad);
    if (std::abs(area - cell.area()) > 1e-9 * area || area == 0) return false;
    const Plane plane(cell.corners[0], cell.area_vector());
    const double limit = geometry.tolerance.at(cell.first_half()) / 8;
    return std::all_of(triangles.begin(), triangles.end(), [&](const Quad& triangle) {
        return std::all_of(triangle.begin(), triangle.end(), [&](std::uint32_t corner) {
            return std::abs(plane.height_of(geometry.mesh.vertices[corner])) <= limit;
        });
    });
}

void collect_cells(Geometry& geometry, std::span<const std::optional<Quad>> quads) {
    std::vector<std::size_t> starts(geometry.patches.size() + 1);
    for (const Triangle& triangle : geometry.mesh.triangles) {
        ++starts[triangle.front + 1];
        if (triangle.back != no_patch) ++starts[triangle.back + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Quad> triangles(starts.back());
    std::vector<std::size_t> next = starts;
    for (const auto& [c, front, back] : geometry.mesh.triangles) {
        triangles[next[front]++] = {c[0], c[1], c[2], c[0]};
        if (back != no_patch) triangles[next[back]++] = {c[0], c[2], c[1], c[0]};
    }

    geometry.cell_starts = {0};
    for (std::size_t patch = 0; patch < geometry.patches.size(); ++patch) {
        const auto own = std::span(triangles).subspan(starts[patch], starts[patch + 1] - starts[patch]);
        double& area = geometry.patches[patch].area;
        for (const Quad& triangle : own) area += Cell(geometry.mesh, triangle).area();
        const std::optional<Quad>& quad = quads[patch];
        if (quad && is_intact(geometry, *quad, own, area)) {
            geometry.cells.push_back(*quad);
            area = Cell(geometry.mesh, *quad).area();
        } else {
            geometry.cells.insert(geometry.cells.end(), own.begin(), own.end());
        }
        geometry.cell_starts.push_back(geometry.cells.size());
    }
}

class Preparation {
public:
    Preparation(const Mesh& mesh, std::span<const FaceRole> roles) : input_(mesh), roles_(roles) {}

    LooseGeometry run(const Cutting& cutting, const Symmetry& symmetry) {
        recentre(symmetry);
        cut_faces(cutting.max_edge);
        add_backs();
        return {std::move(result_), std::move(quads_), std::move(face_areas_)};
    }

private:
    void recentre(const Symmetry& symmetry) {
        Box bounds;
        for (const std::uint32_t corner : input_.corners) bounds.add(to_vec(input_.positions[corner]));
        result_.set_bounds(with_mirror_images(bounds, symmetry));
        result_.mesh.vertices.reserve(input_.positions.size());
        for (const Vec3& position : input_.positions)
            result_.mesh.add_vertex(to_vec(position) - result_.origin);
    }

    void cut_faces(std::optional<double> max_edge) {
        std::map<std::uint32_t, std::vector<Ring>> holes;
        for (const Hole& hole : input_.holes) holes[hole.face].push_back(hole.corners);

        FaceCutter cutter(result_.mesh, result_.tolerance);
        std::vector<Ring> rings;
        auto corner = input_.corners.begin();
        for (std::uint32_t face = 0; face < roles_.size(); ++face) {
            rings.resize(1);
            rings[0].assign(corner, corner + input_.face_sizes[face]);
            corner += input_.face_sizes[face];
            if (roles_[face].flipped) std::reverse(rings[0].begin(), rings[0].end());
            if (const auto found = holes.find(face); found != holes.end()) {
                rings.insert(rings.end(), found->second.begin(), found->second.end());
            }
            const FaceCutter::Shape shape = cutter.cut(rings, roles_[face].blocker ? std::nullopt : max_edge);
            result_.patches.resize(cutter.patch_quads().size(),
                                   {.face = face, .is_blocker = roles_[face].blocker});
            face_areas_.push_back(shape.area);
            if (shape.area == 0) result_.findings.without_area.push_back(face);
            if (shape.warped) result_.findings.warped.push_back(face);
        }
        quads_ = cutter.patch_quads();
    }

    void add_backs() {
        std::vector<std::uint32_t> backs(result_.patches.size(), no_patch);
        for (std::size_t front = 0; front < backs.size(); ++front) {
            const std::uint32_t face = result_.patches[front].face;
            if (!roles_[face].two_sided || roles_[face].blocker) continue;
            backs[front] = to_index(result_.patches.size());
            result_.patches.push_back({.face = face, .is_back = true});
            std::optional<Quad> quad = quads_[front];
            if (quad) std::reverse(quad->begin(), quad->end());
            quads_.push_back(quad);
        }
        for (Triangle& triangle : result_.mesh.triangles) triangle.back = backs[triangle.front];
    }

    const Mesh& input_;
    std::span<const FaceRole> roles_;
    Geometry result_;
    std::vector<double> face_areas_;
    std::vector<std::optional<Quad>> quads_;
};

// The smaller face ranks lower. Patches of equal rank go by their numbers: first in the file wins.
std::vector<std::uint32_t> rank_patches(std::span<const Patch> patches, std::span<const double> face_areas) {
    std::vector<std::uint32_t> by_area(face_areas.size());
    std::iota(by_area.begin(), by_area.end(), 0);
    std::sort(by_area.begin(), by_area.end(),
              [&](std::uint32_t a, std::uint32_t b) { return face_areas[a] < face_areas[b]; });
    std::vector<std::uint32_t> face_ranks(face_areas.size());
    for (std::size_t i = 1; i < by_area.size(); ++i) {
        const bool larger = face_areas[by_area[i]] > face_areas[by_area[i - 1]] * (1 + same_area);
        face_ranks[by_area[i]] = face_ranks[by_area[i - 1]] + (larger ? 1 : 0);
    }
    std::vector<std::uint32_t> ranks;
    ranks.reserve(patches.size());
    for (const Patch& patch : patches) ranks.push_back(face_ranks[patch.face]);
    return ranks;
}

void note_covered(Geometry& geometry, const std::vector<Covering>& coverings) {
    std::map<std::uint32_t, std::uint32_t> winners;
    for (const auto& [winner, loser] : coverings) {
        if (geometry.patches[loser].is_blocker) continue;
        winners.try_emplace(geometry.patches[loser].face, geometry.patches[winner].face);
    }
    geometry.findings.covered.assign(winners.begin(), winners.end());
}

}  // namespace

void Geometry::set_bounds(const Box& bounds) {
    const double diagonal = glm::length(bounds.size());
    origin = bounds.centre();
    size = diagonal > 0 ? diagonal : 1;
    tolerance = Tolerance(size);
}

void finish_geometry(Geometry& geometry, std::span<const std::optional<Quad>> quads) {
    split_t_junctions(geometry.mesh, geometry.tolerance);
    collect_cells(geometry, quads);
    geometry.tree = BoxTree::of_triangles(geometry.mesh);
}

LooseGeometry cut_faces(const Mesh& mesh, std::span<const FaceRole> roles, const Cutting& cutting,
                        const Symmetry& symmetry) {
    return Preparation(mesh, roles).run(cutting, symmetry);
}

Geometry settle(LooseGeometry loose, const Symmetry& symmetry) {
    Geometry& geometry = loose.geometry;
    TriangleMesh& mesh = geometry.mesh;
    weld(mesh, geometry.tolerance);
    const std::size_t vertices_before = mesh.vertices.size();
    note_covered(geometry,
                 overlay(mesh, rank_patches(geometry.patches, loose.face_areas), geometry.tolerance));
    if (mesh.vertices.size() > vertices_before) weld(mesh, geometry.tolerance);
    finish_geometry(geometry, loose.quads);
    add_mirror_images(geometry, symmetry);
    return std::move(geometry);
}

}  // namespace nusselt
