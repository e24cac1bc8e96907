#include "rays/float_frame.hpp"

#include "rays/ray_backend.hpp"

namespace nusselt::rays {

namespace {
constexpr std::size_t sample_size = 1001;
}

// A power of two scales without rounding.
FloatFrame::FloatFrame(const Geometry& geometry) : scale_(std::exp2(-std::ceil(std::log2(geometry.size)))) {
    const std::vector<Triangle>& triangles = geometry.mesh.triangles;
    for (int axis = 0; axis < 3 && !triangles.empty(); ++axis) {
        std::vector<double> places;
        for (std::size_t i = 0; i < triangles.size(); i += divide_up(triangles.size(), sample_size)) {
            places.push_back(Box::around(geometry.mesh.points(triangles[i])).centre()[axis]);
        }
        std::sort(places.begin(), places.end());
        origin_[axis] = (places[places.size() / 2] + places[(places.size() - 1) / 2]) / 2;
    }
    const Box bounds = geometry.tree.bounds();
    if (!triangles.empty())
        padding_ = 1.5 * std::max(blur_at(place(bounds.low)), blur_at(place(bounds.high)));
}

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
        const double noise =
            0.5 / std::sqrt(static_cast<double>(job.whole_view_counts()[row] * rays_per_view(job)));
        blurred += blur > std::max(5e-4, noise) ? 1 : 0;
        lost += blur > std::max(5e-2, noise) ? 1 : 0;
    }
    return {blurred, lost, rows};
}

}  // namespace nusselt::rays
