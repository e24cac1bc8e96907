#include "engine/job_cost.hpp"

#include "backends/raster/raster_backend.hpp"

namespace nusselt {

namespace {

// It rises slowly with the depth of the tree.
double core_seconds_for_ray(const Job& job) {
    return 80e-9 + 3e-9 * std::log2(static_cast<double>(job.geometry().mesh.triangles.size()) + 2);
}

}  // namespace

double core_seconds(const Job& job) {
    if (job.kind() == JobKind::contours)
        return 0.5e-6 * static_cast<double>(job.receivers().size()) *
               static_cast<double>(job.geometry().cells.size());
    return job.whole_ray_count() * (job.kind() == JobKind::shade ? 60e-9 : core_seconds_for_ray(job));
}

double core_seconds(const Task& task) {
    const Job& job = task.job;
    if (job.kind() != JobKind::contours && job.kind() != JobKind::shade)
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
