#include "engine/job_cost.hpp"

#include "backends/raster/raster_backend.hpp"

namespace nusselt {

namespace {

struct Shapes {
    double planes;
    double slenderness;  // One for stout triangles. Long ones have many blockers between them.
};

Shapes measure_shapes(const Geometry& geometry) {
    const TriangleMesh& mesh = geometry.mesh;
    // Among very many triangles, some thousands show how many planes there are.
    const std::size_t step = mesh.triangles.size() / 65536 + 1;
    std::vector<float> planes(mesh.triangles.size() / step);
    double squares = 0;
    double area = 0;
    for (std::size_t i = 0; i < planes.size(); ++i) {
        const TrianglePoints points = mesh.points(mesh.triangles[i * step]);
        const Vec normal = glm::normalize(area_vector(points));
        planes[i] = static_cast<float>(glm::dot(normal, Vec(3, 5, 7) + points[0] / geometry.size));
        squares += std::pow(longest_edge(points), 2);
        area += glm::length(area_vector(points));
    }
    std::sort(planes.begin(), planes.end());
    const auto distinct = static_cast<double>(std::unique(planes.begin(), planes.end()) - planes.begin());
    return {distinct * (1 + static_cast<double>(step - 1) * distinct / static_cast<double>(planes.size())),
            std::max(squares / area / 6, 1.0)};
}

// It rises slowly with the depth of the tree.
double core_seconds_for_ray(const Job& job) {
    return 80e-9 + 3e-9 * std::log2(static_cast<double>(job.geometry().mesh.triangles.size()) + 2);
}

}  // namespace

double core_seconds(const Job& job) {
    if (const std::optional<double>& tolerance = job.options().tolerance) {
        // Large entries take the most rays, and a sensor's vary in two dimensions only.
        const double usual =
            job.receivers().are_sensors() ? 2e6 : std::max(3e8 / std::sqrt(job.columns().count + 1.0), 1e7);
        const double rays = std::max(usual * std::pow(1e-4 / *tolerance, 1.5), 40 / *tolerance);
        return static_cast<double>(job.receivers().size()) * rays * core_seconds_for_ray(job);
    }
    return job.whole_ray_count() * (job.kind() == JobKind::shade ? 60e-9 : core_seconds_for_ray(job));
}

double core_seconds_by_pairs(const Job& job) {
    const Shapes& shapes = job.prepared()->derived("shapes", [&] { return measure_shapes(job.geometry()); });
    const auto rows = static_cast<double>(job.receivers().size());
    const double targets = std::max<double>(shapes.planes, job.columns().count);
    if (job.receivers().are_sensors()) return targets * (2e-5 + 2e-6 * rows * shapes.slenderness);
    const double sampling =
        3e-3 * std::pow(1e-4 / *job.options().tolerance, 1.1) * (job.scene().open_edges.empty() ? 1 : 5);
    // Where a row has many planes, its pairs are large, and each has only a part of the tolerance.
    const double merged_pairs = shapes.planes * std::max(shapes.planes - rows, 0.0);
    return (1.5e-6 * targets * targets + sampling * (std::sqrt(rows * targets) + merged_pairs / 50)) *
           shapes.slenderness;
}

double core_seconds(const Task& task) {
    const Job& job = task.job;
    if (!job.options().tolerance && job.kind() != JobKind::shade)
        return task.direction_count() * core_seconds_for_ray(job);
    return core_seconds(job) * static_cast<double>(task.row_count()) /
           static_cast<double>(job.receivers().size());
}

double shade_seconds_by_gpu_rays(const Job& job) {
    return job.whole_ray_count() * 0.2e-9;
}

double shade_seconds_by_drawing(const Job& job) {
    const auto triangles = static_cast<double>(job.geometry().mesh.triangles.size());
    return 0.5 + static_cast<double>(job.shade().sources.directions.size()) *
                     (150e-6 + 3e-9 * triangles + 0.2e-9 * raster::pixels_for(job, job.whole_target_count()));
}

}  // namespace nusselt
