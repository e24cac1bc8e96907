#include "backends/beams/sobol.hpp"
#include "backends/contour/clipped_share.hpp"
#include "base/parallel.hpp"

namespace nusselt::contour {

namespace {

Outcome integrate_on_host(const World& world, const Facet& from, const Facet& to, const Aim& aim,
                          const Confidence& confidence) {
    ShadedPair pair;
    const Outcome outcome = integrate_pair(world, &from, &to, aim, &pair);
    if (outcome.error >= 0) return outcome;
    if (pair.open == 0) return known(0, 1);
    const Share share = ClippedShare(world, pair, aim, confidence).integrate();
    return share.value < 0 ? known(pair.open / 2, pair.open / 2) : outcome_of(&pair, share);
}

}  // namespace

Aim::Aim(double given_tolerance, const Confidence& confidence, std::uint64_t job_seed)
    : tolerance(given_tolerance),
      student(confidence.student(SCRAMBLINGS - 1)),
      rarity(confidence.rarity()),
      seed(RowRandom(job_seed, std::bit_cast<std::uint64_t>(given_tolerance)).bits()) {}

void finish_pairs(const Facets& facets, std::span<const Facet> sources, const Aim& aim,
                  const Confidence& confidence, std::span<Outcome> outcomes) {
    const World world{facets.points.front().data(), facets.blockers.data(), facets.nodes.data(),
                      to_index(facets.nodes.size()), &rays::SortedSobol::table()[0][0].x};
    const std::size_t width = facets.targets.size();
    // The pairs that a device leaves are few, slow and side by side.
    const auto add_if_unfinished = [&](std::size_t i, std::vector<std::uint32_t>& out) {
        if (outcomes[i].error < 0) out.push_back(to_index(i));
    };
    const std::vector<std::uint32_t> left = collect<std::uint32_t>(outcomes.size(), add_if_unfinished, 65536);
    const auto finish = [&](std::size_t i) {
        outcomes[left[i]] = integrate_on_host(world, sources[left[i] / width],
                                              facets.targets[left[i] % width], aim, confidence);
    };
    parallel_for(left.size(), finish, std::clamp<std::size_t>(left.size() / 16384, 1, 64));
}

}  // namespace nusselt::contour
