#pragma once

#include "backends/sums/host_sums.hpp"

namespace nusselt::cpu {

/// Reduces ID images in host memory to sparse rows, with OpenMP.
class Reduction {
public:
    /// The setup's weights must outlive this.
    Reduction(const ImageShape& shape, const ReductionSetup& setup);

    const RowBatch& reduce(std::span<const std::uint32_t> pixels, const BatchLayout& layout);

private:
    /// Returns the number of invalid pixels.
    std::uint64_t add_image(const std::uint32_t* pixels, std::uint64_t view_weight, Tally& tally) const;

    ImageShape shape_;
    ReductionSetup setup_;
    std::vector<std::uint32_t> weight_before_;  // Running sums: a run of equal pixels costs one subtraction.
    RowSums sums_;
};

}  // namespace nusselt::cpu
