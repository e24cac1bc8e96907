#include "backends/contour/facets.hpp"

#include <cmath>

namespace nusselt::contour {

namespace {

// What kernels/pairs/device.cl provides on a device, with far more room.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#define __global
#define VEC Vec
using uint = std::uint32_t;
using ushort = std::uint16_t;
constexpr int MAX_CORNERS = 30;
constexpr int MAX_BLOCKERS = 8192;
constexpr int MAX_PIECES = 256;
constexpr int MAX_CELLS = 1 << 20;
constexpr bool IS_LAST_RESORT = true;
constexpr std::uint32_t NO_BLOCKER = Node::no_blocker;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

Vec lesser(const Vec& a, const Vec& b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}

// The library's own are calls, which mind NaN.
double fmin(double a, double b) {
    return std::min(a, b);
}

double fmax(double a, double b) {
    return std::max(a, b);
}

// clang-format off
#include "kernels/pairs/polygon.cl"
#include "kernels/pairs/open_pair.cl"
#include "kernels/pairs/blockers.cl"
#include "kernels/pairs/shadows.cl"
#include "kernels/pairs/shaded_pair.cl"
#include "kernels/pairs/pair.cl"
// clang-format on

#undef VEC
#undef __global

Outcome integrate_on_host(const World& world, const Facet& from, const Facet& to, double tolerance) {
    const Outcome outcome = integrate_pair(world, &from, &to, tolerance);
    return outcome.error < 0 ? Outcome{0, 1, 0, 0} : outcome;
}

std::size_t chunk_size(std::size_t pairs) {
    return std::clamp<std::size_t>(pairs / 4096, 1, 256);
}

}  // namespace

void finish_pairs(const Facets& facets, std::span<const Facet> sources, double tolerance,
                  std::span<Outcome> outcomes) {
    const World world{facets.points.front().data(), facets.blockers.data(), facets.nodes.data(),
                      to_index(facets.nodes.size())};
    const std::size_t width = facets.targets.size();

#pragma omp parallel for schedule(dynamic, chunk_size(outcomes.size()))
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
        if (outcomes[i].error >= 0) continue;
        outcomes[i] = integrate_on_host(world, sources[i / width], facets.targets[i % width], tolerance);
    }
}

}  // namespace nusselt::contour
