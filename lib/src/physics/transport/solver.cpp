#include "physics/transport/solver.hpp"

#include "base/parallel.hpp"

#include <cmath>

namespace nusselt::transport {

namespace {

std::vector<double> zeros(std::size_t size) {
    return vector_in_parallel<double>(size);
}

// A channel may be dark, or have converged.
double ratio_or_zero(double a, double b) {
    return b > 0 ? a / b : 0;
}

}  // namespace

Solver::Solver(Equation equation)
    : equation_(std::move(equation)),
      guess_(copy_in_parallel(equation_.source)),
      taken_(zeros(guess_.size())),
      sent_(copy_in_parallel(guess_)),
      change_(zeros(guess_.size())) {}

// `terms(i, channel, weight, sums)` adds to the `count` sums of the channel of value i. They are returned
// channel after channel, and are the same on any number of threads.
template <typename Terms>
std::vector<double> Solver::sum_by_channel(std::size_t count, const Terms& terms) const {
    const std::size_t channels = equation_.channels;
    const std::vector<double> parts = collect_chunks<double>(
        equation_.weights.size(), default_chunk_size, [&](const Chunk& chunk, std::vector<double>& sums) {
            sums.resize(channels * count);
            for (std::size_t row = chunk.first; row < chunk.end; ++row) {
                for (std::size_t channel = 0; channel < channels; ++channel)
                    terms(row * channels + channel, channel, equation_.weights[row], &sums[channel * count]);
            }
        });
    std::vector<double> sums(channels * count);
    for (std::size_t i = 0; i < parts.size(); ++i) sums[i % sums.size()] += parts[i];
    return sums;
}

void Solver::step() {
    if (steps_ > 0) extrapolate();
    equation_.multiply(guess_, taken_);
    Difference latest;
    if (history_.size() == equation_.history_depth) {
        latest = std::move(history_.front());
        history_.erase(history_.begin());
    } else {
        latest = {zeros(guess_.size()), zeros(guess_.size())};
    }
    measure_residual(latest);
    if (steps_++ == 0) return;
    make_orthogonal(latest);
    history_.push_back(std::move(latest));
}

bool Solver::solve(double residual, int max_steps, const std::function<void()>& before_each) {
    do {
        before_each();
        step();
    } while (residual_ > residual && steps_ < max_steps);
    return residual_ <= residual;
}

void Solver::measure_residual(Difference& latest) {
    const std::vector<double> sums =
        sum_by_channel(2, [&](std::size_t i, std::size_t /*channel*/, double weight, double* own) {
            const double sent = equation_.source[i] + equation_.gain[i] * taken_[i];
            const double change = sent - guess_[i];
            latest.sent[i] = sent - sent_[i];
            latest.change[i] = change - change_[i];
            sent_[i] = sent;
            change_[i] = change;
            own[0] += weight * change * change;
            own[1] += weight * sent * sent;
        });
    residual_ = 0;
    for (std::size_t i = 0; i < sums.size(); i += 2) {
        const double share = sums[i] == 0 ? 0 : std::sqrt(sums[i] / sums[i + 1]);
        if (!(share <= residual_) && !std::isnan(residual_)) residual_ = share;
    }
}

// For each channel, how much of each difference lies in a vector.
std::vector<double> Solver::shares_in(const std::vector<double>& vector) const {
    const std::size_t depth = history_.size();
    if (depth == 0) return {};
    std::vector<double> shares =
        sum_by_channel(depth, [&](std::size_t i, std::size_t /*channel*/, double weight, double* own) {
            for (std::size_t k = 0; k < depth; ++k) own[k] += weight * vector[i] * history_[k].change[i];
        });
    for (std::size_t i = 0; i < shares.size(); ++i)
        shares[i] = ratio_or_zero(shares[i], history_[i % depth].squares[i / depth]);
    return shares;
}

void Solver::make_orthogonal(Difference& latest) const {
    const std::vector<double> shares = shares_in(latest.change);
    latest.squares = sum_by_channel(1, [&](std::size_t i, std::size_t channel, double weight, double* own) {
        for (std::size_t k = 0; k < history_.size(); ++k) {
            latest.sent[i] -= shares[channel * history_.size() + k] * history_[k].sent[i];
            latest.change[i] -= shares[channel * history_.size() + k] * history_[k].change[i];
        }
        own[0] += weight * latest.change[i] * latest.change[i];
    });
}

void Solver::extrapolate() {
    const std::vector<double> shares = shares_in(change_);
    parallel_for(equation_.weights.size(), [&](std::size_t row) {
        for (std::size_t channel = 0; channel < equation_.channels; ++channel) {
            const std::size_t i = row * equation_.channels + channel;
            double guess = sent_[i];
            for (std::size_t k = 0; k < history_.size(); ++k)
                guess -= shares[channel * history_.size() + k] * history_[k].sent[i];
            guess_[i] = guess;
        }
    });
}

}  // namespace nusselt::transport
