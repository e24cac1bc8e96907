#pragma once

#include "job/rows/row_assembler.hpp"
#include "job/sampling/receivers.hpp"
#include "scene/sky.hpp"

namespace nusselt {

/// One computation, in terms that every engine understands: who looks, and what each thing seen counts as.
class Job {
public:
    /// With a dome, the columns are its patches and the whole scene is `blocked`. The scene and the options
    /// must outlive this. Throws Error (bad_input).
    Job(const SceneData& scene, const FactorOptions& options, std::optional<SkyDome> dome = {});
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    ~Job() = default;

    [[nodiscard]] const SceneData& scene() const { return scene_; }
    [[nodiscard]] const Geometry& geometry() const { return scene_.geometry; }
    [[nodiscard]] const FactorOptions& options() const { return options_; }
    [[nodiscard]] const Receivers& receivers() const { return receivers_; }
    [[nodiscard]] const Sky* sky() const { return sky_ ? &*sky_ : nullptr; }
    [[nodiscard]] Columns columns() const { return columns_; }

    /// Spreads the views anew, unless the caller has set their number. At first they suit rays.
    void spread_views(double crowding);

    /// Rows from here on are those selected, numbered from zero. At first, they are the options' range.
    void select(const RowRange& range) { range_ = range; }
    [[nodiscard]] std::size_t row_count() const { return range_.count(receivers_.size()); }
    [[nodiscard]] std::size_t whole_index(std::size_t row) const { return range_.first + row * range_.step; }
    [[nodiscard]] RowPlan row_plan(std::size_t row) const;
    [[nodiscard]] std::uint64_t view_count() const;
    /// Of all rows, selected or not.
    [[nodiscard]] std::uint64_t whole_view_count() const;
    [[nodiscard]] std::span<const std::size_t> whole_view_counts() const { return view_counts_; }

    /// The caller's resolution, or else the default: a fine one for sensors, which have one view each.
    [[nodiscard]] int resolution_or(int for_surfaces) const {
        return options_.resolution.value_or(receivers_.are_sensors() ? 256 : for_surfaces);
    }

    /// For each triangle.
    [[nodiscard]] std::vector<SideIds> side_ids() const;

    /// Tells the listener how far the work is. Throws Error (cancelled) if the caller has asked to stop.
    void announce(double progress) const;
    /// Who hears of progress through the selected rows. At first, nobody.
    void on_progress(std::function<void(double)> listener) { listener_ = std::move(listener); }

    /// After a lack of memory, batches are the usual size over this.
    void divide_batches(std::size_t divisor) { batch_divisor_ = divisor; }
    [[nodiscard]] std::size_t batch_divisor() const { return batch_divisor_; }

private:
    const SceneData& scene_;
    const FactorOptions& options_;
    Grouping grouping_;
    Receivers receivers_;
    std::optional<Sky> sky_;
    Columns columns_;
    RowRange range_;
    double crowding_ = 0;
    std::function<void(double)> listener_;
    std::size_t batch_divisor_ = 1;
    std::vector<std::size_t> view_counts_;
};

}  // namespace nusselt
