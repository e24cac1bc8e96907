#include "backends/contour/integrator.hpp"

#include "base/parallel.hpp"
#include "geometry/sorting.hpp"

#include <omp.h>

namespace nusselt::contour {

namespace {

constexpr int max_refinements = 8;
// About a second of a core, after which a request to stop is heeded.
constexpr double work_in_slice = 4e9;
// A GPU does the work of over so many cores.
constexpr double cores_in_gpu = 32;

constexpr Outcome not_begun{.error = -1};

// The longest pairs then do not end a launch alone, and neighbouring work items end together.
void put_longest_first(std::vector<SampledPair*>& pairs) {
    std::vector<KeyedIndex> order;
    order.reserve(pairs.size());
    for (const SampledPair* pair : pairs) {
        const std::uint32_t coarse_work = std::bit_cast<std::uint32_t>(pair->request().work) >> 21U;
        order.push_back({~coarse_work, to_index(order.size())});
    }
    sort_by_key(order);
    std::vector<SampledPair*> sorted;
    sorted.reserve(pairs.size());
    for (const KeyedIndex& item : order) sorted.push_back(pairs[item.index]);
    pairs = std::move(sorted);
}

}  // namespace

Integrator::Integrator(const Task& task, PairPrograms* programs, StepTimes& times)
    : task_(task), times_(times), facets_(task), confidence_(job().confidence(*job().options().tolerance)) {
    if (programs != nullptr && !facets_.sources.empty() && !facets_.targets.empty())
        ocl::guarded([&] { device_ahead_.emplace(device_.emplace(*programs, facets_).sibling()); });
}

StepTimes Integrator::integrate_grid(std::size_t first_source, double tolerance, std::span<Outcome> outcomes,
                                     bool is_ahead) {
    StepTimes times;
    if (outcomes.empty()) return times;
    const Aim aim = aim_for(tolerance);
    std::optional<DevicePairs>& device = is_ahead ? device_ahead_ : device_;
    if (device) timed(times["pairs_on_device"], [&] { device->integrate_grid(first_source, aim, outcomes); });
    timed(times["pairs_on_host"], [&] {
        (device ? finish_pairs : integrate_pairs)(facets_, first_source, aim, confidence_, outcomes);
    });
    return times;
}

// The rows go through their rounds together, which keeps a device busy.
void Integrator::refine(std::span<RowSum* const> rows, double tolerance) {
    std::vector<std::vector<SampledPair*>> rough(rows.size());
    const auto work_for_each_core = [&, threads = omp_get_max_threads()](const Request& request) {
        return request.work / (device_ && device_->takes_on_gpu(request) ? cores_in_gpu : threads);
    };
    for (int round = 1; round <= max_refinements; ++round) {
        const auto judge = [&](std::size_t i) {
            if (round == 1 || !rough[i].empty()) rough[i] = rows[i]->find_rough_pairs(tolerance);
        };
        timed(times_["rows"], [&] { parallel_for(rows.size(), judge, 1); });
        std::vector<SampledPair*> pairs;
        for (const auto& own : rough) pairs.insert(pairs.end(), own.begin(), own.end());
        if (pairs.empty()) return;
        if (device_) put_longest_first(pairs);
        for (auto first = pairs.begin(), end = first; first != pairs.end(); first = end) {
            task_.progress(0);
            for (double work = 0; end != pairs.end() && work < work_in_slice; ++end)
                work += work_for_each_core((*end)->request());
            redo({first, end}, aim_for(tolerance, round));
        }
    }
}

void Integrator::redo(std::span<SampledPair* const> pairs, const Aim& aim) {
    std::vector<Request> requests;
    requests.reserve(pairs.size());
    for (const SampledPair* pair : pairs) requests.push_back(pair->request());
    std::vector<Outcome> better(pairs.size(), not_begun);
    if (device_) timed(times_["pairs_on_device"], [&] { device_->integrate(requests, aim, better); });
    timed(times_["pairs_on_host"], [&] { finish_requests(facets_, requests, aim, confidence_, better); });
    for (std::size_t i = 0; i < pairs.size(); ++i) pairs[i]->outcome = better[i];
}

}  // namespace nusselt::contour
