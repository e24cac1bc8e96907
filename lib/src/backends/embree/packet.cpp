// The same rays as kernels/cl/trace.cl makes, in a loop that the compiler vectorises.
#include "backends/embree/packet.hpp"

#include "base/avx2.hpp"
#include "device/embree/queries.hpp"

#include <glm/geometric.hpp>

#include <cmath>
#include <limits>
#include <numbers>

namespace nusselt::embree {

namespace {

// From 0 to 1. Only the signed conversion has a vector instruction.
inline float to_share(std::uint32_t bits) {
    return static_cast<float>(static_cast<std::int32_t>(bits >> 8U)) * 0x1p-24F;
}

// For each block and each coordinate, what a packet's points differ by from its first.
using Steps = std::array<std::array<std::uint32_t, 16>, 4>;

const Steps& steps_in(unsigned block) {
    static const auto table = [] {
        std::array<Steps, 32> all{};
        for (unsigned m = 5; m < all.size(); ++m) {
            for (std::uint32_t i = 0; i < 16; ++i) {
                for (int axis = 0; axis < 4; ++axis)
                    all[m][axis][i] = rays::SortedSobol::point(i, 1U << m)[axis];
            }
        }
        return all;
    }();
    return table[block];
}

template <std::uint32_t Size>
[[gnu::always_inline]] inline void aim_rays(const rays::Beam& given, std::uint32_t first, bool nudged,
                                            Packet<Size>& packet) {
    using namespace rays;
    const Beam beam = given;
    const glm::vec3 bitangent = glm::cross(beam.normal, beam.tangent);
    const float scale = nudged ? nudge_scale : 1;
    const float start_x = (nudged ? nudge_x : 0) - scale;
    const float start_y = (nudged ? nudge_y : 0) - scale;
    const glm::uvec4 start = SortedSobol::point(first, beam.cell_rays) ^ beam.scramble;
    const Steps& steps = steps_in(SortedSobol::block_of(first, beam.cell_rays));
    const float triangle = beam.is_triangle != 0 ? 1 : 0;
    auto& ray = packet.rays.ray;
#pragma omp simd
    for (int i = 0; i < static_cast<int>(Size); ++i) {
        const float u = to_share(start.z ^ steps[2][i]);
        const float v = to_share(start.w ^ steps[3][i]);
        const float along = triangle * std::sqrt(u) + (1 - triangle) * u;
        const float across = (triangle * along + (1 - triangle)) * v;
        ray.org_x[i] = beam.corner.x + (along * beam.edge_u.x + across * beam.edge_v.x);
        ray.org_y[i] = beam.corner.y + (along * beam.edge_u.y + across * beam.edge_v.y);
        ray.org_z[i] = beam.corner.z + (along * beam.edge_u.z + across * beam.edge_v.z);

        const float px = start_x + 2 * scale * to_share(start.x ^ steps[0][i]);
        const float py = start_y + 2 * scale * to_share(start.y ^ steps[1][i]);
        const bool wide = std::abs(px) > std::abs(py);
        const float radius = wide ? px : py;
        const float angle = std::numbers::pi_v<float> / 4 * (wide ? py : px) / (radius + 1e-30F);
        const float s = angle * angle;
        const float sine = angle * (1 + s * (-1.0F / 6 + s * (1.0F / 120 - s * (1.0F / 5040))));
        const float cosine = 1 + s * (-0.5F + s * (1.0F / 24 + s * (-1.0F / 720 + s * (1.0F / 40320))));
        const float a = radius * (wide ? cosine : sine);
        const float b = radius * (wide ? sine : cosine);
        const float rise = std::sqrt(std::abs(1 - radius * radius) + 1e-8F);
        ray.dir_x[i] = a * beam.tangent.x + b * bitangent.x + rise * beam.normal.x;
        ray.dir_y[i] = a * beam.tangent.y + b * bitangent.y + rise * beam.normal.y;
        ray.dir_z[i] = a * beam.tangent.z + b * bitangent.z + rise * beam.normal.z;
        ray.tfar[i] = std::numeric_limits<float>::infinity();
        ray.mask[i] = ~0U;
        packet.valid[i] = -1;
        packet.rays.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    }
}

NUSSELT_ALSO_FOR_AVX2 void aim_8(const rays::Beam& beam, std::uint32_t first, bool nudged,
                                 Packet<8>& packet) {
    aim_rays(beam, first, nudged, packet);
}

NUSSELT_ALSO_FOR_AVX2 void aim_16(const rays::Beam& beam, std::uint32_t first, bool nudged,
                                  Packet<16>& packet) {
    aim_rays(beam, first, nudged, packet);
}

// Each ray has an origin of its own. So Embree's coherent traversal pays only for wide packets of very close
// directions, and can halve the rate otherwise.
constexpr std::uint32_t min_coherent_rays = 16384;

}  // namespace

template <std::uint32_t Size>
void Packet<Size>::aim(const rays::Beam& beam, std::uint32_t first, bool nudged) {
    if constexpr (Size == 16) {
        aim_16(beam, first, nudged, *this);
    } else {
        aim_8(beam, first, nudged, *this);
    }
}

template <std::uint32_t Size>
void Packet<Size>::intersect(RTCScene scene, const rays::Beam& beam) {
    if constexpr (Size == 16) {
        ask(rtcIntersect16, scene, rays, beam.cell_rays >= min_coherent_rays, valid.data());
    } else {
        ask(rtcIntersect8, scene, rays, false, valid.data());
    }
}

template struct Packet<8>;
template struct Packet<16>;

}  // namespace nusselt::embree
