#include "geometry/flat_region.hpp"

#include "geometry/triangulate.hpp"

namespace nusselt {

namespace {

// Clipper works in integers; this many of its units make one tolerance.
constexpr double units_per_reach = 65536;
// More triangles are joined first, since Clipper is slow with many edges side by side.
constexpr std::size_t max_loose_triangles = 256;

bool is_sliver(const ClipperLib::Path& path) {
    double perimeter = 0;
    for (std::size_t i = 0; i < path.size(); ++i) {
        const ClipperLib::IntPoint& next = path[(i + 1) % path.size()];
        perimeter +=
            std::hypot(static_cast<double>(next.X - path[i].X), static_cast<double>(next.Y - path[i].Y));
    }
    return 2 * std::abs(ClipperLib::Area(path)) <= units_per_reach * perimeter;
}

}  // namespace

FlatRegion::FlatRegion(VertexPool& pool, const Corners& corners, double reach)
    : pool_(pool),
      plane_(pool.points(corners)),
      origin_(plane_.project(pool[corners[0]])),
      unit_(reach / units_per_reach),
      rest_(outlines({&corners, 1})) {}

void FlatRegion::crop(std::span<const Vec2> window) {
    ClipperLib::Path path;
    for (const Vec2& corner : window) path.push_back(to_units(corner));
    rest_ = clip(ClipperLib::ctIntersection, {path});
}

void FlatRegion::remove(std::span<const Corners> cover) {
    if (!cover.empty()) rest_ = clip(ClipperLib::ctDifference, outlines(cover));
}

std::vector<Corners> FlatRegion::take(std::span<const Corners> cover) {
    const ClipperLib::Paths paths = outlines(cover);
    const ClipperLib::Paths taken = clip(ClipperLib::ctIntersection, paths);
    if (!taken.empty()) rest_ = clip(ClipperLib::ctDifference, paths);
    return to_triangles(taken);
}

std::vector<Corners> FlatRegion::take_rest() {
    return to_triangles(std::exchange(rest_, {}));
}

ClipperLib::IntPoint FlatRegion::to_units(const Vec2& flat) const {
    const Vec2 units = (flat - origin_) / unit_;
    return {std::llround(units.x), std::llround(units.y)};
}

ClipperLib::Path FlatRegion::to_path(std::span<const std::uint32_t> ring) {
    ClipperLib::Path path;
    for (const std::uint32_t corner : ring) {
        path.push_back(to_units(plane_.project(pool_[corner])));
        vertices_.try_emplace({path.back().X, path.back().Y}, corner);
    }
    return path;
}

ClipperLib::Paths FlatRegion::outlines(std::span<const Corners> triangles) {
    ClipperLib::Paths paths;
    if (triangles.size() > max_loose_triangles) {
        std::vector<Corners> alike(triangles.begin(), triangles.end());
        for (Corners& corners : alike) {
            if (glm::dot(area_vector(pool_.points(corners)), plane_.normal()) < 0)
                std::swap(corners[1], corners[2]);
        }
        for (const Ring& ring : rings_of(boundary_of(alike))) paths.push_back(to_path(ring));
        return paths;
    }
    for (const Corners& corners : triangles) {
        ClipperLib::Path& path = paths.emplace_back(to_path(corners));
        if (!ClipperLib::Orientation(path)) ClipperLib::ReversePath(path);
    }
    return paths;
}

ClipperLib::Paths FlatRegion::clip(ClipperLib::ClipType operation, const ClipperLib::Paths& cover) const {
    ClipperLib::Clipper clipper;
    clipper.AddPaths(rest_, ClipperLib::ptSubject, true);
    clipper.AddPaths(cover, ClipperLib::ptClip, true);
    ClipperLib::Paths result;
    clipper.Execute(operation, result, ClipperLib::pftEvenOdd, ClipperLib::pftNonZero);
    std::erase_if(result, is_sliver);
    return result;
}

std::vector<Corners> FlatRegion::to_triangles(const ClipperLib::Paths& paths) {
    std::vector<Ring> rings;
    for (const ClipperLib::Path& path : paths) {
        Ring& ring = rings.emplace_back();
        for (const ClipperLib::IntPoint& point : path) {
            const auto [place, is_new] = vertices_.try_emplace({point.X, point.Y});
            if (is_new) place->second = pool_.add(plane_.lift(origin_ + unit_ * Vec2(point.X, point.Y)));
            ring.push_back(place->second);
        }
    }
    return rings.empty() ? std::vector<Corners>{} : triangulate(rings, plane_, pool_);
}

}  // namespace nusselt
