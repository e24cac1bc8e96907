#pragma once

#include "backends/beams/shade_tracer.hpp"

#include "job/backend.hpp"

namespace nusselt::rays {

/// What the backends that trace rays have in common: all but the tracing.
class BeamBackend : public Backend {
public:
    void run(const Task& task, const RowSink& sink, Report& report) final;

private:
    virtual void trace_rows(const Task& task, const RowSink& sink, Report& report) = 0;
    /// The task outlives what this returns.
    virtual std::unique_ptr<ShadeTracer> make_shade_tracer(const Task& task) = 0;
};

/// How well floats serve the rows of a job.
struct FloatFitness {
    std::size_t blurred_rows =
        0;  ///< Rounding may move their factors by more than 1e-3, and more than their noise.
    std::size_t lost_rows = 0;  ///< They are hardly larger than the rounding.
    std::size_t rows = 0;

    /// Any real scene has some specks.
    [[nodiscard]] bool is_sound() const { return 10 * blurred_rows <= rows; }
};

FloatFitness float_fitness(const Job& job);

}  // namespace nusselt::rays
