#include "backends/contour/device_pairs.hpp"

#include "backends/beams/sobol.hpp"
#include "kernels/cl/random.cl.hpp"
#include "kernels/pairs/blockers.cl.hpp"
#include "kernels/pairs/device.cl.hpp"
#include "kernels/pairs/open_pair.cl.hpp"
#include "kernels/pairs/pair.cl.hpp"
#include "kernels/pairs/polygon.cl.hpp"
#include "kernels/pairs/segments.cl.hpp"
#include "kernels/pairs/shaded_pair.cl.hpp"
#include "kernels/pairs/shadows.cl.hpp"

namespace nusselt::contour {

namespace {

bool suits(const Crew& crew, const Request& request, float known_work) {
    const double work = std::max(request.work, known_work);
    return request.is_clipped == 0 && work >= crew.min_work && work <= crew.max_work;
}

cl::Program build_pairs(const ocl::Queue& queue, std::size_t max_team) {
    if (!ocl::has_extension(queue.device, "cl_khr_fp64"))
        fail(ErrorCode::path_unavailable, "{} has no double precision", ocl::name_of(queue.device));
    using namespace kernels;
    return queue.build(fmt::format("{}{}{}{}{}{}{}{}{}", device_cl, random_cl, polygon_cl, open_pair_cl,
                                   blockers_cl, shadows_cl, shaded_pair_cl, segments_cl, pair_cl),
                       fmt::format("-cl-std=CL1.2 -DMAX_TEAM={}", max_team));
}

// Each outcome must come back with the stamp that its launch was given.
void verify_outcomes(std::span<Outcome> outcomes, std::uint32_t stamp) {
    std::size_t wrong = 0;
#pragma omp parallel for reduction(+ : wrong) if (outcomes.size() > 65536)
    for (std::size_t i = 0; i < outcomes.size(); ++i) {  // NOLINT(modernize-loop-convert)
        const bool is_possible = outcomes[i].value >= 0 && outcomes[i].value < 1.001 &&
                                 outcomes[i].deviation >= 0 && outcomes[i].unseen >= 0;
        wrong += std::exchange(outcomes[i].stamp, 0) != stamp || !is_possible ? 1 : 0;
    }
    if (wrong > 0)
        fail(FaultKind::lost_work, "{} of {} pairs came back stale, or with an impossible factor", wrong,
             outcomes.size());
}

}  // namespace

PairPrograms::PairPrograms(const ocl::Queue& queue) : queue_(queue), for_items_(build_pairs(queue, 1)) {}

const cl::Program& PairPrograms::for_teams() {
    const std::scoped_lock lock(building_);
    if (for_teams_() == nullptr) for_teams_ = build_pairs(queue_, crews.back().team);
    return for_teams_;
}

DevicePairs::Tables DevicePairs::upload_tables(const ocl::Queue& queue, const Facets& facets) {
    const cl::Buffer points = queue.upload(facets.points);
    return {points,
            facets.blockers.empty() ? points : queue.upload(facets.blockers),
            facets.nodes.empty() ? points : queue.upload(facets.nodes),
            queue.upload(facets.sources),
            queue.upload(facets.targets),
            queue.upload(rays::SortedSobol::table())};
}

DevicePairs::DevicePairs(PairPrograms& programs, const Facets& facets)
    : DevicePairs(programs, facets, upload_tables(programs.queue(), facets)) {}

// The members of a team all find the same open factor, which costs nothing only where they run in step.
DevicePairs::DevicePairs(PairPrograms& programs, const Facets& facets, Tables tables)
    : programs_(programs),
      queue_(programs.queue().sibling()),
      facets_(facets),
      tables_(std::move(tables)),
      grid_kernel_(queue_, programs.for_items(), "integrate", 32),
      wants_teams_(ocl::is_gpu(queue_.device) && facets.sources.front().count > 1) {}

template <typename... Rest>
void DevicePairs::set_arguments(ocl::Kernel& kernel, const Rest&... rest) const {
    ocl::set_arguments(kernel.handle, tables_.points, tables_.blockers, tables_.nodes,
                       to_index(facets_.nodes.size()), tables_.sobol, tables_.sources, tables_.targets,
                       rest...);
}

// To free a buffer, NVIDIA's driver waits for the launches of all queues.
const cl::Buffer& DevicePairs::grow(cl::Buffer& buffer, std::size_t bytes) const {
    const std::size_t ample = std::min(16 * bytes, 16 * mebibyte);
    if (bytes > ocl::bytes_of(buffer))
        buffer = cl::Buffer(queue_.context, CL_MEM_READ_WRITE, std::max(bytes, ample));
    return buffer;
}

ocl::Kernel* DevicePairs::kernel_for(std::size_t team) {
    if (team > 1 && !wants_teams_) return nullptr;
    ocl::Kernel* kernel = ocl::guarded([&] {
        const cl::Program& program = team == 1 ? programs_.for_items() : programs_.for_teams();
        return &list_kernels_
                    .try_emplace(team, queue_, program, "integrate_list", std::max<std::size_t>(team, 32))
                    .first->second;
    });
    return kernel->group >= team ? kernel : nullptr;
}

void DevicePairs::integrate_grid(std::size_t first_source, Aim aim, std::span<Outcome> outcomes) {
    aim.max_work = crews[0].limit;
    const std::size_t width = facets_.targets.size();
    const std::uint32_t stamp = programs_.next_stamp();
    ocl::guarded([&] {
        grow(outcomes_, outcomes.size_bytes());
        set_arguments(grid_kernel_, aim, stamp, outcomes_, to_index(first_source), to_index(width));
        ocl::Launches launches(queue_);
        launches.begin(outcomes.size() / width, ocl::bytes_of(outcomes_) / sizeof(Outcome) / width);
        launches.launch(
            grid_kernel_, {width, outcomes.size() / width},
            {ocl::bytes_of(tables_.points), ocl::bytes_of(tables_.targets), ocl::bytes_of(outcomes_)});
        launches.wait();
        queue_.commands.enqueueReadBuffer(outcomes_, CL_TRUE, 0, outcomes.size_bytes(), outcomes.data());
    });
    verify_outcomes(outcomes, stamp);
    if (!wants_teams_) return;
    const std::vector<std::uint32_t> places = find_unfinished(outcomes);
    std::vector<Request> requests;
    std::vector<Outcome> left;
    for (const std::uint32_t place : places) {
        requests.push_back({to_index(first_source + place / width), to_index(place % width)});
        left.push_back(outcomes[place]);
    }
    for (const Crew& crew : std::span(crews).subspan(1)) offer(crew, requests, aim, left);
    for (std::size_t i = 0; i < places.size(); ++i) outcomes[places[i]] = left[i];
}

void DevicePairs::integrate(std::span<const Request> requests, const Aim& aim, std::span<Outcome> outcomes) {
    for (const Crew& crew : crews) offer(crew, requests, aim, outcomes);
}

std::size_t DevicePairs::crew_for(const Request& request) const {
    std::size_t crew = 0;
    while (crew < crews.size() && !(suits(crews[crew], request, 0) && (crew == 0 || wants_teams_))) ++crew;
    return crew;
}

std::optional<double> DevicePairs::equal_cores() const {
    if (!wants_teams_) return std::nullopt;
    return 2.0 * ocl::guarded([&] { return queue_.device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(); });
}

void DevicePairs::offer(const Crew& crew, std::span<const Request> requests, Aim aim,
                        std::span<Outcome> outcomes) {
    std::vector<Request> own;
    std::vector<std::uint32_t> places;
    for (std::uint32_t i = 0; i < requests.size(); ++i) {
        if (outcomes[i].error >= 0 || !suits(crew, requests[i], outcomes[i].work)) continue;
        own.push_back(requests[i]);
        places.push_back(i);
    }
    ocl::Kernel* kernel = own.empty() ? nullptr : kernel_for(crew.team);
    if (kernel == nullptr) return;
    aim.max_work = crew.limit;
    const std::vector<Outcome> found = launch_list(*kernel, crew.team, own, aim);
    for (std::size_t i = 0; i < found.size(); ++i) outcomes[places[i]] = found[i];
}

std::vector<Outcome> DevicePairs::launch_list(ocl::Kernel& kernel, std::size_t team,
                                              std::span<Request> requests, const Aim& aim) {
    const std::uint32_t stamp = programs_.next_stamp();
    for (Request& request : requests) request.stamp = stamp;
    std::vector<Outcome> found(requests.size());
    ocl::guarded([&] {
        const cl::Buffer& sent = grow(requests_, requests.size_bytes());
        const cl::Buffer& results = grow(outcomes_, std::span(found).size_bytes());
        queue_.commands.enqueueWriteBuffer(sent, CL_TRUE, 0, requests.size_bytes(), requests.data());
        set_arguments(kernel, aim, stamp, results, sent, to_index(requests.size()));
        ocl::Launches launches(queue_);
        launches.begin(requests.size(), requests.size());
        launches.launch(kernel, {team * requests.size()},
                        {ocl::bytes_of(tables_.points), ocl::bytes_of(sent), ocl::bytes_of(results)});
        launches.wait();
        queue_.commands.enqueueReadBuffer(results, CL_TRUE, 0, std::span(found).size_bytes(), found.data());
    });
    verify_outcomes(found, stamp);
    return found;
}

}  // namespace nusselt::contour
