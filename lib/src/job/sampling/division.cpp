#include "job/sampling/division.hpp"

#include <numeric>
#include <tuple>

namespace nusselt {

namespace {

void divide(std::span<Piece> pieces, std::size_t count, const TakePart& take) {
    if (count == 1 || pieces.size() == 1) return take(pieces, count);

    Box bounds;
    for (const Piece& piece : pieces) bounds.add(piece.centroid);
    const int axis = largest_axis(bounds.size());
    const auto key = [axis](const Piece& p) {
        return std::tuple(p.centroid[axis], p.centroid[(axis + 1) % 3], p.centroid[(axis + 2) % 3], p.quad);
    };
    std::sort(pieces.begin(), pieces.end(), [&](const Piece& a, const Piece& b) { return key(a) < key(b); });

    const double each = area_of(pieces) / static_cast<double>(count);
    const double wanted = each * std::floor(static_cast<double>(count) / 2);
    std::size_t split = 1;
    double low_area = pieces[0].area;
    while (split + 1 < pieces.size() && low_area + pieces[split].area / 2 < wanted)
        low_area += pieces[split++].area;
    const auto low_count = std::clamp<std::size_t>(std::llround(low_area / each), 1, count - 1);
    divide(pieces.first(split), low_count, take);
    divide(pieces.subspan(split), count - low_count, take);
}

}  // namespace

double area_of(std::span<const Piece> pieces) {
    return std::accumulate(pieces.begin(), pieces.end(), 0.0,
                           [](double sum, const Piece& piece) { return sum + piece.area; });
}

const Piece& draw_by_area(std::span<const Piece> pieces, RowRandom& random) {
    double pick = random.uniform() * area_of(pieces);
    std::size_t drawn = 0;
    while (drawn + 1 < pieces.size() && pick >= pieces[drawn].area) pick -= pieces[drawn++].area;
    return pieces[drawn];
}

void divide_surface(const Geometry& geometry, std::span<const std::uint32_t> patches, std::size_t count,
                    const TakePart& take) {
    std::vector<Piece> pieces;
    for (const std::uint32_t patch : patches) {
        for (const Quad& quad : geometry.cells_of(patch)) {
            const Cell cell(geometry.mesh, quad);
            pieces.push_back({&quad, cell.centroid(), cell.area()});
        }
    }
    divide(pieces, count, take);
}

}  // namespace nusselt
