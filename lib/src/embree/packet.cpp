// The same rays as kernels/cl/trace.cl makes, in a loop that the compiler vectorises.
#include "embree/packet.hpp"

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

// Neither form fuses a multiply with an add, so both give the same bits.
#if defined(__x86_64__) && defined(__GLIBC__)
__attribute__((target_clones("avx2", "default")))
#endif
void aim_rays(const rays::Beam& given, std::uint32_t left, std::uint32_t bottom, bool nudged, Packet& packet) {
    using namespace rays;
    const Beam beam = given;
    const glm::vec3 bitangent = glm::cross(beam.normal, beam.tangent);
    const float scale = nudged ? nudge_scale : 1;
    const float step_x = 2 * scale / static_cast<float>(beam.width);
    const float step_y = 2 * scale / static_cast<float>(beam.height);
    const float start_x =
        (static_cast<float>(left) + to_share(beam.shifts[0])) * step_x - scale + (nudged ? nudge_x : 0);
    const float start_y =
        (static_cast<float>(bottom) + to_share(beam.shifts[1])) * step_y - scale + (nudged ? nudge_y : 0);
    const float triangle = beam.is_triangle != 0 ? 1 : 0;
    RTCRay16& ray = packet.rays.ray;
#pragma omp simd
    for (int i = 0; i < static_cast<int>(Packet::size); ++i) {
        const int column = i & 3;
        const int line = i >> 2;
        const std::uint32_t x = left + column;
        const std::uint32_t y = bottom + line;
        packet.valid[i] = -(static_cast<int>(x < beam.width) & static_cast<int>(y < beam.end_line));

        const float u = to_share(x * origin_step_ux + y * origin_step_uy + beam.shifts[2]);
        const float v = to_share(x * origin_step_vx + y * origin_step_vy + beam.shifts[3]);
        const float along = triangle * std::sqrt(u) + (1 - triangle) * u;
        const float across = (triangle * along + (1 - triangle)) * v;
        ray.org_x[i] = beam.corner.x + (along * beam.edge_u.x + across * beam.edge_v.x);
        ray.org_y[i] = beam.corner.y + (along * beam.edge_u.y + across * beam.edge_v.y);
        ray.org_z[i] = beam.corner.z + (along * beam.edge_u.z + across * beam.edge_v.z);

        const float px = start_x + static_cast<float>(column) * step_x;
        const float py = start_y + static_cast<float>(line) * step_y;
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
        packet.rays.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    }
}

}  // namespace

void Packet::aim(const rays::Beam& beam, std::uint32_t left, std::uint32_t bottom, bool nudged) {
    aim_rays(beam, left, bottom, nudged, *this);
}

}  // namespace nusselt::embree
