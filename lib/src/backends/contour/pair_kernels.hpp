// kernels/pairs as C++, with far more room than kernels/pairs/device.cl gives. Only pairs.cpp may include
// this.
#pragma once

#include "backends/contour/facets.hpp"

#include <bit>
#include <cmath>

namespace nusselt::contour {

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, cert-dcl59-cpp,
// misc-definitions-in-headers)
namespace {

#define __global
#define VEC Vec
#define TABLE constexpr
#define SHARED
#define WAIT_FOR_TEAM
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define ON_LANES __attribute__((flatten, target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define ON_LANES
#endif
using uint = std::uint32_t;
using ushort = std::uint16_t;
using ulong = std::uint64_t;
using std::fabs;
using std::fma;
using std::sqrt;
constexpr int MAX_CORNERS = 30;
constexpr int MAX_BLOCKERS = 8192;
constexpr int MAX_EDGES = 8192;
constexpr int MAX_PIECES = 256;
constexpr int MAX_PLANES = 16384;
constexpr int LANES = 32;
constexpr int POINT_BITS = 0;
constexpr int MAX_TEAM = 1;
constexpr int TEAM = 1;
constexpr int MEMBER = 0;
constexpr std::uint32_t NO_BLOCKER = Node::no_blocker;

uint bits_of(float number) {
    return std::bit_cast<uint>(number);
}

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

#pragma GCC diagnostic push
#ifndef __clang__
// GCC 14 cannot tell that a polygon which has been loaded has a first corner.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
// clang-format off
#include "kernels/cl/random.cl"
#include "kernels/pairs/polygon.cl"
#include "kernels/pairs/open_pair.cl"
#include "kernels/pairs/blockers.cl"
#include "kernels/pairs/shadows.cl"
#include "kernels/pairs/shaded_pair.cl"
#include "kernels/pairs/segments.cl"
#include "kernels/pairs/pair.cl"
// clang-format on
#pragma GCC diagnostic pop

#undef ON_LANES
#undef WAIT_FOR_TEAM
#undef SHARED
#undef TABLE
#undef VEC
#undef __global

}  // namespace
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, cert-dcl59-cpp,
// misc-definitions-in-headers)

}  // namespace nusselt::contour
