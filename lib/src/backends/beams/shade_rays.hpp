#pragma once

#include "backends/beams/beam.hpp"
#include "geometry/float_frame.hpp"
#include "job/pace.hpp"
#include "job/shade_job.hpp"

namespace nusselt::rays {

/// One direction with its part of a source, laid out as kernels/cl/shade.cl reads it.
struct LightDirection {
    glm::vec3 towards;
    std::uint32_t bin;
    glm::vec3 weight;  ///< As in Insolation.
    float unused = 0;
};

/// A beam here has one ray for each direction. The u and v of ray k are its scramble's x and y plus k times
/// these, out of 2^32: the sequence of the plastic number, which covers the square evenly.
constexpr glm::uvec2 origin_steps{3242174889U, 2447445414U};

/// Finds shade with rays from the targets. All but the tracing is the same on any device.
class ShadeRays : public ShadeFinder {
public:
    [[nodiscard]] std::size_t block_size() const final;
    std::vector<Insolation> find(std::span<const Target> targets, const std::function<void(double)>& progress,
                                 Report& report) final;

protected:
    /// The job must outlive this.
    ShadeRays(const ShadeJob& job, std::size_t budget);

    [[nodiscard]] const FloatFrame& frame() const { return frame_; }
    [[nodiscard]] const std::vector<LightDirection>& directions() const { return directions_; }
    [[nodiscard]] std::size_t bin_count() const { return job_.sources().bin_count(); }
    [[nodiscard]] std::size_t max_beams() const { return max_beams_; }

    /// Adds to the bins of each beam in turn, which start as zeros.
    virtual void trace(std::span<Beam> beams, std::span<Insolation> bins) = 0;

private:
    struct Owner {
        std::size_t target;
        double share;
    };

    void add_beams(const Target& target, std::size_t number);
    void trace_some(std::vector<Insolation>& received, Report& report);

    const ShadeJob& job_;
    FloatFrame frame_;
    std::vector<LightDirection> directions_;
    std::size_t max_beams_;
    Pace pace_;
    std::vector<Beam> beams_;  // Waiting to be traced.
    std::vector<Owner> owners_;
    std::vector<Insolation> bins_;
};

}  // namespace nusselt::rays
