#pragma once

#include "cpu/tally.hpp"
#include "matrix/reduction.hpp"

namespace nusselt::cpu {

/// Reduces ID images in host memory to sparse rows, with OpenMP.
class Reduction {
public:
    /// The setup's weights must outlive this.
    Reduction(const ImageShape& shape, const ReductionSetup& setup);

    void reduce(std::span<const std::uint32_t> pixels, const BatchLayout& layout, RowBatch& rows);

private:
    // Consecutive views of one segment, for one thread.
    struct Share {
        std::size_t segment = 0;
        std::size_t first_view = 0;
        std::size_t end_view = 0;
        std::vector<std::uint32_t> slots;
        std::vector<std::uint64_t> sums;
    };

    std::size_t plan_shares(const BatchLayout& layout);
    std::uint64_t add_image(const std::uint32_t* pixels, std::uint64_t view_weight, Tally& tally) const;
    void gather(std::span<const Share> shares, RowBatch& rows);

    ImageShape shape_;
    ReductionSetup setup_;
    std::vector<std::uint32_t> weight_before_;  // Running sums: a run of equal pixels costs one subtraction.
    std::vector<Tally> tallies_;                // One for each thread.
    std::vector<Share> shares_;
};

}  // namespace nusselt::cpu
