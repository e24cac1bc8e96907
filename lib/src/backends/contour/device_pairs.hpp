#pragma once

#include "backends/contour/facets.hpp"
#include "device/cl/launches.hpp"

#include <atomic>
#include <mutex>

namespace nusselt::contour {

/// kernels/pairs for one device, and any thread. Throws Error (path_unavailable) for a device without
/// doubles.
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
    std::uint32_t next_stamp() { return launches_++ % 0x7FFFFFFF + 1; }

private:
    const ocl::Queue& queue_;
    cl::Program for_items_;
    cl::Program for_teams_;
    std::mutex building_;
    std::atomic<std::uint32_t> launches_ = 0;
};

/// Works out the pairs of one job in OpenCL, as far as a device has room and time for them. Each of these has
/// its own queue. Everything throws Error.
class DevicePairs {
public:
    /// The arguments must outlive this.
    DevicePairs(PairPrograms& programs, const Facets& facets);
    /// Another for the same job, which a second thread can use.
    [[nodiscard]] DevicePairs sibling() const { return {programs_, facets_, tables_}; }

    /// As finish_pairs(), but some may be left unfinished.
    void integrate_grid(std::size_t first_source, const Aim& aim, std::span<Outcome> outcomes);
    /// As finish_requests(), but some may be left unfinished.
    void integrate(std::span<const Request> requests, const Aim& aim, std::span<Outcome> outcomes);
    [[nodiscard]] bool takes_on_gpu(const Request& request) const;

private:
    struct Tables {
        cl::Buffer points, blockers, nodes, sources, targets, sobol;
    };

    DevicePairs(PairPrograms& programs, const Facets& facets, Tables tables);
    static Tables upload_tables(const ocl::Queue& queue, const Facets& facets);
    template <typename... Rest>
    void set_arguments(ocl::Kernel& kernel, const Rest&... rest) const;
    /// Request i has the outcome at `places[i]`.
    void integrate_list(ocl::Kernel& kernel, std::size_t team, std::span<const Request> requests,
                        std::span<const std::uint32_t> places, const Aim& aim, std::span<Outcome> outcomes);
    /// Null if teams do not suit the device or the job.
    ocl::Kernel* team_kernel();

    PairPrograms& programs_;
    ocl::Queue queue_;
    const Facets& facets_;
    Tables tables_;
    ocl::Kernel grid_kernel_;
    ocl::Kernel list_kernel_;
    std::optional<ocl::Kernel> team_kernel_;
    bool wants_teams_;
    cl::Buffer grid_;
};

}  // namespace nusselt::contour
