#include "geometry/geometry.hpp"

#include "geometry/repair.hpp"
#include "geometry/sorting.hpp"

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
    const TriangleMesh& mesh = geometry.mesh;
    const std::size_t count = geometry.patches.size();
    // The back of triangle t is side 2 t + 1.
    Buckets sides(count, 2 * mesh.triangles.size(), [&](std::size_t side) {
        return side % 2 == 0 ? mesh.triangles[side / 2].front : mesh.triangles[side / 2].back;
    });
    std::vector<std::size_t>& starts = geometry.cell_starts;
    starts.clear();
    resize_in_parallel(starts, count + 1);
    geometry.cells =
        collect_chunks<Quad>(count, default_chunk_size, [&](const Chunk& chunk, std::vector<Quad>& cells) {
            for (std::size_t patch = chunk.first; patch < chunk.end; ++patch) {
                const std::size_t first = cells.size();
                double& area = geometry.patches[patch].area;
                for (const std::uint32_t side : sides[patch]) {
                    const Corners& c = mesh.triangles[side / 2].corners;
                    cells.push_back({c[0], c[1 + side % 2], c[2 - side % 2], c[0]});
                    area += Cell(mesh, cells.back()).area();
                }
                const std::optional<Quad>& quad = quads[patch];
                if (quad && is_intact(geometry, *quad, std::span(cells).subspan(first), area)) {
                    cells.resize(first);
                    cells.push_back(*quad);
                    area = Cell(mesh, *quad).area();
                }
                starts[patch + 1] = cells.size() - first;
            }
        });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
}

// The smaller face ranks lower. Patches of equal rank go by their numbers: first in the file wins.
RawVector<std::uint32_t> rank_patches(std::span<const Patch> patches, std::span<const double> face_areas) {
    RawVector<KeyedIndex> by_area(face_areas.size());
    parallel_for(by_area.size(), [&](std::size_t face) {
        by_area[face] = {sort_key(face_areas[face]), to_index(face)};
    });
    sort_by_key(by_area);
    RawVector<std::uint32_t> steps(by_area.size());
    parallel_for(steps.size(), [&](std::size_t i) {
        steps[i] = i > 0 && face_areas[by_area[i].index] > face_areas[by_area[i - 1].index] * (1 + same_area)
                       ? 1
                       : 0;
    });
    std::partial_sum(steps.begin(), steps.end(), steps.begin());
    RawVector<std::uint32_t> face_ranks(by_area.size());
    parallel_for(steps.size(), [&](std::size_t i) { face_ranks[by_area[i].index] = steps[i]; });
    RawVector<std::uint32_t> ranks(patches.size());
    parallel_for(ranks.size(), [&](std::size_t patch) { ranks[patch] = face_ranks[patches[patch].face]; });
    return ranks;
}

// Each face that lost area is listed with the first that won some of it.
void note_covered(Geometry& geometry, const std::vector<Covering>& coverings) {
    auto& covered = geometry.findings.covered;
    covered.clear();
    RawVector<KeyedIndex> by_loser;
    for (const auto& [winner, loser] : coverings) {
        if (!geometry.patches[loser].is_blocker)
            by_loser.push_back({std::uint64_t{geometry.patches[loser].face} << 32 | winner, winner});
    }
    sort_by_key(by_loser);
    for (const auto& [key, winner] : by_loser) {
        const std::uint32_t face = to_index(key >> 32);
        if (covered.empty() || covered.back().first != face)
            covered.emplace_back(face, geometry.patches[winner].face);
    }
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

Geometry settle(LooseGeometry loose, const Symmetry& symmetry) {
    Geometry& geometry = loose.geometry;
    TriangleMesh& mesh = geometry.mesh;
    const Tolerance& tolerance = geometry.tolerance;
    weld(mesh, tolerance);
    geometry.tree = BoxTree::of_triangles(mesh);
    const std::vector<TrianglePair> pairs = find_overlaps(mesh, geometry.tree, tolerance);
    if (!pairs.empty()) {
        const std::size_t vertices_before = mesh.vertices.size();
        note_covered(geometry,
                     overlay(mesh, pairs, rank_patches(geometry.patches, loose.face_areas), tolerance));
        if (mesh.vertices.size() > vertices_before) weld(mesh, tolerance);
    }
    const bool has_changed = split_t_junctions(mesh, tolerance) || !pairs.empty();
    collect_cells(geometry, loose.quads);
    add_images(geometry, symmetry);
    if (has_changed || symmetry != Symmetry{}) geometry.tree = BoxTree::of_triangles(mesh);
    return std::move(geometry);
}

}  // namespace nusselt
