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

namespace {

// A team has a member for each scrambling.
constexpr std::size_t team_size = 32;
constexpr double max_work_of_item = 4e5;
constexpr double max_work_of_team = 1e8;

cl::Program build_pairs(const ocl::Queue& queue, std::size_t team, double max_work) {
    if (!ocl::has_extension(queue.device, "cl_khr_fp64"))
        fail(ErrorCode::path_unavailable, "{} has no double precision", ocl::name_of(queue.device));
    using namespace kernels;
    return queue.build(fmt::format("{}{}{}{}{}{}{}{}", device_cl, polygon_cl, open_pair_cl, blockers_cl,
                                   shadows_cl, shaded_pair_cl, segments_cl, pair_cl),
                       fmt::format("-cl-std=CL1.2 -DTEAM={} -DMAX_WORK={:.1f}", team, max_work));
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

bool fits(const Request& request, double max_work) {
    return request.is_clipped == 0 && request.work <= max_work;
}

}  // namespace

PairPrograms::PairPrograms(const ocl::Queue& queue)
    : queue_(queue), for_items_(build_pairs(queue, 1, max_work_of_item)) {}

const cl::Program& PairPrograms::for_teams() {
    const std::scoped_lock lock(building_);
    if (for_teams_() == nullptr) for_teams_ = build_pairs(queue_, team_size, max_work_of_team);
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

// The members of a team all find the same blockers, which costs nothing only where they run in step.
DevicePairs::DevicePairs(PairPrograms& programs, const Facets& facets, Tables tables)
    : programs_(programs),
      queue_(programs.queue().sibling()),
      facets_(facets),
      tables_(std::move(tables)),
      grid_kernel_(queue_, programs.for_items(), "integrate", 32),
      list_kernel_(queue_, programs.for_items(), "integrate_list", 32),
      wants_teams_(ocl::is_gpu(queue_.device) && facets.sources.front().count > 1) {}

template <typename... Rest>
void DevicePairs::set_arguments(ocl::Kernel& kernel, const Rest&... rest) const {
    ocl::set_arguments(kernel.handle, tables_.points, tables_.blockers, tables_.nodes,
                       to_index(facets_.nodes.size()), tables_.sobol, tables_.sources, tables_.targets,
                       rest...);
}

ocl::Kernel* DevicePairs::team_kernel() {
    if (!wants_teams_) return nullptr;
    if (!team_kernel_)
        ocl::guarded(
            [&] { team_kernel_.emplace(queue_, programs_.for_teams(), "integrate_list", team_size); });
    return team_kernel_->group == team_size ? &*team_kernel_ : nullptr;
}

void DevicePairs::integrate_grid(std::size_t first_source, const Aim& aim, std::span<Outcome> outcomes) {
    const std::size_t width = facets_.targets.size();
    const std::uint32_t stamp = programs_.next_stamp();
    ocl::guarded([&] {
        if (outcomes.size_bytes() > ocl::bytes_of(grid_))
            grid_ = cl::Buffer(queue_.context, CL_MEM_READ_WRITE, outcomes.size_bytes());
        set_arguments(grid_kernel_, aim, stamp, grid_, to_index(first_source), to_index(width));
        ocl::Launches launches(queue_);
        launches.begin(outcomes.size() / width, ocl::bytes_of(grid_) / sizeof(Outcome) / width);
        launches.launch(
            grid_kernel_, {width, outcomes.size() / width},
            {ocl::bytes_of(tables_.points), ocl::bytes_of(tables_.targets), ocl::bytes_of(grid_)});
        launches.wait();
        queue_.commands.enqueueReadBuffer(grid_, CL_TRUE, 0, outcomes.size_bytes(), outcomes.data());
    });
    verify_outcomes(outcomes, stamp);
    if (!wants_teams_) return;
    const std::vector<std::uint32_t> places = find_unfinished(outcomes);
    if (places.empty() || team_kernel() == nullptr) return;
    std::vector<Request> requests;
    requests.reserve(places.size());
    for (const std::uint32_t place : places)
        requests.push_back({to_index(first_source + place / width), to_index(place % width)});
    integrate_list(*team_kernel(), team_size, requests, places, aim, outcomes);
}

void DevicePairs::integrate(std::span<const Request> requests, const Aim& aim, std::span<Outcome> outcomes) {
    std::vector<Request> own;
    std::vector<std::uint32_t> places;
    const auto pick = [&](double max_work) {
        own.clear();
        places.clear();
        for (std::uint32_t i = 0; i < requests.size(); ++i) {
            if (outcomes[i].error >= 0 || !fits(requests[i], max_work)) continue;
            own.push_back(requests[i]);
            places.push_back(i);
        }
        return !own.empty();
    };
    if (pick(max_work_of_item)) integrate_list(list_kernel_, 1, own, places, aim, outcomes);
    if (pick(max_work_of_team) && team_kernel() != nullptr)
        integrate_list(*team_kernel(), team_size, own, places, aim, outcomes);
}

bool DevicePairs::takes_on_gpu(const Request& request) const {
    return wants_teams_ && fits(request, max_work_of_team);
}

void DevicePairs::integrate_list(ocl::Kernel& kernel, std::size_t team, std::span<const Request> requests,
                                 std::span<const std::uint32_t> places, const Aim& aim,
                                 std::span<Outcome> outcomes) {
    const std::uint32_t stamp = programs_.next_stamp();
    std::vector<Outcome> found(requests.size());
    ocl::guarded([&] {
        const cl::Buffer sent = queue_.upload(requests);
        const cl::Buffer results(queue_.context, CL_MEM_READ_WRITE, std::span(found).size_bytes());
        set_arguments(kernel, aim, stamp, results, sent, to_index(requests.size()));
        ocl::Launches launches(queue_);
        launches.begin(requests.size(), requests.size());
        launches.launch(kernel, {team * requests.size()},
                        {ocl::bytes_of(tables_.points), ocl::bytes_of(sent), ocl::bytes_of(results)});
        launches.wait();
        queue_.commands.enqueueReadBuffer(results, CL_TRUE, 0, std::span(found).size_bytes(), found.data());
    });
    verify_outcomes(found, stamp);
    for (std::size_t i = 0; i < found.size(); ++i) outcomes[places[i]] = found[i];
}

}  // namespace nusselt::contour
