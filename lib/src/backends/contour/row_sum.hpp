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
    struct Entry {
        double value = 0;
        double open_error = 0;
        double shaded_square = 0;
        double may_fall = 0;  // What the errors of its shaded pairs allow.
        double may_rise = 0;

        [[nodiscard]] double error() const { return open_error + std::sqrt(shaded_square); }
    };

    double close();

    Columns columns_;
    std::vector<Entry> entries_;
    double area_ = 0;
    std::vector<std::uint32_t> kept_columns_;
    std::vector<double> factors_;
};

}  // namespace nusselt::contour
