// With Xij = Ai Fij, a sampled row's variance goes as Ai Xij. So a pair becomes the mean of its two
// directions by the inverse of that, and then X exp(c (λi + λj)), with c the pair's variance over X. Each of
// Newton's steps for λ is the weighted least-squares correction of what is left, and the exponential keeps X
// above zero.
#include <nusselt/thermal.hpp>

#include "base/numbers.hpp"
#include "physics/thermal/system_matrix.hpp"

#include <cmath>
#include <numeric>

namespace nusselt {

using namespace thermal;

namespace {

using Values = std::vector<double>;

constexpr int max_newton_steps = 60;
constexpr double good_closure = 1e-13;

SparseMatrix transposed(const SparseMatrix& matrix) {
    SparseMatrix turned{matrix.row_count(), std::vector<std::size_t>(matrix.column_count + 2), matrix.columns,
                        matrix.values};
    for (const std::uint32_t column : matrix.columns) ++turned.row_starts[column + 2];
    std::partial_sum(turned.row_starts.begin(), turned.row_starts.end(), turned.row_starts.begin());
    for (std::size_t row = 0; row < matrix.row_count(); ++row) {
        for_entries(matrix, row, [&](std::uint32_t column, double value) {
            const std::size_t place = turned.row_starts[column + 1]++;
            turned.columns[place] = to_index(row);
            turned.values[place] = value;
        });
    }
    turned.row_starts.pop_back();
    return turned;
}

// Calls `visit(column, a's value, b's value)` for what either matrix stores in a row.
template <typename Visit>
void for_both(const SparseMatrix& a, const SparseMatrix& b, std::size_t row, const Visit& visit) {
    std::size_t j = b.row_starts[row];
    const auto pass_until = [&](std::size_t column) {
        for (; j < b.row_starts[row + 1] && b.columns[j] < column; ++j) visit(b.columns[j], 0.0, b.values[j]);
    };
    for_entries(a, row, [&](std::uint32_t column, double value) {
        pass_until(column);
        visit(column, value, j < b.row_starts[row + 1] && b.columns[j] == column ? b.values[j++] : 0.0);
    });
    pass_until(b.column_count);
}

Defects defects_of(const FormFactors& factors, const SparseMatrix& turned) {
    Defects worst;
    for (std::size_t row = 0; row < factors.rows.size(); ++row) {
        const double area = factors.rows[row].area;
        if (area == 0) continue;
        double sum = loss_of(factors, row);
        for_both(factors.matrix, turned, row, [&](std::uint32_t column, double there, double back) {
            const double other = factors.rows[column].area;
            worst.reciprocity =
                std::max(worst.reciprocity, std::abs(area * there - other * back) / std::max(area, other));
            sum += there;
        });
        worst.closure = std::max(worst.closure, std::abs(sum - 1));
    }
    return worst;
}

class Correction {
public:
    Correction(const FormFactors& factors, const SparseMatrix& turned)
        : size_(factors.rows.size()), exchange_{size_} {
        for (const Surface& row : factors.rows) areas_.push_back(row.area);
        for (std::size_t row = 0; row < size_; ++row) {
            losses_.push_back(areas_[row] * loss_of(factors, row));
            for_both(factors.matrix, turned, row, [&](std::uint32_t column, double there, double back) {
                const double mean = spread(row, column) * (there + back);
                if (!(mean > 0)) return;
                exchange_.columns.push_back(column);
                exchange_.values.push_back(mean);
            });
            exchange_.row_starts.push_back(exchange_.values.size());
        }
    }

    void close() {
        for (int step = 0; step < max_newton_steps; ++step) {
            Values gaps(size_);
            double worst = 0;
            for (std::size_t row = 0; row < size_; ++row) {
                gaps[row] = areas_[row] - losses_[row];
                for_entries(exchange_, row,
                            [&](std::uint32_t /*column*/, double value) { gaps[row] -= value; });
                if (areas_[row] > 0) worst = std::max(worst, std::abs(gaps[row]) / areas_[row]);
            }
            if (worst < good_closure) return;
            apply(solve(gaps));
        }
    }

