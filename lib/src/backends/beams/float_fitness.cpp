#include "backends/beams/beam_backend.hpp"

namespace nusselt::rays {

namespace {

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

FloatFitness float_fitness(const Job& job) {
    if (job.receivers().are_sensors()) return {};
    return job.prepared()->derived("fitness " + job.effort_key(), [&] { return measure_fitness(job); });
}

}  // namespace nusselt::rays
