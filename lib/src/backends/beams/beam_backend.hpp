#pragma once

#include "backends/beams/beam.hpp"
#include "geometry/float_frame.hpp"
#include "job/backend.hpp"
#include "job/batcher.hpp"

#include <memory>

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
    virtual const RowBatch& finish() = 0;
};

/// What the engines that trace rays have in common: all but the tracing.
class RayBackend : public Backend {
public:
    /// Rays are spread over the whole surface, and so need far fewer to a view than a hemicube has pixels.
    static int default_resolution_for(const Job& job) { return job.resolution_or(32); }

    [[nodiscard]] double crowding() const final { return ray_crowding; }
    [[nodiscard]] int resolution_for(const Job& job) const final { return default_resolution_for(job); }
    void run(const Job& job, const RowSink& sink, Report& report) final;

protected:
    /// The arguments outlive the tracer.
    virtual std::unique_ptr<Tracer> make_tracer(const Job& job, const FloatFrame& frame) = 0;
};

inline std::size_t rays_per_view(const Job& job) {
    return directions_per_view(RayBackend::default_resolution_for(job));
}

}  // namespace nusselt::rays
