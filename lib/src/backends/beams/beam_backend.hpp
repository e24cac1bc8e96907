#pragma once

#include "backends/beams/beam.hpp"
#include "backends/beams/shade_tracer.hpp"
#include "geometry/float_frame.hpp"
#include "job/backend.hpp"
#include "job/batcher.hpp"

namespace nusselt::rays {

/// Traces the batches of one job. For each: start(), other work, finish(). Everything throws Error.
class Tracer {
public:
    Tracer() = default;
    Tracer(const Tracer&) = delete;
    Tracer& operator=(const Tracer&) = delete;
    virtual ~Tracer() = default;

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

}  // namespace nusselt::rays
