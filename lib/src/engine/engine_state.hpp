#pragma once

#include "base/access.hpp"
#include "engine/job_run.hpp"

namespace nusselt {

/// Runs jobs on one scene at a time. Copies share the backends, which last as long as any of them.
struct detail::EngineState {
    explicit EngineState(const EngineOptions& given);

    /// Makes this the scene that jobs run on. If it is that already, nothing is prepared again.
    EngineState& with(const std::shared_ptr<const SceneData>& scene);

    /// See run_job(). With a dome, the columns are its patches alone.
    [[nodiscard]] Report run(const FactorOptions& factor_options, const Destination& destination,
                             std::optional<SkyDome> dome = {}) const;
    /// Without the names of the columns.
    [[nodiscard]] FormFactors form_factors(const FactorOptions& factor_options) const;
    [[nodiscard]] std::vector<std::string> column_names(GroupBy by, std::size_t count) const;

    /// Throws Error (bad_input) unless x fits. It has no `hits_key`.
    [[nodiscard]] Operand operand(std::span<const double> x, std::size_t vector_count,
                                  const FactorOptions& factor_options) const;
    /// See Destination for the matrix.
    [[nodiscard]] Product apply(const Operand& operand, const FactorOptions& factor_options,
                                SparseMatrix* matrix = nullptr) const;

    EngineOptions options;
    std::shared_ptr<BackendChooser> chooser;
    std::shared_ptr<const Prepared> prepared;
};

/// What stands behind each row that the options select.
std::vector<Surface> describe_rows(const Prepared& prepared, const FactorOptions& options);

}  // namespace nusselt
