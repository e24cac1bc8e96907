#pragma once

#include "backends/beams/beam.hpp"
#include "job/task.hpp"

namespace nusselt::rays {

/// A parallelogram or a triangle that rays start from, as in Beam. kernels/cl/beams.cl reads it.
struct Footprint {
    glm::vec3 corner{};
    std::uint32_t share_before = 0;  ///< Of a planned beam's area, out of 2^32.
    glm::vec3 edge_u{};
    std::uint32_t is_triangle = 0;
    glm::vec3 edge_v{};
    std::uint32_t unused = 0;
    glm::vec3 normal{};
    std::uint32_t also_unused = 0;
};

/// A beam before its seed is known. That picks one of its footprints by area, turns it and scrambles it.
struct PlannedBeam {
    std::uint64_t first_tile = 0;  ///< Counted through the plan.
    std::uint64_t stream = 0;      ///< Of random numbers. It depends on nothing but the row.
    std::uint32_t rays = 0;        ///< Whole tiles.
    std::uint32_t weight = 0;      ///< Of each ray, within its row. Never zero.
    std::uint32_t first_footprint = 0;
    std::uint32_t footprint_count = 0;

    [[nodiscard]] std::uint64_t end_tile() const { return first_tile + rays / tile_rays; }
};

/// The beams that spend the views of some consecutive rows of a task.
struct BeamPlan {
    /// Rows `first` to `end`, with as many threads as pay.
    BeamPlan(const Task& task, std::size_t first, std::size_t end);

    [[nodiscard]] std::size_t end_row() const { return first_row + row_starts.size() - 1; }
    [[nodiscard]] std::uint64_t tile_count() const { return beams.empty() ? 0 : beams.back().end_tile(); }

    /// The largest share of its row that stands or falls with one random choice: a ray, or a beam that picks
    /// a footprint.
    /// Only for a plan of one row.
    [[nodiscard]] double largest_draw() const;

    /// The beams for a seed, as kernels/cl/beams.cl makes them. None has more than `max_rays`, which are
    /// whole tiles; that limit changes no ray and no weight.
    [[nodiscard]] std::vector<Beam> make_beams(std::uint64_t seed, std::size_t max_rays) const;

    std::size_t first_row;
    std::vector<std::uint32_t> row_starts;  ///< The first beam of each row, and then their number.
    std::vector<PlannedBeam> beams;
    std::span<const Footprint> footprints;

private:
    void plan_rows(const Task& task, std::size_t end);
    void join_passes(std::span<const Pass> passes);

    std::shared_ptr<const std::vector<Footprint>> footprint_storage_;
};

}  // namespace nusselt::rays
