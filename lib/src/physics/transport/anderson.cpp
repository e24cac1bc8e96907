#include "physics/transport/anderson.hpp"

#include <numeric>

namespace nusselt::transport {

namespace {

Vec product_of(const std::vector<Vec>& a, const std::vector<Vec>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), Vec(0));
}

// By elimination; the matrix is positive definite. Each row ends with its right-hand side.
std::vector<Vec> solve(std::vector<std::vector<Vec>> rows) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
        for (std::size_t other = 0; other < rows.size(); ++other) {
            const Vec share = rows[other][i] / rows[i][i];
            for (std::size_t j = 0; other != i && j <= rows.size(); ++j) rows[other][j] -= share * rows[i][j];
        }
    }
    std::vector<Vec> unknowns(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) unknowns[i] = rows[i].back() / rows[i][i];
    return unknowns;
}

}  // namespace

std::vector<Vec> Anderson::next(const std::vector<Vec>& result, const std::vector<Vec>& change) {
    if (!last_result_.empty()) {
        if (steps_.size() == depth) {
            steps_.pop_front();
            for (Step& step : steps_) step.products.pop_front();
        }
        Step& step = steps_.emplace_back(Step{std::move(last_result_), std::move(last_change_), {}});
        for (std::size_t i = 0; i < result.size(); ++i) {
            step.result[i] = result[i] - step.result[i];
            step.change[i] = change[i] - step.change[i];
        }
        for (const Step& other : steps_) step.products.push_back(product_of(other.change, step.change));
    }
    last_result_ = result;
    last_change_ = change;

    std::vector<std::vector<Vec>> rows(steps_.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        for (std::size_t j = 0; j < rows.size(); ++j)
            rows[i].push_back(steps_[std::max(i, j)].products[std::min(i, j)]);
        // Steps may be all but alike, and a channel may be dark.
        rows[i][i] = rows[i][i] * (1 + 1e-9) + 1e-290;
        rows[i].push_back(product_of(steps_[i].change, change));
    }
    const std::vector<Vec> shares = solve(std::move(rows));
    std::vector<Vec> x = result;
    for (std::size_t j = 0; j < shares.size(); ++j) {
        for (std::size_t i = 0; i < x.size(); ++i) x[i] -= shares[j] * steps_[j].result[i];
    }
    return x;
}

}  // namespace nusselt::transport
