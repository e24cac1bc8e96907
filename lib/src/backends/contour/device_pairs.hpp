#pragma once

#include "backends/contour/facets.hpp"
#include "device/cl/launches.hpp"

namespace nusselt::contour {

/// kernels/pairs for one device. Throws Error (path_unavailable) for a device without doubles.
class PairPrograms {
public:
    /// The queue must outlive this.
    explicit PairPrograms(const ocl::Queue& queue);

    [[nodiscard]] const ocl::Queue& queue() const { return queue_; }
    /// Each work item takes a pair.
    [[nodiscard]] const cl::Program& for_items() const { return for_items_; }
    /// Each work group takes a pair. It is built when it is first needed.
    const cl::Program& for_teams();
    /// Memory may be recycled from job to job, so each launch gets another.
    std::uint32_t next_stamp() { return stamp_ = stamp_ % 0x7FFFFFFF + 1; }

private:
    const ocl::Queue& queue_;
    cl::Program for_items_;
    cl::Program for_teams_;
    std::uint32_t stamp_ = 0;
};

/// Works out the pairs of one job in OpenCL, as far as a device has room and time for them. Everything throws
/// Error.
class DevicePairs {
public:
    /// The pairs of some sources with every target, on their way. It can be used again.
    struct Grid {
        cl::Buffer outcomes;
        std::size_t room = 0;  ///< For so many sources.
        std::size_t first_source = 0;
        std::uint32_t stamp = 0;
        std::optional<ocl::Launches> launches;
    };

    /// The arguments must outlive this.
    DevicePairs(PairPrograms& programs, const Facets& facets);

    /// Does not wait.
    void start(Grid& grid, std::size_t first_source, std::size_t end_source, const Aim& aim);
    /// As finish_pairs(), but some may be left unfinished.
    void collect(Grid& grid, const Aim& aim, std::span<Outcome> outcomes);

    /// As finish_requests(), but some may be left unfinished.
    void integrate(std::span<const Request> requests, const Aim& aim, std::span<Outcome> outcomes);

private:
    /// Request i has the outcome at `places[i]`.
    void integrate_list(ocl::Kernel& kernel, std::size_t team, std::span<const Request> requests,
                        std::span<const std::uint32_t> places, const Aim& aim, std::span<Outcome> outcomes);
    /// Null if teams do not suit the device or the job.
    ocl::Kernel* team_kernel();

    PairPrograms& programs_;
    const ocl::Queue& queue_;
    const Facets& facets_;
    ocl::Kernel grid_kernel_;
    ocl::Kernel list_kernel_;
    std::optional<ocl::Kernel> team_kernel_;
    bool wants_teams_;
    cl::Buffer points_;
    cl::Buffer blockers_;
    cl::Buffer nodes_;
    cl::Buffer sources_;
    cl::Buffer targets_;
    cl::Buffer sobol_;
};

}  // namespace nusselt::contour
