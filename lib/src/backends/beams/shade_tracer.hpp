#pragma once

#include "backends/beams/beam.hpp"
#include "base/stopwatch.hpp"
#include "job/task.hpp"

#include <bit>

namespace nusselt::rays {

/// One direction with its part of a source, laid out as kernels/cl/shade.cl reads it.
struct LightDirection {
    glm::vec3 towards;
    std::uint32_t bin;
    glm::vec3 weight;      ///< As in Insolation.
    float hours_in_sight;  ///< What a sun adds to the factor, if any of it passes.
};

/// A beam here has one ray for each direction. The u and v of ray k are its scramble's x and y plus k times
/// these, out of 2^32: the sequence of the plastic number, which covers the square evenly.
constexpr glm::uvec2 origin_steps{3242174889U, 2447445414U};

/// Of the sky and the ground, a beam takes only each k with (k & cell_rays) == first_ray, and so many times
/// that.
inline bool is_thinned(const LightDirection& direction) {
    return direction.weight.x != 0;
}

/// Here a triangular beam may go on with a second triangle, and so cover any quad. That shares the corner and
/// the far end of `edge_v`, from where `tangent` leads to its third corner. `weight` holds its share, as a
/// float.
inline glm::vec3 origin_in_shade(const Beam& beam, glm::vec2 place) {
    if (beam.is_triangle == 0) return beam.corner + (place.x * beam.edge_u + place.y * beam.edge_v);
    const auto second = std::bit_cast<float>(beam.weight);
    if (place.x < second)
        return beam.corner +
               std::sqrt(place.x / second) * (beam.edge_u + beam.edge_v + place.y * beam.tangent);
    return beam.corner + std::sqrt((place.x - second) / (1 - second)) * (beam.edge_u + place.y * beam.edge_v);
}

using TargetSink = std::function<void(const Target&, std::span<const Insolation> bins)>;

/// Finds shade with rays from the targets. All but the tracing is the same on any device.
class ShadeTracer : public Polymorphic {
public:
    /// Hands over each of these targets in turn.
    void run(std::span<const Target> targets, const TargetSink& sink, const Progress& progress,
             StepTimes& times);

protected:
    /// The task's job must outlive this.
    ShadeTracer(const Task& task, std::size_t budget);

    [[nodiscard]] const FloatFrame& frame() const { return job_.frame(); }
    [[nodiscard]] const std::vector<LightDirection>& directions() const { return directions_; }
    [[nodiscard]] std::size_t bin_count() const { return job_.shade().sources.bin_count(); }
    [[nodiscard]] std::size_t max_beams() const { return max_beams_; }

private:
    class Stages;

    /// Sets a device going, and does not wait.
    virtual void start(std::span<Beam> /*beams*/) {}
    /// Adds to the bins of each beam in turn, which start as zeros.
    virtual void trace(std::span<const Beam> beams, std::span<Insolation> bins) = 0;

    const Job& job_;

    std::vector<LightDirection> directions_;
    std::size_t max_beams_;
};

}  // namespace nusselt::rays
