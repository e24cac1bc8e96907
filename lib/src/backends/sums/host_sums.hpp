#pragma once

#include "backends/sums/tally.hpp"
#include "job/rows/reduction.hpp"

#include <functional>

namespace nusselt::cpu {

/// Sums the views of a batch into sparse rows, with OpenMP.
class RowSums {
public:
    /// Each thread needs a sum for every slot, and no more threads are used than `budget` bytes allow.
    RowSums(std::size_t slot_count, std::size_t budget);

    /// Whether it is as a new one would be.
    [[nodiscard]] bool suits(std::size_t slot_count, std::size_t budget) const;

    /// Calls `add_view(view, tally)` for each view, on any thread. It must not throw.
    RowBatch& sum(const BatchLayout& layout, const std::function<void(std::size_t, Tally&)>& add_view);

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
    void gather(std::span<const Share> shares);

    std::vector<Tally> tallies_;  // One for each thread.
    std::vector<Share> shares_;
    std::vector<std::uint32_t> slots_;
    std::vector<std::uint64_t> sums_;
    RowBatch rows_;
};

}  // namespace nusselt::cpu
