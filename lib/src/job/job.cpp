#include "job/job.hpp"

#include "base/fail.hpp"
#include "job/sampling/receivers.hpp"
#include "job/sampling/weights.hpp"
#include "job/underground.hpp"
#include "scene/scene_data.hpp"

namespace nusselt {

namespace {

constexpr int max_samples = 1 << 20;
// Rays are spread over the whole surface, and so need far fewer to a view than a hemicube has pixels.
constexpr int default_ray_resolution = 32;
// A sensor has only one view.
constexpr int default_sensor_resolution = 256;
// For shade, each direction takes other points, so a few go a long way.
constexpr double views_per_point = 16;

void check_options(const FactorOptions& options) {
    if (options.resolution) check_resolution(*options.resolution);
    if (options.samples && (*options.samples < 1 || *options.samples > max_samples)) {
        fail(ErrorCode::bad_input, "the number of samples must be from 1 to {}, not {}", max_samples,
             *options.samples);
    }
    if (options.tolerance && !(*options.tolerance >= 1e-12 && *options.tolerance <= 1))
        fail(ErrorCode::bad_input, "the tolerance must be from 1e-12 to 1, not {}", *options.tolerance);
    if (options.tolerance && (options.resolution || options.samples))
        fail(ErrorCode::bad_input,
             "a tolerance sets the effort itself, so it cannot be combined with a resolution or samples");
    const RowRange& rows = options.rows;
    if (rows.step == 0 || rows.first > rows.end)
        fail(ErrorCode::bad_input, "rows from {} to {} in steps of {} are not a valid range", rows.first,
             rows.end, rows.step);
}

std::shared_ptr<const Prepared> borrowed(const SceneData& scene) {
    return std::make_shared<Prepared>(std::shared_ptr<const SceneData>(&scene, [](const SceneData*) {}));
}

}  // namespace

RowSelection::RowSelection(const FactorOptions& options, std::size_t whole_count)
    : options_(options),
      size_(options.rows.count(options.row_list ? options.row_list->size() : whole_count)) {
    for (std::size_t row = 0; options.row_list && row < size_; ++row) {
        if (whole_index(row) >= whole_count)
            fail(ErrorCode::bad_input, "the list has row {}, and there are only {} rows, counted from 0",
                 whole_index(row), whole_count);
    }
}

Job::Job(const SceneData& scene, const FactorOptions& options, std::optional<SkyDome> dome)
    : Job(borrowed(scene), options, dome) {}

Job::Job(std::shared_ptr<const Prepared> prepared, const FactorOptions& options, std::optional<SkyDome> dome)
    : prepared_(std::move(prepared)),
      scene_(prepared_->scene()),
      options_(options),
      grouping_(prepared_->grouping(options.by)),
      receivers_(options.sensors ? Receivers(geometry(), *options.sensors)
                                 : Receivers(geometry(), grouping_)),
      selection_(options, receivers_.size()) {
    check_options(options);
    if (!options.sensors && grouping_.size() == 0)
        fail(ErrorCode::bad_input,
             "every object is a blocker and there are no sensors, so there are no rows");
    if (is_specular_ && options.tolerance.value_or(1) < least_traced_tolerance)
        fail(ErrorCode::bad_input,
             "mirrors, translucent surfaces and endless scenes need rays, whose least tolerance is {}",
             least_traced_tolerance);
    const std::uint32_t surfaces = dome ? 0 : to_index(grouping_.size());
    if (dome || options.dome) sky_.emplace(dome ? *dome : *options.dome, scene_.up, scene_.north, surfaces);
    columns_.count = surfaces + (sky_ ? sky_->patch_count() : 0);
    ray_effort_ = effort(default_ray_resolution, ray_crowding);
}

Job::Job(const SceneData& scene, const FactorOptions& options, Shade shade)
    : Job(borrowed(scene), options, std::move(shade)) {}

Job::Job(std::shared_ptr<const Prepared> prepared, const FactorOptions& options, Shade shade)
    : Job(std::move(prepared), options) {
    if (options.tolerance)
        fail(ErrorCode::bad_input, "a tolerance is for form factors, not for the sun or a transmittance");
    shade_ = std::move(shade);
    is_specular_ = !shade_.transmittance.empty();
    columns_.count = to_index(Insolation::column_count * shade_.sources.bin_count());
    const std::vector<bool> buried = buried_cells(scene_);
    const std::vector<float> ground_shares =
        shade_.sources.has_ground
            ? shares_above_terrain(scene_, receivers_, shade_.transmittance, options.seed)
            : std::vector<float>();
    targets_ = collect<Target>(receivers_.size(), [&](std::size_t whole_row, std::vector<Target>& targets) {
        add_targets(whole_row, buried, targets);
    });
    whole_target_count_ = targets_.size();
    // Those of the selected rows move to the front, and get the numbers of their rows among those.
    std::size_t kept = 0;
    std::size_t row = 0;
    for (Target target : targets_) {
        whole_point_count_ += static_cast<double>(target.points) / thinning_of(target.row);
        while (row < row_count() && whole_index(row) < target.row) ++row;
        if (row == row_count() || whole_index(row) != target.row) continue;
        target.row = row;
        if (!ground_shares.empty()) target.ground_share = ground_shares[target.place];
        targets_[kept++] = target;
    }
    targets_.resize(kept);
}

void Job::add_targets(std::size_t whole_row, const std::vector<bool>& buried,
                      std::vector<Target>& targets) const {
    if (receivers_.are_sensors()) return targets.push_back({whole_row, whole_row, 1, 1});
    const std::size_t first = targets.size();
    double area = 0;
    for (const std::uint32_t patch : receivers_.patches_of(whole_row)) {
        for (std::size_t cell = geometry().cell_starts[patch]; cell < geometry().cell_starts[patch + 1];
             ++cell) {
            const double own = Cell(geometry().mesh, geometry().cells[cell]).area();
            if (own > 0 && !buried[cell]) targets.push_back({whole_row, cell, own, 0});
            area += own;
        }
    }
    const double points = static_cast<double>(views_of(whole_row, ray_effort_)) / views_per_point;
    for (Target& target : std::span(targets).subspan(first)) {
        target.share /= area;
        target.points = options_.samples.value_or(std::max(static_cast<int>(points * target.share), 1));
    }
}

JobKind Job::kind() const {
    if (!shade_.sources.list.empty()) return JobKind::shade;

    return sky_ ? JobKind::sky : JobKind::surfaces;
}

Effort Job::effort(int default_resolution, double crowding) const {
    if (receivers_.are_sensors()) return {options_.resolution.value_or(default_sensor_resolution)};
    Effort effort{options_.resolution.value_or(default_resolution)};
    if (!options_.samples) {
        effort.default_views =
            prepared_->derived(fmt::format("views {} {}", static_cast<int>(options_.by), crowding),
                               [&] { return default_view_counts(receivers_, crowding); });
    }
    return effort;
}

std::size_t Job::views_of(std::size_t whole_row, const Effort& effort) const {
    if (effort.default_views.empty()) {
        const std::size_t views = receivers_.emitter_count(whole_row) * options_.samples.value_or(1);
        return is_thinned() ? views * max_thinning / thinning_of(whole_row) : views;
    }
    const bool is_hidden = !geometry().bodies.empty() && receivers_.emitter_count(whole_row) == 0;
    return is_hidden ? 0 : effort.default_views[whole_row];
}

std::string Job::effort_key() const {
    return fmt::format("{} {} {}", receivers_.are_sensors() ? -1 : static_cast<int>(options_.by),
                       ray_effort_.resolution, options_.samples.value_or(0));
}

double Job::whole_ray_count() const {
    // About half of the directions lie behind each target.
    if (kind() == JobKind::shade)
        return whole_point_count_ * static_cast<double>(shade_.sources.directions.size()) / 2;
    const auto count_views = [&] {
        std::size_t views = 0;
        for (std::size_t row = 0; row < receivers_.size(); ++row) views += views_of(row, ray_effort_);
        return static_cast<double>(views);
    };
    return (receivers_.are_sensors() ? count_views()
                                     : prepared_->derived("all views " + effort_key(), count_views)) *
           static_cast<double>(ray_effort_.directions_per_view());
}

std::span<const std::uint32_t> Job::patch_ids() const {
    const bool all_block = sky_ && sky_->ground() == 0;
    return prepared_->derived(
        fmt::format("ids {} {}", all_block ? -1 : static_cast<int>(options_.by), columns_.count), [&] {
            std::vector<std::uint32_t> ids(geometry().patches.size() + 1, columns_.blocked_id());
            if (all_block) return ids;
            for (std::size_t patch = 0; patch + 1 < ids.size(); ++patch) {
                if (grouping_.group_of(patch) != Grouping::no_group) ids[patch] = grouping_.group_of(patch);
            }
            ids.back() = columns_.backface_id();
            return ids;
        });
}

std::vector<SideIds> Job::side_ids() const {
    const auto shown = patch_ids();
    std::vector<SideIds> ids;
    ids.reserve(geometry().mesh.triangles.size());
    for (const Triangle& triangle : geometry().mesh.triangles) {
        const SideIds patches = patches_shown_by(triangle, geometry());
        ids.push_back({shown[patches.front], shown[patches.back]});
    }
    return ids;
}

}  // namespace nusselt
