#pragma once

#include "backends/contour/facets.hpp"
#include "device/cl/launches.hpp"

#include <atomic>
#include <map>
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
    /// Each work group, of any crew's size, takes a pair. It is built when it is first needed.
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

/// So many work items share a pair whose work should be in this range. They give it up at `limit`.
struct Crew {
    std::size_t team;
    double min_work;
    double max_work;
    double limit;
};

/// A launch lasts as long as its slowest pair. A team has a member for each scrambling, or several.
constexpr std::array<Crew, 3> crews{{{1, 0, 3e4, 1e5}, {32, 0, 1e7, 3e7}, {128, 1e7, 2e9, 2e9}}};

/// Works out the pairs of one job in OpenCL, as far as a device has room and time for them. Each of these has
/// its own queue. Everything throws Error.
class DevicePairs {
public:
    /// The arguments must outlive this.
    DevicePairs(PairPrograms& programs, const Facets& facets);
    /// Another for the same job, which another thread can use.
    [[nodiscard]] DevicePairs sibling() const { return {programs_, facets_, tables_}; }

    /// As finish_pairs(), but some may be left unfinished.
    void integrate_grid(std::size_t first_source, Aim aim, std::span<Outcome> outcomes);
    /// As finish_requests(), but some may be left unfinished.
    void integrate(std::span<const Request> requests, const Aim& aim, std::span<Outcome> outcomes);
    /// The first of `crews` that would take it here, or else their number.
    [[nodiscard]] std::size_t crew_for(const Request& request) const;
    /// So many of the host's are about as fast as its teams, if it has any.
    [[nodiscard]] std::optional<double> equal_cores() const;

private:
    struct Tables {
        cl::Buffer points, blockers, nodes, sources, targets, sobol;
    };

    DevicePairs(PairPrograms& programs, const Facets& facets, Tables tables);
    static Tables upload_tables(const ocl::Queue& queue, const Facets& facets);
    template <typename... Rest>
    void set_arguments(ocl::Kernel& kernel, const Rest&... rest) const;
    const cl::Buffer& grow(cl::Buffer& buffer, std::size_t bytes) const;
    /// Gives the crew those unfinished pairs that suit it.
    void offer(const Crew& crew, std::span<const Request> requests, Aim aim, std::span<Outcome> outcomes);
    std::vector<Outcome> launch_list(ocl::Kernel& kernel, std::size_t team, std::span<Request> requests,
                                     const Aim& aim);
    /// Null if such teams do not suit the device or the job.
    ocl::Kernel* kernel_for(std::size_t team);

    PairPrograms& programs_;
    ocl::Queue queue_;
    const Facets& facets_;
    Tables tables_;
    ocl::Kernel grid_kernel_;
    std::map<std::size_t, ocl::Kernel> list_kernels_;  // By the size of their teams.
    bool wants_teams_;
    cl::Buffer requests_;
    cl::Buffer outcomes_;
};

}  // namespace nusselt::contour
