#include <nusselt/thermal.hpp>

#include "base/machine.hpp"
#include "base/numbers.hpp"
#include "physics/thermal/whole_matrix.hpp"

#include <Eigen/LU>

namespace nusselt {

// E (I - F (I - E))⁻¹ F E, with the three shares as black columns.
FormFactors exchange_factors(const FormFactors& factors, std::span<const double> emissivities) {
    thermal::require_whole(factors, "total exchange");
    const std::size_t size = factors.rows.size();
    if (emissivities.size() != size)
        fail(ErrorCode::bad_input, "there are {} emissivities for {} rows", emissivities.size(), size);
    for (std::size_t row = 0; row < size; ++row) {
        if (!(emissivities[row] > 0 && emissivities[row] <= 1))
            fail(ErrorCode::bad_input, "the emissivity of {} must be above 0 and at most 1, not {}",
                 factors.rows[row].name, emissivities[row]);
    }
    if (36 * size * size > available_memory())
        fail(ErrorCode::bad_input, "total exchange factors of {} rows do not fit in memory; merge rows",
             size);

    const auto n = static_cast<Eigen::Index>(size);
    Eigen::MatrixXd system = Eigen::MatrixXd::Identity(n, n);
    Eigen::MatrixXd taken = Eigen::MatrixXd::Zero(n, n + 3);
    for (Eigen::Index row = 0; row < n; ++row) {
        thermal::for_entries(factors.matrix, row, [&](std::uint32_t column, double factor) {
            system(row, column) -= factor * (1 - emissivities[column]);
            taken(row, column) = factor * emissivities[column];
        });
        taken.row(row).tail<3>() << factors.escaped[row], factors.backface[row],
            factors.blocked.empty() ? 0 : factors.blocked[row];
    }
    taken = Eigen::PartialPivLU<Eigen::Ref<Eigen::MatrixXd>>(system).solve(taken).eval();

    FormFactors total{{size}, factors.rows, factors.column_names, {}, {}, {}, factors.report};
    for (Eigen::Index row = 0; row < n; ++row) {
        const auto at = [&](Eigen::Index column) {
            return std::max(emissivities[row] * taken(row, column), 0.0);
        };
        for (Eigen::Index column = 0; column < n; ++column) {
            if (at(column) == 0) continue;
            total.matrix.columns.push_back(to_index(column));
            total.matrix.values.push_back(at(column));
        }
        total.matrix.row_starts.push_back(total.matrix.values.size());
        total.escaped.push_back(at(n));
        total.backface.push_back(at(n + 1));
        if (!factors.blocked.empty()) total.blocked.push_back(at(n + 2));
    }
    return total;
}

}  // namespace nusselt
