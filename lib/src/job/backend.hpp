#pragma once

#include "job/task.hpp"

namespace nusselt {

/// One way to find visibility, started and ready.
class Backend : public Polymorphic {
public:
    /// Names its path in the report.
    virtual void describe(Report& report) const = 0;
    [[nodiscard]] virtual bool is_on_gpu() const = 0;
    /// Which of its routes it took, if it has others to fall back on.
    [[nodiscard]] virtual std::optional<std::string> route() const { return {}; }

    [[nodiscard]] virtual Effort effort_for(const Job& job) const { return job.ray_effort(); }
    /// Whether it takes a task with an operand.
    [[nodiscard]] virtual bool multiplies() const { return false; }
    /// Puts the job's scene where run() needs it, which run() otherwise does itself.
    virtual void load(const Job& /*job*/) {}
    /// Hands the task's rows to the sink, and adds its steps to the report.
    virtual void run(const Task& task, const RowSink& sink, Report& report) = 0;
    /// The IDs in the first view of the first row. Empty if it draws no images.
    [[nodiscard]] virtual std::vector<std::uint32_t> first_image(const Task& /*task*/) { return {}; }
};

struct Startup {
    const EngineOptions& options;
    bool needs_gpu = false;
    std::span<const std::string> failed_routes{};
};

/// What is known of a backend before it starts.
struct BackendType {
    [[nodiscard]] bool can_do(const Job& job) const {
        if (job.is_specular() && !follows_rays) return false;
        if (job.options().tolerance)
            return integrates ? job.sky() == nullptr
                              : traces_passes && (job.sky() != nullptr ||
                                                  *job.options().tolerance >= least_traced_tolerance);
        return !integrates &&
               (shades_sensors || job.kind() != JobKind::shade || !job.receivers().are_sensors());
    }

    std::string_view id;         ///< As messages spell it.
    EngineKind engine;           ///< What a caller names to get it.
    bool integrates = false;     ///< It works pair by pair, and only to a tolerance.
    bool traces_passes = false;  ///< It can reach a tolerance by sampling.
    bool shades_sensors = false;
    bool follows_rays = false;          ///< Through panes, and from mirrors.
    bool has_single_precision = false;  ///< Rows that are small, far from the middle of the scene, suffer.
    /// Throws Error (path_unavailable).
    std::unique_ptr<Backend> (*start)(const Startup&) = nullptr;
};

}  // namespace nusselt
