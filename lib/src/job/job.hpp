#pragma once

#include "base/non_copyable.hpp"
#include "job/rows/row_assembler.hpp"
#include "job/sampling/receivers.hpp"
#include "job/shade.hpp"
#include "scene/sky.hpp"

#include <memory>

namespace nusselt {

/// Each kind runs other code in a backend, and so has its own self-test.
enum class JobKind {
    surfaces,  ///< Sampled factors between surfaces.
    sky,       ///< The same with the patches of a dome among the columns.
    contours,  ///< Factors integrated to a tolerance.
    shade,     ///< What reaches each row from distant sources.
};

/// How densely a backend samples a job.
struct Effort {
    [[nodiscard]] std::size_t directions_per_view() const { return std::size_t{3} * resolution * resolution; }

    int resolution = 0;
    std::shared_ptr<const std::vector<std::size_t>> view_counts;  ///< For every row, selected or not.
};

/// One computation, in terms that every backend understands: who looks, and what each thing seen counts as.
/// It never changes. The scene and the options must outlive it. Making one throws Error (bad_input).
class Job : NonCopyable {
public:
    /// With a dome, the columns are its patches and the whole scene is `blocked`.
    Job(const SceneData& scene, const FactorOptions& options, std::optional<SkyDome> dome = {});
    /// The scene must have no mirror images.
    Job(const SceneData& scene, const FactorOptions& options, Shade shade);

    [[nodiscard]] JobKind kind() const;
    [[nodiscard]] const SceneData& scene() const { return scene_; }
    [[nodiscard]] const Geometry& geometry() const { return scene_.geometry; }
    [[nodiscard]] const FactorOptions& options() const { return options_; }
    [[nodiscard]] const Receivers& receivers() const { return receivers_; }
    [[nodiscard]] const Sky* sky() const { return sky_ ? &*sky_ : nullptr; }
    [[nodiscard]] Columns columns() const { return columns_; }
    /// For each triangle.
    [[nodiscard]] std::vector<SideIds> side_ids() const;

    /// The rows that the options select are numbered from zero.
    [[nodiscard]] std::size_t row_count() const { return options_.rows.count(receivers_.size()); }
    [[nodiscard]] std::size_t whole_index(std::size_t row) const {
        return options_.rows.first + row * options_.rows.step;
    }

    /// The caller's resolution and samples, or else a backend's defaults; see default_view_counts().
    [[nodiscard]] Effort effort(int default_resolution, double crowding) const;
    [[nodiscard]] const Effort& ray_effort() const { return ray_effort_; }
    /// About how many rays all rows would take, selected or not.
    [[nodiscard]] double whole_ray_count() const;

    // These are only for shade.
    [[nodiscard]] const Shade& shade() const { return shade_; }
    /// Those of the selected rows, in order.
    [[nodiscard]] std::span<const Target> targets() const { return targets_; }
    [[nodiscard]] std::size_t whole_target_count() const { return whole_target_count_; }
    [[nodiscard]] Cell cell_of(const Target& target) const {
        return {geometry().mesh, geometry().cells[target.place]};
    }

private:
    [[nodiscard]] std::vector<Target> targets_of(std::size_t whole_row,
                                                 const std::vector<bool>& buried) const;

    const SceneData& scene_;
    const FactorOptions& options_;
    Grouping grouping_;
    Receivers receivers_;
    std::optional<Sky> sky_;
    Columns columns_;
    Effort ray_effort_;
    Shade shade_;
    std::vector<Target> targets_;
    std::size_t whole_target_count_ = 0;
    std::size_t whole_point_count_ = 0;
};

}  // namespace nusselt
