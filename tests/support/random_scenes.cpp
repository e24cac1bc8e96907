#include "support/random_scenes.hpp"

#include "base/random.hpp"
#include "geometry/vector.hpp"

#include <numbers>
#include <span>

namespace nusselt::test {

namespace {

class SceneDrawer {
public:
    explicit SceneDrawer(std::uint64_t seed) : random_(seed, 0) {}

    void begin(const std::string& name) { mesh.objects.push_back(name); }

    void add(std::initializer_list<Vec> corners) {
        for (const Vec& corner : corners) {
            mesh.corners.push_back(static_cast<std::uint32_t>(mesh.positions.size()));
            mesh.positions.push_back(to_array(corner));
        }
        mesh.face_sizes.push_back(static_cast<std::uint32_t>(corners.size()));
        mesh.face_objects.push_back(static_cast<std::uint32_t>(mesh.objects.size() - 1));
    }

    void add_plate(const Vec& corner, const Vec& u, const Vec& v) {
        add({corner, corner + u, corner + u + v, corner + v});
    }

    // It faces out if the three sides are right-handed.
    void add_box(const Vec& corner, const Vec& u, const Vec& v, const Vec& w, bool with_bottom = true) {
        if (with_bottom) add_plate(corner, v, u);
        add_plate(corner + w, u, v);
        add_plate(corner, u, w);
        add_plate(corner + v, w, u);
        add_plate(corner, w, v);
        add_plate(corner + u, v, w);
    }

    // Each point of the profile is a radius and a height. The first and the last lie on the axis.
    void add_turned(const Vec& centre, int sides, std::span<const Vec2> profile) {
        const Vec axis = direction();
        const auto at = [&](int side, const Vec2& point) {
            return centre + point.x * tangent_of(axis, 2 * std::numbers::pi * (side % sides) / sides) +
                   point.y * axis;
        };
        for (int side = 0; side < sides; ++side) {
            for (std::size_t i = 1; i < profile.size(); ++i) {
                const Vec2& low = profile[i - 1];
                const Vec2& high = profile[i];
                if (i == 1) add({at(side, low), at(side + 1, high), at(side, high)});
                if (i + 1 == profile.size()) add({at(side, low), at(side + 1, low), at(side, high)});
                if (i > 1 && i + 1 < profile.size())
                    add({at(side, low), at(side + 1, low), at(side + 1, high), at(side, high)});
            }
        }
    }

    void add_rod(int sides, double radius, double length) {
        add_turned(
            place(), sides,
            std::array{Vec2(0, -length), Vec2(radius, -length), Vec2(radius, length), Vec2(0, length)});
    }

    double between(double low, double high) { return std::lerp(low, high, random_.uniform()); }
    double of_any_size(double low, double high) { return low * std::pow(high / low, random_.uniform()); }
    Vec place() { return {between(-0.6, 0.6), between(-0.6, 0.6), between(0.1, 1.1)}; }
    Vec direction() { return glm::normalize(Vec{between(-1, 1), between(-1, 1), between(-1, 1)}); }

    Mesh mesh;

private:
    RowRandom random_;
};

}  // namespace

Mesh random_scene(std::uint64_t seed) {
    SceneDrawer scene(seed);
    scene.begin("floor");
    scene.add_plate({-1, -1, 0}, {2, 0, 0}, {0, 2, 0});
    scene.begin("above");
    if (seed % 2 == 0) scene.add_box({-1, -1, 0}, {0, 2, 0}, {2, 0, 0}, {0, 0, 1.6}, false);
    if (seed % 2 == 1)
        scene.add_plate({-1, -1, scene.between(1, 1.6)}, {0, 2, 0}, {scene.between(0.5, 2), 0, 0});

    scene.begin("ball");
    const double radius = scene.of_any_size(0.02, 0.3);
    std::vector<Vec2> profile;
    for (int i = 0; i <= 4; ++i)
        profile.push_back(radius * Vec2(i % 4 == 0 ? 0 : std::sin(i * std::numbers::pi / 4),
                                        -std::cos(i * std::numbers::pi / 4)));
    scene.add_turned(scene.place(), 7, profile);
    scene.begin("tube");
    scene.add_rod(7, scene.of_any_size(0.02, 0.1), 0.35);
    scene.begin("wires");
    for (int i = 0; i < 3; ++i) scene.add_rod(3, scene.of_any_size(3e-4, 1e-2), 0.38);

    for (const auto& [name, width] :
         {std::pair("speck", 2e-3), std::pair("plate", 0.0), std::pair("sliver", 1e-3)}) {
        scene.begin(name);
        const Vec along = scene.direction();
        const double length = width == 2e-3 ? width : scene.of_any_size(0.05, 0.6);
        const Vec across = tangent_of(along, scene.between(0, 7)) * (width > 0 ? width : length);
        scene.add_plate(scene.place() - length / 2 * along - across / 2.0, length * along, across);
    }

    // It stands on the floor, or leaves a slit.
    scene.begin("standing");
    const Vec along = tangent_of({0, 0, 1}, scene.between(0, 7)) * scene.between(0.1, 0.38);
    const Vec foot =
        scene.place() * Vec(1, 1, 0) + Vec(0, 0, seed % 5 == 0 ? scene.of_any_size(1e-3, 3e-2) : 0);
    const Vec up(0, 0, scene.between(0.05, 0.8));
    if (seed % 3 == 0) scene.add_plate(foot, along, up);
    if (seed % 3 != 0) scene.add_box(foot, along, glm::cross(Vec(0, 0, 0.3), along), up);
    return scene.mesh;
}

}  // namespace nusselt::test
