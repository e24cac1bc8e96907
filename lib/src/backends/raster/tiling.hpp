#pragma once

#include "backends/raster/drawing_order.hpp"
#include "backends/raster/views.hpp"
#include "base/random.hpp"

namespace nusselt {

/// A square of a picture of the scene from infinitely far away. The eye is its middle, and the normal points
/// to the source.
struct Tile : View {
    /// Runs of those that may show, each from a first to an end, in the order of drawing.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> triangles;
};

/// Covers some triangles of a scene with tiles, and leaves out the rest of the picture.
class Tiling {
public:
    /// `wanted` has an entry for each triangle.
    Tiling(const Geometry& geometry, const std::vector<bool>& wanted, double pixel_size, const Vec& up);

    /// The pixels along a tile's side, chosen for the least work.
    [[nodiscard]] int side() const { return side_; }
    /// For one direction, about.
    [[nodiscard]] double tiles_each() const { return tiles_each_; }
    [[nodiscard]] double cost_of_tile() const { return cost_of_tile_; }

    /// The grid of pixels is turned and shifted by chunk, so that counting them has no bias.
    void add_tiles(const Vec& towards, RowRandom& random, std::vector<Tile>& tiles) const;

private:
    // Neighbouring triangles, which are culled together.
    struct Cluster {
        std::uint32_t first;
        std::uint32_t end;
        Box all;
        Box wanted;
    };

    void add_clusters(const TriangleMesh& mesh, const TriangleRun& run, const std::vector<bool>& wanted);
    void choose_side();

    double pixel_size_;
    Vec up_;
    std::vector<Cluster> clusters_;
    Box wanted_;
    int side_ = 0;
    double tiles_each_ = 0;
    double cost_of_tile_ = 0;  // In pixels.
};

}  // namespace nusselt
