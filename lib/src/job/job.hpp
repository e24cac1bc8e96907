#pragma once

#include "base/non_copyable.hpp"
#include "job/prepared.hpp"
#include "job/rows/row_assembler.hpp"
#include "job/sampling/confidence.hpp"
#include "job/sampling/receivers.hpp"
#include "job/shade.hpp"
#include "scene/sky.hpp"

#include <memory>

namespace nusselt {

/// Each kind runs other code in a backend, and so has its own self-test.
enum class JobKind {
    surfaces,  ///< Sampled factors between surfaces.
    sky,       ///< The same with the patches of a dome among the columns.
    contours,  ///< Only for the self-test: pairs, integrated to a tolerance.
    shade,     ///< What reaches each row from distant sources.
    product,   ///< Only for the self-test: sampled factors, times vectors.
    specular,  ///< Only for the self-test: panes and mirrors.
};

/// Rays would take days to do better, and single precision would undo it.
constexpr double least_traced_tolerance = 1e-5;

/// How densely a backend samples a job.
struct Effort {
    [[nodiscard]] constexpr std::size_t directions_per_view() const {
        return std::size_t{3} * resolution * resolution;
    }

    int resolution = 0;
    std::span<const std::size_t>
        default_views{};  ///< For every row, unless they are sensors or have samples.
};

/// The rows that some options select, numbered from zero. The options must outlive it.
class RowSelection {
public:
    /// Throws Error (bad_input) for a row that does not exist.
    RowSelection(const FactorOptions& options, std::size_t whole_count);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t whole_index(std::size_t row) const {
        const std::size_t index = options_.rows.first + row * options_.rows.step;
        return options_.row_list ? (*options_.row_list)[index] : index;
    }

private:
    const FactorOptions& options_;
    std::size_t size_;
};

/// One computation, in terms that every backend understands: who looks, and what each thing seen counts as.
/// It never changes. The options must outlive it. Making one throws Error (bad_input).
class Job : NonCopyable {
public:
    /// With a dome, the columns are its patches and the whole scene is `blocked`.
    Job(std::shared_ptr<const Prepared> prepared, const FactorOptions& options,
        std::optional<SkyDome> dome = {});
    /// Prepares the scene, which must outlive it, for this job alone.
    Job(const SceneData& scene, const FactorOptions& options, std::optional<SkyDome> dome = {});
    /// The scene must have no mirror images, and the options no list of rows.
    Job(std::shared_ptr<const Prepared> prepared, const FactorOptions& options, Shade shade);
    Job(const SceneData& scene, const FactorOptions& options, Shade shade);

    [[nodiscard]] JobKind kind() const;
    /// Whether it takes rays that go on from a surface, or that pass through one.
    [[nodiscard]] bool is_specular() const { return is_specular_; }
    [[nodiscard]] const std::shared_ptr<const Prepared>& prepared() const { return prepared_; }
    [[nodiscard]] const FloatFrame& frame() const { return prepared_->frame(); }
    [[nodiscard]] const SceneData& scene() const { return scene_; }
    [[nodiscard]] const Geometry& geometry() const { return scene_.geometry; }
    [[nodiscard]] const FactorOptions& options() const { return options_; }
    [[nodiscard]] const Receivers& receivers() const { return receivers_; }
    [[nodiscard]] const Sky* sky() const { return sky_ ? &*sky_ : nullptr; }
    [[nodiscard]] Columns columns() const { return columns_; }
    /// The ID that each patch shows, and then that of the backs of faces. It lasts as long as the prepared
    /// scene.
    [[nodiscard]] std::span<const std::uint32_t> patch_ids() const;
    /// For each triangle.
    [[nodiscard]] std::vector<SideIds> side_ids() const;

    [[nodiscard]] std::size_t row_count() const { return selection_.size(); }
    [[nodiscard]] std::size_t whole_index(std::size_t row) const { return selection_.whole_index(row); }

    /// The caller's resolution and samples, or else a backend's defaults; see default_view_counts().
    [[nodiscard]] Effort effort(int default_resolution, double crowding) const;
    [[nodiscard]] const Effort& ray_effort() const { return ray_effort_; }
    [[nodiscard]] std::size_t views_of(std::size_t whole_row, const Effort& effort) const;
    /// See SceneData::thinning.
    [[nodiscard]] std::uint32_t thinning_of(std::size_t whole_row) const {
        return is_thinned() ? scene_.thinning[whole_row] : 1;
    }
    /// Differs between jobs whose effort differs, on one scene.
    [[nodiscard]] std::string effort_key() const;
    /// For the entries that are larger than `least`, of which a row has few however many columns it has. Half
    /// of the chance of failure is kept for other sizes.
    [[nodiscard]] Confidence confidence(double least) const {
        return Confidence(2 * static_cast<double>(receivers_.size()) *
                          std::min(columns_.count + 3.0, 1 / least));
    }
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
    [[nodiscard]] bool is_thinned() const { return !scene_.thinning.empty() && !receivers_.are_sensors(); }
    void add_targets(std::size_t whole_row, const std::vector<bool>& buried,
                     std::vector<Target>& targets) const;

    std::shared_ptr<const Prepared> prepared_;
    const SceneData& scene_;
    const FactorOptions& options_;
    const Grouping& grouping_;
    Receivers receivers_;
    RowSelection selection_;
    std::optional<Sky> sky_;
    Columns columns_;
    Effort ray_effort_;
    Shade shade_;
    bool is_specular_ = !scene_.specular.of_patch.empty();
    std::vector<Target> targets_;
    std::size_t whole_target_count_ = 0;
    double whole_point_count_ = 0;
};

/// For each side of a triangle, its place in Job::patch_ids().
inline SideIds patches_shown_by(const Triangle& triangle, const Geometry& geometry) {
    if (triangle.back != no_patch) return {triangle.front, triangle.back};
    return {triangle.front,
            geometry.patches[triangle.front].is_blocker ? triangle.front : to_index(geometry.patches.size())};
}

}  // namespace nusselt