    // Returns the largest change.
    double hand_back(FormFactors& factors) {
        double largest = 0;
        for (std::size_t row = 0; row < size_; ++row) {
            if (areas_[row] == 0) continue;
            for (std::size_t i = exchange_.row_starts[row]; i < exchange_.row_starts[row + 1]; ++i)
                exchange_.values[i] /= areas_[row];
            for_both(factors.matrix, exchange_, row,
                     [&](std::uint32_t /*column*/, double before, double after) {
                         largest = std::max(largest, std::abs(after - before));
                     });
            if (losses_[row] > 0)
                scale_loss(factors, row, losses_[row] / (areas_[row] * loss_of(factors, row)));
        }
        factors.matrix = std::move(exchange_);
        return largest;
    }

private:
    [[nodiscard]] double spread(std::size_t a, std::size_t b) const {
        return areas_[a] * areas_[b] / (areas_[a] + areas_[b]);
    }

    // The λ that closes these gaps, to first order. The system is scaled so that small rows count like large
    // ones.
    // The small extra is for closed scenes of two parts that see only each other, where one part's λ can
    // cancel the other's.
    [[nodiscard]] Values solve(const Values& gaps) const {
        const auto size = static_cast<Eigen::Index>(size_);
        Eigen::VectorXd scales(size);
        for (Eigen::Index row = 0; row < size; ++row) {
            double sum = areas_[row] * losses_[row];
            for_entries(exchange_, row, [&](std::uint32_t column, double value) {
                sum += (1 + 1e-9) * spread(row, column) * value;
            });
            scales[row] = sum > 0 ? 1 / std::sqrt(sum) : 0;
        }
        const SystemMatrix system =
            identity_plus(exchange_, [&](std::size_t row, std::uint32_t column, double value) {
                return scales[to_index(row)] * scales[column] * spread(row, column) * value;
            });
        Eigen::ConjugateGradient<SystemMatrix, Eigen::Lower | Eigen::Upper, Eigen::IdentityPreconditioner>
            solver(system);
        solver.setTolerance(1e-6).setMaxIterations(500);
        const Eigen::VectorXd scaled_gaps = scales.cwiseProduct(Eigen::VectorXd::Map(gaps.data(), size));
        const Eigen::VectorXd lambda = scales.cwiseProduct(solver.solve(scaled_gaps).eval());
        return {lambda.begin(), lambda.end()};
    }

    void apply(const Values& lambda) {
        const auto growth = [](double power) { return std::exp(std::clamp(power, -1.0, 1.0)); };
#pragma omp parallel for schedule(dynamic, 64) if (exchange_.values.size() > 100'000)
        for (std::size_t row = 0; row < size_; ++row) {
            losses_[row] *= growth(areas_[row] * lambda[row]);
            for (std::size_t i = exchange_.row_starts[row]; i < exchange_.row_starts[row + 1]; ++i)
                exchange_.values[i] *=
                    growth(spread(row, exchange_.columns[i]) * (lambda[row] + lambda[exchange_.columns[i]]));
        }
    }

    std::size_t size_;
    Values areas_;
    Values losses_;
    SparseMatrix exchange_;
};

}  // namespace

void enforce(FormFactors& factors) {
    require_whole(factors, "enforcing reciprocity");
    Enforcement done;
    std::optional<SparseMatrix> turned = transposed(factors.matrix);
    done.before = defects_of(factors, *turned);
    Correction correction(factors, *turned);
    turned.reset();
    correction.close();
    done.largest_change = correction.hand_back(factors);
    done.after = defects_of(factors, transposed(factors.matrix));
    factors.report.enforcement = done;
    if (done.after.closure <= 1e-10) return;
    factors.report.warnings.push_back(
        fmt::format("closure is still off by {:.1e}, since the entries that are not zero allow no better; "
                    "raise the effort",
                    done.after.closure));
}

}  // namespace nusselt
