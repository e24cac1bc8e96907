#pragma once

#include "backends/contour/allocation.hpp"

namespace nusselt::contour {

/// One row, from the outcomes of its sources.
class RowSum {
public:
    /// Both must outlive it.
    RowSum(const Job& job, const Facets& facets)
        : job_(job), facets_(facets), entries_(job.columns().count + 2) {}

    /// For another row, in the same memory.
    void clear();

    /// `outcomes` has one for each target.
    void add(std::size_t source, std::span<const Outcome> outcomes);

    /// Whether its pairs must be refined and settled before another source is added.
    [[nodiscard]] bool is_full() const;

    /// Once it is full or all sources are in: the pairs to do again, for the row to reach this tolerance. The
    /// caller replaces their outcomes.
    std::vector<SampledPair*> find_rough_pairs(double tolerance);

    /// The pairs so far then stay as they are.
    void settle_all();

    /// The row lasts until clear().
    Row finish();

private:
    // The sums over all targets, of some sources.
    struct Total {
        double area = 0;
        PairSum sum;

        [[nodiscard]] double gap() const { return area - sum.value; }
    };

    void settle(std::uint32_t slot, bool is_enclosed, double area, const Outcome& outcome);
    [[nodiscard]] double area() const { return enclosed_.area + exposed_.area; }
    [[nodiscard]] Confidence confidence_for(double value) const;
    [[nodiscard]] double error_of(const PairSum& entry) const;
    [[nodiscard]] PairSum find_escaped() const;
    void close(double gap);

    const Job& job_;
    const Facets& facets_;
    std::vector<SampledPair> sampled_;  // Not yet in the sums.
    std::vector<PairSum> entries_;
    Total enclosed_;
    Total exposed_;
    double share_ = 0;  // Of the area of the row, so far.
    std::vector<std::uint32_t> kept_columns_;
    std::vector<double> factors_;
};

}  // namespace nusselt::contour
