// Total exchange factors from a scene: the form factors that they need, and the choice of method.
#include "base/access.hpp"
#include "base/stopwatch.hpp"
#include "base/thread_limit.hpp"
#include "engine/engine_state.hpp"
#include "physics/thermal/conditions.hpp"
#include "physics/thermal/exchange.hpp"
#include "physics/thermal/heat_factors.hpp"
#include "physics/thermal/whole_matrix.hpp"

namespace nusselt {

namespace {

// The dense solution takes some seconds for so many.
constexpr std::size_t max_dense_rows = 2048;

// Extended factors are reciprocal in the areas that stop rays.
void enforce_extended(FormFactors& factors, std::span<const Condition> conditions) {
    const std::vector<Surface> rows = factors.rows;
    for (std::size_t row = 0; row < rows.size(); ++row)
        factors.rows[row].area *= thermal::stopped_by(conditions[row]);
    enforce(factors);
    factors.rows = rows;
}

class ExchangeJob {
public:
    ExchangeJob(Engine& engine, const Scene& scene, std::span<const Condition> conditions,
                FactorOptions options, bool is_enforced)
        : engine_(engine),
          conditions_(conditions),
          options_(std::move(options)),
          is_enforced_(is_enforced),
          scene_(thermal::scene_for_heat(engine, scene, conditions, options_, nullptr)),
          progress_(options_.progress) {
        if (options_.rows.count(conditions.size()) != conditions.size())
            fail(ErrorCode::bad_input, "total exchange needs the whole matrix, with no range of rows");
        for (const Condition& condition : conditions) {
            emissivities_.emitted.push_back(condition.emissivity);
            // Nothing stops on a perfect mirror, so the errors of its row must not count as reflected.
            const bool stops = thermal::stopped_by(condition) > 0;
            emissivities_.absorbed.push_back(stops ? thermal::of_stopped(condition.emissivity, condition)
                                                   : 1);
        }
    }

    FormFactors run() {
        Stopwatch watch;
        FormFactors total;
        if (options_.tolerance) {
            total = solve_to(*options_.tolerance);
        } else if (conditions_.size() <= max_dense_rows) {
            total = thermal::solve_exchange(form_factors(0, 0.9), emissivities_).factors;
        } else {
            FormFactors factors = form_factors(0, 0.5);
            show_progress_between(0.5, 1);
            total = thermal::walk_exchange(std::move(factors), emissivities_, options_);
        }
        if (progress_) progress_(1);
        const double seconds = watch.lap();
        total.report.seconds["exchange"] = seconds - total.report.seconds["total"];
        total.report.seconds["total"] = seconds;
        return total;
    }

private:
    void show_progress_between(double from, double to) {
        if (progress_)
            options_.progress = [this, from, to](double share) { progress_(std::lerp(from, to, share)); };
    }

    FormFactors form_factors(double progress_from, double progress_to) {
        show_progress_between(progress_from, progress_to);
        FormFactors factors = engine_.form_factors(scene_, options_);
        if (is_enforced_) enforce_extended(factors, conditions_);
        return factors;
    }

    // How far reflections magnify errors shows only with a first result.
    FormFactors solve_to(double tolerance) {
        thermal::require_room_for_exchange(conditions_.size());
        thermal::Exchange result = thermal::solve_exchange(form_factors(0, 0.5), emissivities_);
        if (result.factors.report.error_estimate > tolerance && result.error_gain > 1) {
            const bool needs_rays = std::ranges::any_of(conditions_, thermal::is_specular);
            options_.tolerance =
                std::max(0.95 * tolerance / result.error_gain, needs_rays ? least_traced_tolerance : 1e-12);
            // It holds the rows of the first tolerance.
            options_.checkpoint.clear();
            result.factors = {};
            result = thermal::solve_exchange(form_factors(0.5, 0.99), emissivities_);
        }
        if (const double bound = result.factors.report.error_estimate.value_or(0); bound > tolerance)
            result.factors.report.warnings.push_back(
                fmt::format("the exchange factors are good to {:.1e} and not to {}, since that would need "
                            "form factors to {:.1e}",
                            bound, tolerance, tolerance / result.error_gain));
        return std::move(result.factors);
    }

    Engine& engine_;
    std::span<const Condition> conditions_;
    FactorOptions options_;
    bool is_enforced_;
    Scene scene_;
    std::function<void(double)> progress_;
    thermal::Emissivities emissivities_;
};

}  // namespace

FormFactors exchange_factors(Engine& engine, const Scene& scene, std::span<const Condition> conditions,
                             const FactorOptions& options, bool is_enforced) {
    const ThreadLimit limit(detail::Access::state_of(engine).options.threads);
    return ExchangeJob(engine, scene, conditions, options, is_enforced).run();
}

}  // namespace nusselt
