#include "physics/transport/anderson.hpp"

#include <Eigen/Cholesky>

#include <numeric>

namespace nusselt::transport {

namespace {

Vec product_of(const std::vector<Vec>& a, const std::vector<Vec>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), Vec(0));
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

    const auto size = static_cast<Eigen::Index>(steps_.size());
    std::vector<Vec> shares;
    for (const Step& step : steps_) shares.push_back(product_of(step.change, change));
    for (int channel = 0; channel < 3 && size > 0; ++channel) {
        Eigen::MatrixXd products(size, size);
        Eigen::VectorXd known(size);
        for (Eigen::Index i = 0; i < size; ++i) {
            for (Eigen::Index j = 0; j <= i; ++j) products(i, j) = steps_[i].products[j][channel];
            // Steps may be all but alike, and a channel may be dark.
            products(i, i) = products(i, i) * (1 + 1e-9) + 1e-290;
            known[i] = shares[i][channel];
        }
        const Eigen::VectorXd found = products.ldlt().solve(known);
        for (Eigen::Index i = 0; i < size; ++i) shares[i][channel] = found[i];
    }
    std::vector<Vec> x = result;
    for (std::size_t j = 0; j < shares.size(); ++j) {
        for (std::size_t i = 0; i < x.size(); ++i) x[i] -= shares[j] * steps_[j].result[i];
    }
    return x;
}

}  // namespace nusselt::transport
