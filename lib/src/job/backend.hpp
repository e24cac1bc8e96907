#pragma once

#include "job/sampling/effort.hpp"
#include "job/shade_job.hpp"

namespace nusselt {

constexpr std::size_t directions_per_view(int resolution) {
    return std::size_t{3} * resolution * resolution;
}

/// One of the engines, started and ready.
class Backend {
public:
    Backend() = default;
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    virtual ~Backend() = default;

    /// Names its path in the report.
    virtual void describe(Report& report) const = 0;

    /// See default_view_counts().
    [[nodiscard]] virtual double crowding() const = 0;
    [[nodiscard]] virtual int resolution_for(const Job& job) const = 0;

    /// Hands the job's selected rows to the sink, numbered from zero, and adds its steps to the report.
    virtual void run(const Job& job, const RowSink& sink, Report& report) = 0;

    /// The job and this must outlive it. Null from an engine that only integrates pairs.
    virtual std::unique_ptr<ShadeFinder> find_shade(const ShadeJob& /*job*/) { return nullptr; }
};

}  // namespace nusselt
