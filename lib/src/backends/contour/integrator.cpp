#include "backends/contour/integrator.hpp"

#include "base/parallel.hpp"
#include "geometry/sorting.hpp"

#include <omp.h>

#include <future>

namespace nusselt::contour {

namespace {

constexpr int max_refinements = 8;
// About a second of a core, after which a request to stop is heeded.
constexpr double work_in_slice = 4e9;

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

// Returns those that `integrate` leaves unfinished, which stay as they were.
template <typename Integrate>
std::vector<SampledPair*> improve(std::span<SampledPair* const> pairs, const Integrate& integrate) {
    std::vector<Request> requests;
    requests.reserve(pairs.size());
    for (const SampledPair* pair : pairs) requests.push_back(pair->request());
    std::vector<Outcome> better(pairs.size(), not_begun);
    integrate(requests, better);
    std::vector<SampledPair*> left;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (better[i].error < 0) {
            left.push_back(pairs[i]);
        } else {
            pairs[i]->outcome = better[i];
        }
    }
    return left;
}

}  // namespace

Integrator::Integrator(const Task& task, PairPrograms* programs, StepTimes& times)
    : task_(task), times_(times), facets_(task), confidence_(job().confidence(*job().options().tolerance)) {
    if (programs == nullptr || facets_.sources.empty() || facets_.targets.empty()) return;
    ocl::guarded([&] {
        devices_.emplace_back(*programs, facets_);
        while (devices_.size() < crews.size() + max_threads_ahead) devices_.push_back(devices_[0].sibling());
    });
}

StepTimes Integrator::integrate_grid(std::size_t first_source, double tolerance, std::span<Outcome> outcomes,
                                     std::size_t thread) {
    StepTimes times;
    if (outcomes.empty()) return times;
    const Aim aim = aim_for(tolerance);
    if (has_device())
        timed(times["pairs_on_device"],
              [&] { devices_[crews.size() - 1 + thread].integrate_grid(first_source, aim, outcomes); });
    timed(times["pairs_on_host"], [&] {
        (has_device() ? finish_pairs : integrate_pairs)(facets_, first_source, aim, confidence_, outcomes);
    });
    return times;
}

// The rows go through their rounds together, which keeps a device busy.
void Integrator::refine(std::span<RowSum* const> rows, double tolerance) {
    std::vector<std::vector<SampledPair*>> rough(rows.size());
    const double cores = omp_get_max_threads();
    const double device_cores = has_device() ? devices_[0].equal_cores().value_or(cores) : cores;
    const auto work_for_each_core = [&](const SampledPair& pair) {
        return pair.request().work / (crew_for(pair) < crews.size() ? device_cores : cores);
    };
    for (int round = 1; round <= max_refinements; ++round) {
        const auto judge = [&](std::size_t i) {
            if (round == 1 || !rough[i].empty()) rough[i] = rows[i]->find_rough_pairs(tolerance);
        };
        timed(times_["rows"], [&] { parallel_for(rows.size(), judge, 1); });
        std::vector<SampledPair*> pairs;
        for (const auto& own : rough) pairs.insert(pairs.end(), own.begin(), own.end());
        if (pairs.empty()) return;
        if (has_device()) put_longest_first(pairs);
        for (auto first = pairs.begin(), end = first; first != pairs.end(); first = end) {
            task_.progress(0);
            for (double work = 0; end != pairs.end() && work < work_in_slice; ++end)
                work += work_for_each_core(**end);
            redo({first, end}, aim_for(tolerance, round));
        }
    }
}

// Unless the job is held to one thread, the crews of a device and the host all work at once, so that none
// waits for another's slowest pair.
void Integrator::redo(std::span<SampledPair* const> pairs, const Aim& aim) {
    std::array<std::vector<SampledPair*>, crews.size() + 1> shares;
    for (SampledPair* pair : pairs) shares[crew_for(*pair)].push_back(pair);
    const std::launch policy = omp_get_max_threads() > 1 ? std::launch::async : std::launch::deferred;
    std::vector<std::future<std::vector<SampledPair*>>> on_device;
    for (std::size_t crew = 0; crew < crews.size(); ++crew) {
        if (shares[crew].empty()) continue;
        on_device.push_back(std::async(policy, [&, crew] {
            omp_set_num_threads(1);
            return improve(shares[crew], [&](const auto& requests, auto& outcomes) {
                devices_[crew].integrate(requests, aim, outcomes);
            });
        }));
    }
    const auto on_host = [&](const auto& requests, auto& outcomes) {
        timed(times_["pairs_on_host"],
              [&] { finish_requests(facets_, requests, aim, confidence_, outcomes); });
    };
    improve(shares.back(), on_host);
    std::vector<SampledPair*> left;
    for (auto& crew : on_device) {
        const auto own = timed(times_["pairs_on_device"], [&] { return crew.get(); });
        left.insert(left.end(), own.begin(), own.end());
    }
    improve(left, on_host);
}

}  // namespace nusselt::contour
