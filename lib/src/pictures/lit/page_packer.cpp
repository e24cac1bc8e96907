#include "pictures/lit/page_packer.hpp"

#include "base/parallel.hpp"

#include <numeric>

namespace nusselt::pictures {

namespace {

// More than a float's rounding of a coordinate, in texels.
constexpr double rounding_margin = 1.0 / 256;

}  // namespace

PagePacker::PagePacker(int side, int padding)
    : side_(side),
      padding_(padding),
      free_area_(static_cast<std::size_t>(side) * side),
      rows_(side, {{{0, side}}, side}) {}

// The shape begins just past the middle of a texel, where it takes the fewest.
PagePacker::Footprint PagePacker::footprint_of(const Shape& shape, int turns) const {
    Footprint footprint{.runs = {}, .place = {turns}};
    Box bounds;
    for (const FlatTriangle& triangle : shape.triangles) {
        for (const Vec2& corner : triangle) bounds.add(Vec(footprint.place.apply(corner), 0));
    }
    if (!(std::max(bounds.size().x, bounds.size().y) < side_))
        return {.runs = {}, .size = glm::ivec2(side_ + 1), .place = {}};
    footprint.place.shift = padding_ - 0.5 + 4 * rounding_margin - Vec2(bounds.low);
    std::vector<Run> pieces;
    for (FlatTriangle triangle : shape.triangles) {
        for (Vec2& corner : triangle) corner = footprint.place.apply(corner);
        for_rows_near(triangle, padding_ + rounding_margin, [&](int y, int first, int end) {
            pieces.push_back({y, first, end});
        });
    }
    std::sort(pieces.begin(), pieces.end());
    std::vector<Run>& runs = footprint.runs;
    for (const Run& piece : pieces) {
        if (runs.empty() || runs.back().y != piece.y || runs.back().end < piece.first) runs.push_back(piece);
        runs.back().end = std::max(runs.back().end, piece.end);
    }
    for (const Run& run : runs) {
        footprint.size = glm::max(footprint.size, {run.end, run.y + 1});
        footprint.area += run.end - run.first;
    }
    std::stable_sort(runs.begin(), runs.end(),
                     [](const Run& a, const Run& b) { return a.end - a.first > b.end - b.first; });
    return footprint;
}

std::optional<int> PagePacker::leftmost_fit(const Footprint& footprint, int y) const {
    const std::vector<Run>& runs = footprint.runs;
    if (std::ranges::any_of(
            runs, [&](const Run& run) { return rows_[y + run.y].widest_gap < run.end - run.first; }))
        return {};
    int x = 0;
    // Each run in turn pushes the footprint to the right, until none has to.
    for (std::size_t i = 0, content = 0; content < runs.size(); i = (i + 1) % runs.size(), ++content) {
        const Run& run = runs[i];
        const auto& gaps = rows_[y + run.y].gaps;
        auto gap = std::ranges::partition_point(gaps, [&](const auto& g) { return g.second < x + run.end; });
        gap = std::find_if(gap, gaps.end(),
                           [&](const auto& g) { return g.second - g.first >= run.end - run.first; });
        if (gap == gaps.end()) return {};
        if (gap->first <= x + run.first) continue;
        x = gap->first - run.first;
        content = 0;
    }
    return x;
}

void PagePacker::occupy(const Run& run) {
    auto& [gaps, widest_gap] = rows_[run.y];
    const auto gap = std::ranges::partition_point(gaps, [&](const auto& g) { return g.second < run.end; });
    if (gap != gaps.end() && gap->first <= run.first) {
        const std::pair left(gap->first, run.first);
        gap->first = run.end;
        gaps.insert(gap, left);
    }
    std::erase_if(gaps, [](const auto& g) { return g.first == g.second; });
    widest_gap = 0;
    for (const auto& [first, end] : gaps) widest_gap = std::max(widest_gap, end - first);
}

// Where its lower edge comes highest.
std::optional<ShapePlace> PagePacker::place_one(std::span<const Footprint> choices) {
    const Footprint* best = nullptr;
    glm::ivec2 at{0};
    int limit = side_;
    for (const Footprint& footprint : choices) {
        if (footprint.size.x > side_) continue;
        for (int& y = first_rows_[footprint.runs]; y + footprint.size.y <= limit; ++y) {
            const std::optional<int> x = leftmost_fit(footprint, y);
            if (!x) continue;
            best = &footprint;
            at = {*x, y};
            limit = y + footprint.size.y - 1;
            break;
        }
    }
    if (best == nullptr) return {};
    for (const Run& run : best->runs) occupy({at.y + run.y, at.x + run.first, at.x + run.end});
    return ShapePlace{best->place.turns, best->place.shift + Vec2(at)};
}

std::optional<std::vector<ShapePlace>> PagePacker::add(std::span<const Shape> shapes) {
    double bare_area = 0;
    for (const Shape& shape : shapes) {
        for (const FlatTriangle& triangle : shape.triangles) bare_area += area_of(triangle);
    }
    if (!(bare_area < static_cast<double>(free_area_))) return {};
    std::vector<std::vector<Footprint>> choices(shapes.size());
    const auto draw = [&](std::size_t i) {
        for (int turns = 0; turns < (shapes[i].may_rotate ? 4 : 1); ++turns)
            choices[i].push_back(footprint_of(shapes[i], turns));
    };
    parallel_for(shapes.size(), draw, 64);
    std::size_t area = 0;
    for (const std::vector<Footprint>& footprints : choices) area += footprints[0].area;
    if (area > free_area_) return {};

    std::vector<std::size_t> order(shapes.size());
    std::iota(order.begin(), order.end(), 0);
    const auto bulk_of = [&](std::size_t i) {
        return std::pair(choices[i][0].size.x + choices[i][0].size.y, choices[i][0].area);
    };
    std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) { return bulk_of(a) > bulk_of(b); });
    std::vector<Row> before = shapes.size() > 1 ? rows_ : std::vector<Row>();
    std::vector<ShapePlace> places(shapes.size());
    for (const std::size_t i : order) {
        if (const std::optional<ShapePlace> place = place_one(choices[i])) {
            places[i] = *place;
            continue;
        }
        if (i != order[0]) {
            rows_ = std::move(before);
            first_rows_.clear();
        }
        return {};
    }
    free_area_ -= area;
    return places;
}

}  // namespace nusselt::pictures
