#include "backends/beams/beam_backend.hpp"

#include "geometry/float_frame.hpp"

namespace nusselt::rays {

FloatFitness float_fitness(const Job& job) {
    const Receivers& receivers = job.receivers();
    const Geometry& geometry = receivers.geometry();
    const FloatFrame frame(geometry);
    std::size_t blurred = 0;
    std::size_t lost = 0;
    const std::size_t rows = receivers.are_sensors() ? 0 : receivers.size();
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
        const double noise = 0.5 / std::sqrt(static_cast<double>((*job.ray_effort().view_counts)[row] *
                                                                 job.ray_effort().directions_per_view()));
        blurred += blur > std::max(5e-4, noise) ? 1 : 0;
        lost += blur > std::max(5e-2, noise) ? 1 : 0;
    }
    return {blurred, lost, rows};
}

}  // namespace nusselt::rays
