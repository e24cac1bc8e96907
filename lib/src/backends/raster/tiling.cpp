#include "backends/raster/tiling.hpp"

#include <map>

namespace nusselt {

namespace {

constexpr std::uint32_t max_cluster = 128;
// What a triangle and a layer cost, in pixels.
constexpr double triangle_cost = 4;
constexpr double layer_cost = 8192;

// Where boxes fall in a picture, in tiles.
struct TileGrid {
    [[nodiscard]] std::pair<Vec2, Vec2> span_of(const Box& box) const {
        const Vec2 middle = Vec2(glm::dot(box.centre(), right), glm::dot(box.centre(), up)) - corner;
        const Vec2 reach =
            Vec2(glm::dot(box.size(), glm::abs(right)), glm::dot(box.size(), glm::abs(up))) / 2.0;
        return {(middle - reach) / tile_size, (middle + reach) / tile_size};
    }

    [[nodiscard]] std::pair<glm::ivec2, glm::ivec2> tiles_of(const Box& box) const {
        const auto [low, high] = span_of(box);
        return {glm::clamp(glm::floor(low), -1e9, 1e9), glm::clamp(glm::floor(high), -1e9, 1e9)};
    }

    Vec right;
    Vec up;
    double tile_size;
    Vec2 corner{0};
};

}  // namespace

Tiling::Tiling(const Geometry& geometry, const std::vector<bool>& wanted, double pixel_size, const Vec& up)
    : pixel_size_(pixel_size), up_(up) {
    for (const TriangleRun& run : drawing_order(geometry)) {
        if (run.is_visible) add_clusters(geometry.mesh, run, wanted);
    }
    choose_side();
}

void Tiling::add_clusters(const TriangleMesh& mesh, const TriangleRun& run, const std::vector<bool>& wanted) {
    const auto extent = [](const Box& box) { return glm::length(box.size()); };
    for (std::size_t i = 0; i < run.order.size(); ++i) {
        const std::uint32_t place = to_index(run.first + i);
        const Box box = Box::around(mesh.points(mesh.triangles[run.triangle(i)]));
        Box joined = i == 0 ? box : clusters_.back().all;
        joined.add(box);
        if (i == 0 || place - clusters_.back().first == max_cluster ||
            extent(joined) > 128 * pixel_size_ + 2 * std::min(extent(box), extent(clusters_.back().all)))
            clusters_.push_back({place, place, {}, {}});
        Cluster& cluster = clusters_.back();
        cluster.end = place + 1;
        cluster.all.add(box);
        if (!wanted[run.triangle(i)]) continue;
        cluster.wanted.add(box);
        wanted_.add(box);
    }
}

void Tiling::choose_side() {
    constexpr int trials = 6;
    double min_cost = std::numeric_limits<double>::infinity();
    int best = 0;
    // From the largest down, and no further once it gets dearer, since small tiles may be very many.
    for (side_ = 1024; side_ >= 64; side_ /= 2) {
        RowRandom random(0, 0);
        std::vector<Tile> tiles;
        for (int i = 0; i < trials; ++i)
            add_tiles(glm::normalize(tangent_of(up_, 2.4 * i) + (0.1 + 0.3 * i) * up_), random, tiles);
        double cost = 0;
        for (const Tile& tile : tiles) {
            cost += side_ * side_ + layer_cost;
            for (const auto& [first, end] : tile.triangles) cost += triangle_cost * (end - first);
        }
        if (cost >= min_cost) break;
        min_cost = cost;
        best = side_;
        tiles_each_ = static_cast<double>(tiles.size()) / trials;
        cost_of_tile_ = cost / static_cast<double>(tiles.size());
    }
    side_ = best;
}

void Tiling::add_tiles(const Vec& towards, RowRandom& random, std::vector<Tile>& tiles) const {
    // A site is mostly flat, so a picture that is nearly level needs the fewest tiles.
    const Vec across = glm::cross(up_, towards);
    const Vec level = glm::length(across) > 1e-6 ? glm::normalize(across) : tangent_of(towards, 0);
    const Vec right = glm::normalize(level + (0.05 + 0.1 * random.uniform()) * glm::cross(towards, level));
    TileGrid grid{right, glm::cross(towards, right), side_ * pixel_size_};
    const Vec2 shift{random.uniform(), random.uniform()};
    grid.corner = grid.span_of(wanted_).first * grid.tile_size - shift * pixel_size_;

    std::map<std::pair<int, int>, std::size_t> places;
    for (const Cluster& cluster : clusters_) {
        if (cluster.wanted.low.x > cluster.wanted.high.x) continue;
        const auto [low, high] = grid.tiles_of(cluster.wanted);
        for (int x = low.x; x <= high.x; ++x) {
            for (int y = low.y; y <= high.y; ++y) {
                if (!places.try_emplace({x, y}, tiles.size()).second) continue;
                const Vec2 middle = grid.corner + (Vec2(x, y) + 0.5) * grid.tile_size;
                tiles.push_back({{middle.x * grid.right + middle.y * grid.up, towards, right, 1}, {}});
            }
        }
    }
    for (const Cluster& cluster : clusters_) {
        const auto [low, high] = grid.tiles_of(cluster.all);
        const auto end = places.upper_bound({high.x, high.y});
        for (auto place = places.lower_bound({low.x, low.y}); place != end; ++place) {
            if (place->first.second < low.y || place->first.second > high.y) continue;
            auto& runs = tiles[place->second].triangles;
            if (runs.empty() || runs.back().second != cluster.first) runs.emplace_back(cluster.first, 0);
            runs.back().second = cluster.end;
        }
    }
}

}  // namespace nusselt
