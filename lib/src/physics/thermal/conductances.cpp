#include "physics/thermal/conductances.hpp"

#include "base/parallel.hpp"

namespace nusselt::thermal {

namespace {

constexpr std::size_t rows_in_turn = 16;

}  // namespace

// The rows are summed in parts, whose number depends on the rows alone, so that threads change no bit.
Conductances::Conductances(const Sweep& sweep, std::vector<double> areas)
    : sweep_(sweep), areas_(std::move(areas)), parts_(std::clamp<std::size_t>(areas_.size() / 256, 1, 16)) {}

template <typename Weigh>
std::vector<double> Conductances::sum(double sign_at_column, const Weigh& weigh) const {
    const std::size_t size = areas_.size();
    const auto add_row = [&](const RowRun& run, std::size_t row, std::vector<double>& sums) {
        const double area = areas_[row];
        double own = 0;
        if (area == 0) return;
        run.for_entries(row, [&](std::uint32_t column, double factor) {
            const double term = factor * area * areas_[column] / (area + areas_[column]) * weigh(row, column);
            own += term;
            sums[column] += sign_at_column * term;
        });
        sums[row] += own;
    };
    parallel_for(
        parts_.size(), [&](std::size_t part) { parts_[part].assign(size, 0); }, 1);
    sweep_([&](const RowRun& run) {
        // Neighbouring rows are alike in length, so a few in turn make even parts.
        const auto sum_part = [&](std::size_t part) {
            for (std::size_t row = run.first(); row < run.end(); ++row) {
                if (row / rows_in_turn % parts_.size() == part) add_row(run, row, parts_[part]);
            }
        };
        parallel_for(parts_.size(), sum_part, 1);
    });
    std::vector<double> whole(size);
    parallel_for(size, [&](std::size_t row) {
        for (const std::vector<double>& part : parts_) whole[row] += part[row];
    });
    return whole;
}

std::vector<double> Conductances::totals() const {
    return sum(1, [](std::size_t row, std::size_t column) { return row == column ? 0.0 : 1.0; });
}

std::vector<double> Conductances::flows(std::span<const double> x) const {
    return sum(-1, [x](std::size_t row, std::size_t column) { return x[row] - x[column]; });
}

}  // namespace nusselt::thermal
