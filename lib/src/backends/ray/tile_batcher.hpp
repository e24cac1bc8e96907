#pragma once

#include "backends/beams/beam_plan.hpp"

#include <deque>
#include <future>

namespace nusselt::ocl {

/// Consecutive tiles of rays, from one plan. kernels/cl/orders.cl says how the device gets them.
struct TileBatch {
    /// Tiles of one row. Tiles and beams are counted from the batch's first.
    struct Segment {
        std::uint32_t first_tile;
        std::uint32_t end_tile;
        std::uint32_t first_beam;
        std::uint32_t is_wide;  ///< Its rays differ in weight.
    };

    /// What the host keeps of a segment.
    struct Account {
        std::size_t row;
        std::uint64_t checksum;  ///< The weight of all its rays.
        std::uint32_t weight;    ///< Of its first.
        bool starts_row;
        bool ends_row;
    };

    [[nodiscard]] std::size_t tile_count() const { return work / rays::tile_rays; }
    [[nodiscard]] std::span<const rays::Footprint> footprints() const {
        return plan->footprints.subspan(first_footprint, end_footprint - first_footprint);
    }

    std::shared_ptr<const rays::BeamPlan> plan;

    std::uint64_t first_tile = 0;  ///< In the plan, as are the next two.
    std::uint32_t first_footprint = 0;
    std::uint32_t end_footprint = 0;
    std::span<const rays::PlannedBeam> beams;
    std::span<const Segment> segments;
    std::span<const Account> accounts;
    std::shared_ptr<const void> storage;  ///< Of those two, so that a copy of a batch is cheap.
    std::size_t number = 0;               ///< Within its task.
    std::size_t max_words = 0;            ///< That its sparse rows can take.
    std::size_t work = 0;                 ///< Its rays.
    std::uint32_t stamp = 0;
};

/// A batch ends before it would pass any of these, but always has a segment.
struct TileLimits {
    std::size_t tiles;
    std::size_t tiles_in_segment;
    std::size_t words;
    std::size_t footprints;  ///< And as many beams.
    std::size_t segments;
};

/// Plans a task's rows, some thousands at a time, and divides them into batches.
class TileBatcher {
public:
    /// The task must outlive this.
    explicit TileBatcher(const Task& task) : task_(task) {}

    /// Has no work once the rows are used up.
    TileBatch next(const TileLimits& limits);

private:
    bool has_tiles();
    RowRange claim_rows();
    void take_next_plan();

    const Task& task_;

    std::shared_ptr<const rays::BeamPlan> plan_;
    std::deque<std::future<std::shared_ptr<rays::BeamPlan>>> next_plans_;
    std::size_t rows_planned_ = 0;
    std::size_t plan_count_ = 0;
    std::size_t batch_count_ = 0;
    std::size_t row_ = 0;  // This and the next two are within the plan.
    std::size_t beam_ = 0;
    std::uint64_t tile_ = 0;
};

}  // namespace nusselt::ocl
