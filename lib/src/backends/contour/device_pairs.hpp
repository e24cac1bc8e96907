#pragma once

#include "backends/contour/facets.hpp"
#include "device/cl/launches.hpp"

namespace nusselt::contour {

/// Works out the pairs of one job in OpenCL, as far as a device has room and time for them.
class DevicePairs {
public:
    /// Throws Error (path_unavailable) for a device without doubles.
    static cl::Program build(const ocl::Queue& queue);

    /// The arguments must outlive this. Everything throws Error.
    DevicePairs(const ocl::Queue& queue, const cl::Program& program, const Facets& facets,
                std::size_t max_sources);

    /// As finish_pairs(), but some may be left unfinished.
    void integrate(std::span<const Facet> sources, const Aim& aim, std::span<Outcome> outcomes);

private:
    const ocl::Queue& queue_;
    const Facets& facets_;
    ocl::Kernel kernel_;
    std::size_t max_sources_;
    cl::Buffer points_;
    cl::Buffer blockers_;
    cl::Buffer nodes_;
    cl::Buffer targets_;
    cl::Buffer sobol_;
    cl::Buffer outcomes_;
    std::uint32_t stamp_ = 0;
};

}  // namespace nusselt::contour
