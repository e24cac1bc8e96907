#pragma once

#include "backends/beams/beam.hpp"
#include "backends/beams/shade_tracer.hpp"
#include "geometry/float_frame.hpp"
#include "job/backend.hpp"
#include "job/batcher.hpp"

namespace nusselt::rays {

/// Traces the batches of one job. For each: start(), other work, finish(). Everything throws Error.
class Tracer : public Polymorphic {
public:
    [[nodiscard]] virtual BatchLimits limits() const = 0;
    [[nodiscard]] virtual std::size_t max_rays_in_beam() const = 0;

    /// The batch must stay until finish(). The rows of the one before stay valid until then too.
    virtual void start(Batch<Beam>& batch) = 0;
    virtual const RowBatch& finish(const Batch<Beam>& batch) = 0;
};

/// What the backends that trace rays have in common: all but the tracing.
class BeamBackend : public Backend {
public:
    void run(const Task& task, const RowSink& sink, Report& report) final;

private:
    /// The arguments outlive what these return.
    virtual std::unique_ptr<Tracer> make_tracer(const Task& task, const FloatFrame& frame) = 0;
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
