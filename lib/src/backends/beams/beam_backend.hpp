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

}  // namespace nusselt::rays
