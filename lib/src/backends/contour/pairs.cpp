#include "backends/beams/sobol.hpp"
#include "backends/contour/clipped_share.hpp"
#include "backends/contour/pruned_tree.hpp"
#include "backends/contour/split_share.hpp"
#include "base/parallel.hpp"

namespace nusselt::contour {

namespace {

Outcome integrate_on_host(const World& world, const Facets& facets, const Request& request, const Aim& aim,
                          const Confidence& confidence) {
    const Facet& from = facets.sources[request.source];
    const Facet& to = facets.targets[request.target];
    ShadedPair pair;
    Findings findings;
    Scratch scratch;
    const Outcome outcome =
        integrate_pair(world, &from, &to, aim, request.demand, &pair, &findings, &scratch);
    if (outcome.error >= 0) return outcome;
    if (pair.open == 0) return known(0, 1);
    if (request.is_clipped == 0) {
        const Outcome split = SplitShare(world, pair, aim).integrate();
        if (split.error >= 0) return split;
    }
    return ClippedShare(world, pair, aim, confidence).integrate();
}

World world_of(const Facets& facets) {
    return {facets.points.front().data(), facets.blockers.data(), facets.nodes.data(),
            to_index(facets.nodes.size()), &rays::SortedSobol::table()[0][0].x};
}

std::size_t pairs_in_chunk(std::size_t count) {
    return std::clamp<std::size_t>(count / 16384, 1, 64);
}

// The pairs that a device leaves are few, slow and side by side.
template <typename Integrate>
void finish_each(std::span<Outcome> outcomes, const Integrate& integrate) {
    const std::vector<std::uint32_t> left = find_unfinished(outcomes);
    parallel_for(
        left.size(), [&](std::size_t i) { outcomes[left[i]] = integrate(left[i]); },
        pairs_in_chunk(left.size()));
}

}  // namespace

Aim::Aim(double given_tolerance, const Confidence& confidence, std::uint64_t job_seed, int round)
    : tolerance(given_tolerance),
      student(confidence.student(SCRAMBLINGS - 1)),
      rarity(confidence.rarity()),
      seed(RowRandom(job_seed, std::bit_cast<std::uint64_t>(given_tolerance) + round).bits()) {}

std::vector<std::uint32_t> find_unfinished(std::span<const Outcome> outcomes) {
    const auto add_if_unfinished = [&](std::size_t i, std::vector<std::uint32_t>& out) {
        if (outcomes[i].error < 0) out.push_back(to_index(i));
    };
    return collect<std::uint32_t>(outcomes.size(), add_if_unfinished, 65536);
}

void finish_pairs(const Facets& facets, std::size_t first_source, const Aim& aim,
                  const Confidence& confidence, std::span<Outcome> outcomes) {
    const World world = world_of(facets);
    const std::size_t width = facets.targets.size();
    finish_each(outcomes, [&](std::size_t i) {
        return integrate_on_host(world, facets, {to_index(first_source + i / width), to_index(i % width)},
                                 aim, confidence);
    });
}

void integrate_pairs(const Facets& facets, std::size_t first_source, const Aim& aim,
                     const Confidence& confidence, std::span<Outcome> outcomes) {
    const World world = world_of(facets);
    const std::size_t width = facets.targets.size();
    std::vector<std::optional<PrunedTree>> trees(outcomes.size() / width);
    parallel_for(
        trees.size(), [&](std::size_t i) { trees[i].emplace(world, facets.sources[first_source + i]); }, 1);
    const auto integrate = [&](std::size_t i) {
        outcomes[i] =
            integrate_on_host(trees[i / width].value().world(), facets,
                              {to_index(first_source + i / width), to_index(i % width)}, aim, confidence);
    };
    parallel_for(outcomes.size(), integrate, pairs_in_chunk(outcomes.size()));
}

void finish_requests(const Facets& facets, std::span<const Request> requests, const Aim& aim,
                     const Confidence& confidence, std::span<Outcome> outcomes) {
    const World world = world_of(facets);
    finish_each(outcomes, [&](std::size_t i) {
        return integrate_on_host(world, facets, requests[i], aim, confidence);
    });
}

}  // namespace nusselt::contour
