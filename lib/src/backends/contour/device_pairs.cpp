#include "backends/contour/device_pairs.hpp"

#include "backends/beams/sobol.hpp"
#include "kernels/pairs/blockers.cl.hpp"
#include "kernels/pairs/device.cl.hpp"
#include "kernels/pairs/open_pair.cl.hpp"
#include "kernels/pairs/pair.cl.hpp"
#include "kernels/pairs/polygon.cl.hpp"
#include "kernels/pairs/segments.cl.hpp"
#include "kernels/pairs/shaded_pair.cl.hpp"
#include "kernels/pairs/shadows.cl.hpp"

namespace nusselt::contour {

cl::Program DevicePairs::build(const ocl::Queue& queue) {
    if (!ocl::has_extension(queue.device, "cl_khr_fp64"))
        fail(ErrorCode::path_unavailable, "{} has no double precision", ocl::name_of(queue.device));
    using namespace kernels;
    return queue.build(fmt::format("{}{}{}{}{}{}{}{}", device_cl, polygon_cl, open_pair_cl, blockers_cl,
                                   shadows_cl, shaded_pair_cl, segments_cl, pair_cl),
                       "-cl-std=CL1.2");
}

DevicePairs::DevicePairs(const ocl::Queue& queue, const cl::Program& program, const Facets& facets,
                         std::size_t max_sources)
    : queue_(queue),
      facets_(facets),
      kernel_(queue, program, "integrate", 32),
      max_sources_(max_sources),
      points_(queue.upload(facets.points)),
      blockers_(facets.blockers.empty() ? points_ : queue.upload(facets.blockers)),
      nodes_(facets.nodes.empty() ? points_ : queue.upload(facets.nodes)),
      targets_(queue.upload(facets.targets)),
      sobol_(queue.upload(rays::SortedSobol::table())),
      outcomes_(queue.context, CL_MEM_READ_WRITE, max_sources * facets.targets.size() * sizeof(Outcome)) {}

// Each outcome must come back with the stamp that its source was sent with.
void DevicePairs::integrate(std::span<const Facet> sources, const Aim& aim, std::span<Outcome> outcomes) {
    stamp_ = stamp_ % 0x7FFFFFFF + 1;
    std::vector<Facet> stamped(sources.begin(), sources.end());
    for (Facet& source : stamped) source.slot = stamp_;
    ocl::guarded([&] {
        const cl::Buffer sent = queue_.upload(stamped);
        ocl::set_arguments(kernel_.handle, points_, blockers_, nodes_, to_index(facets_.nodes.size()), sobol_,
                           sent, targets_, to_index(facets_.targets.size()), aim, outcomes_);
        ocl::Launches launches(queue_);
        launches.begin(sources.size(), max_sources_);
        launches.launch(kernel_, {facets_.targets.size(), sources.size()},
                        {ocl::bytes_of(points_), ocl::bytes_of(targets_), ocl::bytes_of(outcomes_)});
        launches.wait();
        queue_.commands.enqueueReadBuffer(outcomes_, CL_TRUE, 0, outcomes.size_bytes(), outcomes.data());
    });
    std::size_t wrong = 0;
#pragma omp parallel for reduction(+ : wrong) if (outcomes.size() > 65536)
    for (std::size_t i = 0; i < outcomes.size(); ++i) {  // NOLINT(modernize-loop-convert)
        wrong += std::exchange(outcomes[i].stamp, 0) != stamp_ ||
                         !(outcomes[i].value >= 0 && outcomes[i].value < 1.001 && outcomes[i].spread >= 0 &&
                           outcomes[i].unseen >= 0)
                     ? 1
                     : 0;
    }
    if (wrong > 0)
        fail(FaultKind::lost_work, "{} of {} pairs came back stale, or with an impossible factor", wrong,
             outcomes.size());
}

}  // namespace nusselt::contour
