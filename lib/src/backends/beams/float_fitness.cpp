#include "backends/beams/float_fitness.hpp"

#include <fmt/core.h>
#include "backends/beams/ray_origins.hpp"
#include "geometry/plane.hpp"

namespace nusselt::rays {

namespace {

// Rays that land on an edge are nudged, and directions are rounded too.
constexpr double least_rounding_error = 3e-7;

double distance_to_edges(const TrianglePoints& points, const Vec& point) {
    double least = 1e300;
    for (std::size_t i = 0; i < 3; ++i) {
        const Vec step = points[(i + 1) % 3] - points[i];
        const double along = std::clamp(glm::dot(point - points[i], step) / glm::dot(step, step), 0.0, 1.0);
        least = std::min(least, glm::distance(points[i] + along * step, point));
    }
    return least;
}

// The angle by which rounding may move the nearest edge in a sensor's view, or `least` if that is more.
double blur_of_sensor(const Job& job, const Site& sensor, double least) {
    const Geometry& geometry = job.geometry();
    const double blur = FloatFrame::blur_at(job.frame().place(sensor.eye)) / job.frame().scale();
    const Plane own(sensor.eye, sensor.normal);
    double nearest = blur / least;
    geometry.search(
        [&](const Box& box) {
            return glm::distance(glm::clamp(sensor.eye, box.low, box.high), sensor.eye) < nearest;
        },
        [&](std::uint32_t index) {
            const TrianglePoints points = geometry.mesh.points(geometry.mesh.triangles[index]);
            const Plane plane(points);
            const double height = std::abs(plane.height_of(sensor.eye));
            const bool is_in_view =
                std::ranges::any_of(points, [&](const Vec& point) { return own.height_of(point) > 0; });
            // A sensor that lies on a surface has been moved clear of it.
            if (!is_in_view || height < 60 * geometry.tolerance.at(points)) return;
            const bool may_swallow = height < 2 * blur && inside_by(points, plane.normal(), sensor.eye) > 0;
            nearest = std::min(nearest, may_swallow ? height : distance_to_edges(points, sensor.eye));
        });
    return nearest > 0 ? std::clamp(blur / nearest, least, 1.0) : least;
}

double blur_of_cell(const Geometry& geometry, const Cell& cell, double lift, double width, double worst) {
    Box own;
    for (const Vec& corner : cell.corners) own.add(corner);
    const auto distance_to = [&](const Box& box) {
        return std::max(glm::length(glm::max(glm::max(box.low - own.high, own.low - box.high), 0.0)), width);
    };
    const Plane plane(cell.corners[0], cell.area_vector());
    const Vec centre = cell.centroid();
    const auto may_be_worse = [&](const Box& box) {
        return lift > worst * distance_to(box) &&
               plane.height_of(box.centre()) + glm::dot(glm::abs(plane.normal()), box.size()) / 2 > lift;
    };
    geometry.search(may_be_worse, [&](std::uint32_t index) {
        const TrianglePoints points = geometry.mesh.points(geometry.mesh.triangles[index]);
        if (std::ranges::none_of(points, [&](const Vec& point) { return plane.height_of(point) > lift; }))
            return;
        const Plane other(points);
        const double side = other.height_of(centre) > 0 ? 1 : -1;
        const double steepness = std::min(1 - side * glm::dot(other.normal(), plane.normal()), 1.0);
        worst = std::max(worst, steepness * lift / distance_to(Box::around(points)));
    });
    return worst;
}

// With sensors or a tolerance every row matters, and none is a speck.
template <typename IsBlurred>
FloatFitness judge_each(const Job& job, const IsBlurred& is_blurred) {
    std::size_t count = 0;
    const std::size_t rows = job.receivers().size();
#pragma omp parallel for schedule(dynamic, 64) reduction(+ : count) if (rows > 256)
    for (std::size_t row = 0; row < rows; ++row) count += is_blurred(row) ? 1 : 0;
    return {count, count, count};
}

FloatFitness measure_fitness(const Job& job) {
    const Receivers& receivers = job.receivers();
    const Geometry& geometry = receivers.geometry();
    const FloatFrame& frame = job.frame();
    std::size_t blurred = 0;
    std::size_t lost = 0;
    const std::size_t rows = receivers.size();
#pragma omp parallel for reduction(+ : blurred, lost) if (rows > 4096)
    for (std::size_t row = 0; row < rows; ++row) {
        Box bounds;
        for (const std::uint32_t patch : receivers.patches_of(row)) {
            for (const Quad& quad : geometry.cells_of(patch)) {
                for (const std::uint32_t corner : quad) bounds.add(geometry.mesh.vertices[corner]);
            }
        }
        if (bounds.low.x > bounds.high.x) continue;
        const double blur =
            FloatFrame::blur_at(frame.place(bounds.centre())) / (glm::length(bounds.size()) * frame.scale());
        const double noise = 0.5 / std::sqrt(static_cast<double>(job.views_of(row, job.ray_effort()) *
                                                                 job.ray_effort().directions_per_view()));
        blurred += blur > std::max(5e-4, noise) ? 1 : 0;
        lost += blur > std::max(5e-2, noise) ? 1 : 0;
    }
    return {blurred, lost, rows};
}

}  // namespace

// Rays start a little above a surface and inside its edges. That matters against its width, if anything rises
// steeply beside it, and otherwise against the distance to what it sees.
double rounding_error(const Job& job, std::size_t whole_row) {
    if (job.receivers().are_sensors())
        return blur_of_sensor(job, job.receivers().sensor(whole_row), least_rounding_error);
    const Geometry& geometry = job.geometry();
    Box bounds;
    double area = 0;
    double lifted = 0;

    for (const std::uint32_t patch : job.receivers().patches_of(whole_row)) {
        for (const Quad& quad : geometry.cells_of(patch)) {
            const Cell cell(geometry.mesh, quad);
            for (const Vec& corner : cell.corners) bounds.add(corner);
            area += cell.area();

            lifted += cell.area() * least_lift(cell, geometry, job.frame()) / job.frame().scale();
        }
    }
    if (area == 0) return 0;
    const double at_most =
        std::clamp(lifted / area * glm::length(bounds.size()) / area, least_rounding_error, 1.0);
    const double negligible = std::max(job.options().tolerance.value_or(0) / 10, least_rounding_error);
    if (at_most < negligible) return at_most;

    // The mean over cells that are picked by area.
    constexpr double picks = 64;
    double sum = 0;
    double area_before = 0;
    for (const std::uint32_t patch : job.receivers().patches_of(whole_row)) {
        for (const Quad& quad : geometry.cells_of(patch)) {
            const Cell cell(geometry.mesh, quad);
            const double picked_before = std::round(picks * area_before / area);
            const double times = std::round(picks * (area_before += cell.area()) / area) - picked_before;
            if (times == 0) continue;
            const double width =
                cell.area() / std::max(longest_edge(cell.first_half()), longest_edge(cell.second_half()));
            sum += times * blur_of_cell(geometry, cell,
                                        least_lift(cell, geometry, job.frame()) / job.frame().scale(), width,
                                        negligible);
        }
    }
    return std::min(sum / picks, at_most);
}

FloatFitness float_fitness(const Job& job) {
    const std::optional<double>& tolerance = job.options().tolerance;
    const auto misses_tolerance = [&](std::size_t row) {
        return *tolerance < least_traced_tolerance || rounding_error(job, row) > *tolerance / 2;
    };
    if (job.receivers().are_sensors()) {
        const auto is_blurred = [&](std::size_t row) {
            return blur_of_sensor(job, job.receivers().sensor(row), 1e-3) > 2e-3;
        };
        return tolerance ? judge_each(job, misses_tolerance) : judge_each(job, is_blurred);
    }
    if (tolerance)
        return job.prepared()->derived(fmt::format("fitness {} {}", job.effort_key(), *tolerance),
                                       [&] { return judge_each(job, misses_tolerance); });
    return job.prepared()->derived("fitness " + job.effort_key(), [&] { return measure_fitness(job); });
}

}  // namespace nusselt::rays
