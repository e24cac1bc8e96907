#include "physics/thermal/exchange.hpp"

#include "base/machine.hpp"
#include "base/numbers.hpp"
#include "physics/thermal/whole_matrix.hpp"

#include <Eigen/LU>

#include <numbers>

namespace nusselt {

namespace {

// An error D in F changes the result by E (I + Y R) D (I + R Y) E, and the three shares likewise. The errors
// of the entries are independent but for reciprocity, so their squares add.
double error_gain_of(const Eigen::MatrixXd& arriving, const thermal::Emissivities& emissivities,
                     const Eigen::VectorXd& reflected) {
    const Eigen::Index n = arriving.rows();
    Eigen::ArrayXd by_row = Eigen::ArrayXd::Ones(n);
    double worst_column = 0;
    for (Eigen::Index column = 0; column < arriving.cols(); ++column) {
        const double own = column < n ? arriving(column, column) * reflected[column] : 0;
        const double absorbed = column < n ? emissivities.absorbed[column] : 1;
        worst_column = std::max(
            worst_column,
            absorbed * std::sqrt(1 + 2 * own + arriving.col(column).cwiseProduct(reflected).squaredNorm()));
        if (column >= n) continue;
        by_row += (arriving.col(column).array() * reflected[column]).square();
        by_row[column] += 2 * own;
    }
    const double worst_row = (by_row.sqrt() * Eigen::ArrayXd::Map(emissivities.emitted.data(), n)).maxCoeff();
    return (reflected.isZero() ? 1 : std::numbers::sqrt2) * worst_row * worst_column;
}

}  // namespace

void thermal::require_room_for_exchange(std::size_t rows) {
    if (36 * rows * rows > available_memory())
        fail(ErrorCode::bad_input, "exact total exchange factors of {} rows do not fit in memory; merge rows",
             rows);
}

// E Y E, where Y = (I - F R)⁻¹ F is what arrives in all, and R = I - E. The three shares are black columns.
thermal::Exchange thermal::solve_exchange(const FormFactors& factors, const Emissivities& emissivities) {
    const std::size_t size = factors.rows.size();
    require_room_for_exchange(size);
    const auto n = static_cast<Eigen::Index>(size);
    // An enclosure that absorbs nothing at all would be singular.
    const Eigen::VectorXd reflected =
        (1 - Eigen::ArrayXd::Map(emissivities.absorbed.data(), n)).min(1 - 1e-12);
    Eigen::MatrixXd system = Eigen::MatrixXd::Identity(n, n);
    Eigen::MatrixXd arriving = Eigen::MatrixXd::Zero(n, n + 3);
    for (Eigen::Index row = 0; row < n; ++row) {
        for_entries(factors.matrix, row, [&](std::uint32_t column, double factor) {
            system(row, column) -= factor * reflected[column];
            arriving(row, column) = factor;
        });
        arriving.row(row).tail<3>() << factors.escaped[row], factors.backface[row],
            factors.blocked.empty() ? 0 : factors.blocked[row];
    }
    arriving = Eigen::PartialPivLU<Eigen::Ref<Eigen::MatrixXd>>(system).solve(arriving).eval();

    FormFactors total{{size}, factors.rows, factors.column_names, {}, {}, {}, factors.report};
    for (Eigen::Index row = 0; row < n; ++row) {
        const auto at = [&](Eigen::Index column) {
            const double absorbed = column < n ? emissivities.absorbed[column] : 1;
            return std::max(emissivities.emitted[row] * arriving(row, column) * absorbed, 0.0);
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
    // What such an enclosure keeps reaches no other row.
    const Eigen::VectorXd returned =
        (arriving.leftCols(n).rowwise().sum().array() < 1e10).select(reflected, 0);
    const double gain = n == 0 ? 0 : error_gain_of(arriving, emissivities, returned);
    if (total.report.error_estimate) total.report.error_estimate = gain * *total.report.error_estimate;
    return {std::move(total), gain};
}

FormFactors exchange_factors(const FormFactors& factors, std::span<const double> emissivities) {
    thermal::require_whole(factors, "total exchange");
    const std::size_t size = factors.rows.size();
    if (emissivities.size() != size)
        fail(ErrorCode::bad_input, "there are {} emissivities for {} rows", emissivities.size(), size);
    for (std::size_t row = 0; row < size; ++row) {
        if (!(emissivities[row] >= 0 && emissivities[row] <= 1))
            fail(ErrorCode::bad_input, "the emissivity of {} must be from 0 to 1, not {}",
                 factors.rows[row].name, emissivities[row]);
    }
    const std::vector<double> shares(emissivities.begin(), emissivities.end());
    return thermal::solve_exchange(factors, {shares, shares}).factors;
}

}  // namespace nusselt
