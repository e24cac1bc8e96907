#pragma once

#include "backends/contour/facets.hpp"

namespace nusselt::contour {

/// One row, from the outcomes of its sources.
class RowSum {
public:
    explicit RowSum(Columns columns) : columns_(columns), entries_(columns.count + 2) {}

    /// For another row, in the same memory.
    void clear();

    /// `outcomes` has one for each target.
    void add(const Facet& source, std::span<const Facet> targets, std::span<const Outcome> outcomes);

    /// Once all sources are in. The row lasts until clear().
    Row finish();

private:
    // Times the area of the sources.
    struct Entry {
        double value = 0;
        double quadrature_error = 0;
        double spread_squared = 0;
        double unseen = 0;

        void add(double area, const Outcome& outcome);
        [[nodiscard]] double error() const {
            return quadrature_error + error_bound(std::sqrt(spread_squared), unseen);
        }
    };

    // The sums over all targets, of some sources.
    struct Total {
        double area = 0;
        Entry sum;

        [[nodiscard]] double gap() const { return area - sum.value; }
    };

    [[nodiscard]] Entry find_escaped() const;
    void close(double gap);

    Columns columns_;
    std::vector<Entry> entries_;
    Total enclosed_;
    Total exposed_;
    std::vector<std::uint32_t> kept_columns_;
    std::vector<double> factors_;
};

}  // namespace nusselt::contour
