#include "backends/contour/integrator.hpp"

#include "base/parallel.hpp"

#include <omp.h>

namespace nusselt::contour {

namespace {

constexpr int max_refinements = 8;
// About a second of a core, after which a request to stop is heeded.
constexpr double work_in_slice = 4e9;

constexpr Outcome not_begun{.error = -1};

}  // namespace

Integrator::Integrator(const Task& task, PairPrograms* programs, StepTimes& times)
    : task_(task), times_(times), facets_(task), confidence_(job().confidence(*job().options().tolerance)) {
    if (programs != nullptr && !facets_.sources.empty() && !facets_.targets.empty())
        ocl::guarded([&] { device_.emplace(*programs, facets_); });
}

void Integrator::start(DevicePairs::Grid& grid, std::size_t first_source, std::size_t end_source,
                       double tolerance) {
    if (!device_ || first_source == end_source) return;
    timed(times_["pairs_on_device"],
          [&] { device_->start(grid, first_source, end_source, aim_for(tolerance)); });
}

void Integrator::collect(DevicePairs::Grid& grid, double tolerance, std::span<Outcome> outcomes) {
    if (!device_ || outcomes.empty()) return std::fill(outcomes.begin(), outcomes.end(), not_begun);
    timed(times_["pairs_on_device"], [&] { device_->collect(grid, aim_for(tolerance), outcomes); });
}

void Integrator::finish(std::size_t first_source, double tolerance, std::span<Outcome> outcomes) {
    if (outcomes.empty()) return;
    timed(times_["pairs_on_host"],
          [&] { finish_pairs(facets_, first_source, aim_for(tolerance), confidence_, outcomes); });
}

// The rows go through their rounds together, which keeps a device busy.
void Integrator::refine(std::span<RowSum* const> rows, double tolerance) {
    std::vector<std::vector<SampledPair*>> rough(rows.size());
    const double max_work = work_in_slice * omp_get_max_threads();
    for (int round = 1; round <= max_refinements; ++round) {
        const auto judge = [&](std::size_t i) {
            if (round == 1 || !rough[i].empty()) rough[i] = rows[i]->find_rough_pairs(tolerance);
        };
        timed(times_["rows"], [&] { parallel_for(rows.size(), judge, 1); });
        std::vector<SampledPair*> pairs;
        for (const auto& own : rough) pairs.insert(pairs.end(), own.begin(), own.end());
        if (pairs.empty()) return;
        for (auto first = pairs.begin(), end = first; first != pairs.end(); first = end) {
            task_.progress(0);
            for (double work = 0; end != pairs.end() && work < max_work; ++end)
                work += (*end)->request().work;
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
