#include "scenes/generated.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

namespace nusselt::scenes {

namespace {

constexpr double full_turn = 2 * std::numbers::pi;

// A distance from the axis and a height, for a parameter from 0 to 1.
using Profile = std::function<std::array<double, 2>(double)>;
using Placement = std::function<Vec3(const Vec3&)>;

// It faces away from the axis where the profile rises.
void add_revolved(Mesh& mesh, const std::string& name, int sides, int rings, const Profile& profile,
                  Facing facing, const Placement& place = std::identity()) {
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    for (int ring = 0; ring <= rings; ++ring) {
        const auto [radius, height] = profile(static_cast<double>(ring) / rings);
        for (int side = 0; side < sides; ++side)
            mesh.positions.push_back(place({radius * std::cos(full_turn * side / sides),
                                            radius * std::sin(full_turn * side / sides), height}));
    }
    mesh.objects.push_back(name);
    const auto add = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        mesh.corners.insert(mesh.corners.end(),
                            {a, facing == Facing::outward ? b : c, facing == Facing::outward ? c : b});
        mesh.face_objects.push_back(static_cast<std::uint32_t>(mesh.objects.size() - 1));
    };
    for (int ring = 0; ring < rings; ++ring) {
        const auto at = [&](int side, int rise) { return first + (ring + rise) * sides + side % sides; };
        const auto is_off_axis = [&](int rise) {
            return profile(static_cast<double>(ring + rise) / rings)[0] > 1e-9;
        };
        for (int side = 0; side < sides; ++side) {
            if (is_off_axis(0)) add(at(side, 0), at(side + 1, 0), at(side + 1, 1));
            if (is_off_axis(1)) add(at(side, 0), at(side + 1, 1), at(side, 1));
        }
    }
}

}  // namespace

Mesh furnace(int n) {
    Mesh mesh;
    add_revolved(
        mesh, "wall", 16 * n, 5 * n,
        [](double v) {
            return std::array{1.0, 2 * v};
        },
        Facing::inward);
    add_revolved(
        mesh, "floor", 16 * n, 2 * n,
        [](double v) {
            return std::array{v, 0.0};
        },
        Facing::inward);
    add_revolved(
        mesh, "roof", 16 * n, 2 * n,
        [](double v) {
            return std::array{v, 2.0};
        },
        Facing::outward);
    const int steps = 4 * n + 1;
    const auto tube = [steps](double v) {
        return std::array{v > 0 && v < 1 ? 0.09 : 0.0,
                          0.1 + 1.8 * std::clamp((v * steps - 1) / (steps - 2), 0.0, 1.0)};
    };
    for (int k = 0; k < 6; ++k) {
        const double angle = full_turn * k / 6 + 0.1;
        add_revolved(mesh, "tube" + std::to_string(k), 6 * n, steps, tube, Facing::outward,
                     [&](const Vec3& p) {
                         return Vec3{p[0] + 0.7 * std::cos(angle), p[1] + 0.7 * std::sin(angle), p[2]};
                     });
    }
    const auto ball = [](double v) {
        return std::array{0.25 * std::sin(full_turn * v / 2), 0.5 - 0.25 * std::cos(full_turn * v / 2)};
    };
    add_revolved(mesh, "ball", 8 * n, 4 * n, ball, Facing::outward, [](const Vec3& p) {
        return Vec3{p[0] + 0.05, p[1], p[2]};
    });
    const auto ring = [](double v) {
        return std::array{0.33 + 0.08 * std::cos(full_turn * v), 0.08 * std::sin(full_turn * v)};
    };
    add_revolved(mesh, "ring", 10 * n, 5 * n, ring, Facing::outward, [](const Vec3& p) {
        return Vec3{p[0], p[1] * std::cos(0.5) - p[2] * std::sin(0.5),
                    1.3 + p[1] * std::sin(0.5) + p[2] * std::cos(0.5)};
    });
    return mesh;
}

}  // namespace nusselt::scenes
