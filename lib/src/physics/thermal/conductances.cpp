#include "physics/thermal/conductances.hpp"

#include "base/parallel.hpp"
#include "physics/thermal/whole_matrix.hpp"

namespace nusselt::thermal {

// The rows are summed in parts, whose number depends on the matrix alone, so that threads change no bit.
Conductances::Conductances(const SparseMatrix& factors, std::vector<double> areas)
    : factors_(factors),
      areas_(std::move(areas)),
      parts_(std::clamp<std::size_t>(factors.values.size() / (4 * areas_.size() + 100'000), 1, 16)) {}

template <typename Weigh>
std::vector<double> Conductances::sum(double sign_at_column, const Weigh& weigh) const {
    const std::size_t size = areas_.size();
    const auto sum_part = [&](std::size_t part) {
        std::vector<double>& sums = parts_[part];
        sums.assign(size, 0);
        // Neighbouring rows are alike in length, so short runs in turn make even parts.
        for (std::size_t first = 16 * part; first < size; first += 16 * parts_.size()) {
            for (std::size_t row = first; row < std::min(first + 16, size); ++row) {
                const double area = areas_[row];
                double own = 0;
                if (area == 0) continue;
                for_entries(factors_, row, [&](std::uint32_t column, double factor) {
                    const double term =
                        factor * area * areas_[column] / (area + areas_[column]) * weigh(row, column);
                    own += term;
                    sums[column] += sign_at_column * term;
                });
                sums[row] += own;
            }
        }
    };
    parallel_for(parts_.size(), sum_part, 1);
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
