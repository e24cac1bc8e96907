#include "job/shade_job.hpp"

#include "scene/buried.hpp"

namespace nusselt {

namespace {

// Each direction takes other points, so a few go a long way.
constexpr double views_per_point = 16;

}  // namespace

ShadeJob::ShadeJob(const Job& job, Sources sources, std::vector<float> transmittance)
    : job_(job), sources_(std::move(sources)), transmittance_(std::move(transmittance)) {
    const std::vector<bool> buried = buried_cells(job.scene());
    for (std::size_t row = 0; row < job.row_count(); ++row) add_targets(row, buried);
}

void ShadeJob::add_targets(std::size_t row, const std::vector<bool>& buried) {
    const std::size_t whole_row = job_.whole_index(row);
    if (job_.receivers().are_sensors()) return targets_.push_back({row, whole_row, 1, 1});

    const std::size_t first = targets_.size();
    double area = 0;
    for (const std::uint32_t patch : job_.receivers().patches_of(whole_row)) {
        for (std::size_t cell = geometry().cell_starts[patch]; cell < geometry().cell_starts[patch + 1];
             ++cell) {
            const double own = Cell(geometry().mesh, geometry().cells[cell]).area();
            if (own > 0 && !buried[cell]) targets_.push_back({row, cell, own, 0});
            area += own;
        }
    }
    const double points = static_cast<double>(job_.whole_view_counts()[whole_row]) / views_per_point;
    for (Target& target : std::span(targets_).subspan(first)) {
        target.share /= area;
        target.points = job_.options().samples.value_or(std::max(static_cast<int>(points * target.share), 1));
    }
}

double ShadeJob::ray_count() const {
    double points = 0;
    for (const Target& target : targets_) points += static_cast<double>(target.points);
    return points * static_cast<double>(sources_.directions.size()) / 2;
}

}  // namespace nusselt
