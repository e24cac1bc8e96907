#include "engine/factor_operator.hpp"

#include <utility>

namespace nusselt {

namespace {

// With fewer patches, a row has far fewer entries than rays, and a product with it is the quicker.
constexpr std::size_t min_rows_for_hits = 20'000;
constexpr double bytes_per_hit = 4;

}  // namespace

FactorOperator::FactorOperator(Engine& engine, std::shared_ptr<const Prepared> prepared,
                               FactorOptions options, std::optional<std::size_t> budget)
    : engine_(detail::Access::state_of(engine)),
      options_(std::move(options)),
      budget_(budget.value_or(std::numeric_limits<std::size_t>::max())) {
    engine_.prepared = std::move(prepared);
    const Job job(engine_.prepared, options_);
    row_count_ = job.row_count();
    column_count_ = job.columns().count + 1;
}

bool FactorOperator::should_keep_hits() const {
    const Job job(engine_.prepared, options_);
    Report ignored;
    return row_count_ >= min_rows_for_hits &&
           bytes_per_hit * job.whole_ray_count() <= static_cast<double>(budget_) &&
           engine_.chooser->choose(job, ignored).multiplies();
}

void FactorOperator::multiply(std::span<const double> x, std::size_t channels, std::span<double> y) {
    if (!keeps_hits_) keeps_hits_ = should_keep_hits();
    if (*keeps_hits_) return multiply_hits(x, channels, y);
    if (!rows_) rows_.emplace(engine_, options_, row_count_, column_count_, budget_);
    rows_->multiply(x, channels, y);
    const Report earlier = std::exchange(report_, rows_->report());
    add_fallbacks(report_, earlier.fallbacks);
}

void FactorOperator::store_on_host(const RowSink& watch) {
    report_ = rows_.emplace(engine_, options_, row_count_, column_count_, budget_, watch).report();
}

void FactorOperator::for_each_block(const std::function<void(const RowBlock&)>& visit) {
    StoredRows& rows = rows_.value();
    rows.for_each_block(visit);
    add_fallbacks(report_, rows.report().fallbacks);
}

void FactorOperator::multiply_hits(std::span<const double> x, std::size_t channels, std::span<double> y) {
    const Operand operand{x, channels, "operator", "operator", true};
    double* next = y.data();
    const auto keep = [&](const Row& row) {
        for (const double value : row.factors) *next++ = value;
    };
    const Report latest = engine_.run(options_, {keep, nullptr, &operand});
    options_.progress = {};
    if (report_.engine.empty()) report_ = latest;
    add_fallbacks(report_, latest.fallbacks);
    // After a fault, the job may be on a path that keeps no hits.
    keeps_hits_ = !latest.matrix.empty();
}

}  // namespace nusselt
