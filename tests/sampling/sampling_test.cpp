#include "job/sampling/placement.hpp"
#include "job/sampling/receivers.hpp"
#include "support/support.hpp"

#include <numeric>

namespace nusselt::test {
namespace {

TEST(SquareRule, HasAnyCountAndIntegratesSmoothFunctions) {
    RowRandom random(0, 0);
    for (std::size_t count = 4; count < 300; ++count) {
        const auto points = square_rule(count, random);
        ASSERT_EQ(points.size(), count);
        double integral = 0;
        for (const Vec2& p : points) integral += std::exp(p.x + p.y) / static_cast<double>(count);
        EXPECT_NEAR(integral, std::pow(std::exp(1.0) - 1, 2), 20 / std::pow(count, 2)) << count;
    }
}

TEST(Sites, HaveNoBias) {
    Mesh mesh;
    add_face(mesh, "square", {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}});
    add_face(mesh, "triangle", {{0, 0, 1}, {1, 0, 1}, {0, 1, 1}});
    add_face(mesh, "trapezium", {{0, 0, 2}, {1, 0, 2}, {1, 1, 2}, {0, 3, 2}});
    const Geometry geometry = build_scene(mesh, {}).geometry;
    // The share of each that lies left of x = 0.3.
    const std::array known{0.3, 0.51, 0.405};
    for (std::uint32_t patch = 0; patch < 3; ++patch) {
        for (const std::size_t count : {1, 2, 9, 16}) {
            std::vector<Site> sites;
            RowRandom random(count, patch);
            while (sites.size() < 40000) place_sites(geometry, {&patch, 1}, count, random, sites);
            double left = 0;
            double all = 0;
            for (const Site& site : sites) {
                left += site.eye.x + geometry.origin.x < 0.3 ? site.area : 0;
                all += site.area;
            }
            EXPECT_NEAR(left / all, known[patch], 0.01) << patch << ' ' << count;
        }
    }
}

TEST(Sites, StandForTheAreaAndItsCentroid) {
    Mesh mesh;
    add_face(mesh, "ell", {{1, 0.5, 0}, {0.5, 0.5, 0}, {0.5, 1, 0}, {0, 1, 0}, {0, 0, 0}, {1, 0, 0}});
    const Geometry geometry = build_scene(mesh, {}).geometry;
    for (const std::size_t count : {1, 7, 40, 2000}) {
        RowRandom random(0, 0);
        std::vector<Site> sites;
        place_sites(geometry, std::vector<std::uint32_t>{0}, count, random, sites);
        ASSERT_EQ(sites.size(), count);
        double area = 0;
        double moment = 0;
        for (const Site& site : sites) {
            const Vec eye = site.eye + geometry.origin;
            EXPECT_TRUE(eye.z > 0 && eye.z < 1e-5 && std::min(eye.x, eye.y) < 0.5);
            area += site.area;
            moment += site.area * eye.x;
        }
        EXPECT_NEAR(area, 0.75, 1e-12);
        EXPECT_NEAR(moment / area, 5.0 / 12, 0.6 / static_cast<double>(count)) << count;
    }
}

TEST(Sites, DoNotErrAlikeOnEveryCell) {
    Mesh mesh;
    for (int i = 0; i < 2000; ++i)
        add_level(mesh, "slats", {0, 1}, {2.0 * i, 2.0 * i + 1}, 0, i % 2 == 0 ? Looks::up : Looks::down);
    const Geometry geometry = build_scene(mesh, {}).geometry;
    std::vector<std::uint32_t> patches(2000);
    std::iota(patches.begin(), patches.end(), 0);
    RowRandom random(0, 0);
    std::vector<Site> sites;
    place_sites(geometry, patches, 4000, random, sites);
    double near_one_end = 0;
    for (const Site& site : sites)
        near_one_end += site.eye.x + geometry.origin.x < 0.1 ? site.area / 2000 : 0;
    EXPECT_NEAR(near_one_end, 0.1, 0.02);
}

TEST(DefaultEffort, FavoursLargeAndCrowdedRows) {
    Mesh mesh = scenes::benchmark_room(10);
    add_level(mesh, "ground", {-1e3, 1e3}, {-1e3, 1e3}, -9, Looks::up);
    const SceneData scene = build_scene(mesh, {});
    const Grouping faces(scene, GroupBy::face);
    const auto counts = default_view_counts(Receivers(scene.geometry, faces), hemicube_crowding);
    const std::size_t in_a_corner = counts[0];
    const std::size_t mid_wall = counts[210];
    EXPECT_GE(mid_wall, 1U);
    EXPECT_GT(in_a_corner, 3 * mid_wall);
    EXPECT_GT(counts.back(), 10 * in_a_corner);
}

}  // namespace
}  // namespace nusselt::test
