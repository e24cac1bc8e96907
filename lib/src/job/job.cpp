#include "job/job.hpp"

#include "base/fail.hpp"
#include "job/sampling/effort.hpp"
#include "job/sampling/hemicube.hpp"

#include <numeric>

namespace nusselt {

namespace {
constexpr int max_samples = 1 << 20;
}

Job::Job(const SceneData& scene, const FactorOptions& options, std::optional<SkyDome> dome)
    : scene_(scene),
      options_(options),
      grouping_(scene, options.by),
      receivers_(options.sensors ? Receivers(scene.geometry, *options.sensors)
                                 : Receivers(scene.geometry, grouping_)) {
    if (options.resolution) check_resolution(*options.resolution);
    if (options.samples && (*options.samples < 1 || *options.samples > max_samples)) {
        fail(ErrorCode::bad_input, "the number of samples must be from 1 to {}, not {}", max_samples,
             *options.samples);
    }
    if (options.tolerance && !(*options.tolerance >= 1e-12 && *options.tolerance <= 1))
        fail(ErrorCode::bad_input, "the tolerance must be from 1e-12 to 1, not {}", *options.tolerance);
    if (options.tolerance && (options.resolution || options.samples || options.dome || dome))
        fail(ErrorCode::bad_input,
             "a tolerance sets the effort itself, so it goes with no resolution or samples; nor with a sky");
    if (!options.sensors && grouping_.size() == 0) {
        fail(ErrorCode::bad_input,
             "every object is a blocker and there are no sensors, so there are no rows");
    }
    const std::uint32_t surfaces = dome ? 0 : to_index(grouping_.size());
    if (dome || options.dome) sky_.emplace(dome ? *dome : *options.dome, scene.up, scene.north, surfaces);
    columns_.count = surfaces + (sky_ ? sky_->patch_count() : 0);

    range_ = options.rows;
    if (range_.step == 0 || range_.first > range_.end) {
        fail(ErrorCode::bad_input, "rows from {} to {} in steps of {} are no range", range_.first, range_.end,
             range_.step);
    }
    spread_views(ray_crowding);
    for (std::size_t row = view_counts_.size(); row < receivers_.size(); ++row) {
        view_counts_.push_back(receivers_.emitter_count(row) * options.samples.value_or(1));
    }
}

void Job::spread_views(double crowding) {
    if (!options_.samples && crowding != crowding_) view_counts_ = default_view_counts(receivers_, crowding);
    crowding_ = crowding;
}

RowPlan Job::row_plan(std::size_t row) const {
    return {receivers_, whole_index(row), view_counts_[whole_index(row)], options_.samples, options_.seed};
}

std::uint64_t Job::view_count() const {
    std::uint64_t count = 0;
    for (std::size_t row = 0; row < row_count(); ++row) count += view_counts_[whole_index(row)];
    return count;
}

std::uint64_t Job::whole_view_count() const {
    return std::accumulate(view_counts_.begin(), view_counts_.end(), std::uint64_t{0});
}

std::vector<SideIds> Job::side_ids() const {
    const auto id_of = [&](std::uint32_t patch) {
        const std::uint32_t group = grouping_.group_of(patch);
        return (sky_ && sky_->ground() == 0) || group == Grouping::no_group ? columns_.blocked_id() : group;
    };
    std::vector<SideIds> ids;
    ids.reserve(geometry().mesh.triangles.size());
    for (const Triangle& triangle : geometry().mesh.triangles) {
        const std::uint32_t front = id_of(triangle.front);
        const std::uint32_t backface = front == columns_.blocked_id() ? front : columns_.backface_id();
        ids.push_back({front, triangle.back == no_patch ? backface : id_of(triangle.back)});
    }
    return ids;
}

void Job::announce(double progress) const {
    if (listener_) listener_(progress);
    if (progress < 1 && options_.stop.stop_requested()) fail(ErrorCode::cancelled, "stopped on request");
}

}  // namespace nusselt
