#include "support/paths.hpp"

#include <numeric>

namespace nusselt::test {
namespace {

constexpr double nothing = 1e-6;

class HardGeometry : public OnEveryEngine {
protected:
    static FormFactors factors(const Mesh& mesh, const SceneOptions& options = {}, int samples = 144) {
        return engine().form_factors(Scene(mesh, options),
                                     {.by = GroupBy::object, .resolution = like(64), .samples = samples});
    }

    static void expect_tight(const FormFactors& result) {
        for (std::size_t row = 0; row < result.rows.size(); ++row) {
            EXPECT_LT(result.escaped[row], nothing) << result.rows[row].name;
            EXPECT_LT(result.backface[row], nothing) << result.rows[row].name;
        }
    }
};

TEST_P(HardGeometry, ClosedRoomLeaksNothing) {
    const auto result = factors(transformed(scenes::benchmark_room(2), rotated), {}, 8);
    expect_tight(result);
    EXPECT_EQ(std::accumulate(result.escaped.begin(), result.escaped.end(), 0.0), 0);
    for (std::size_t row = 0; row < result.rows.size(); ++row) {
        double sum = result.backface[row];
        for (std::size_t column = 0; column < result.rows.size(); ++column)
            sum += result.matrix.at(row, column);
        EXPECT_NEAR(sum, 1, 1e-14);
    }
}

TEST_P(HardGeometry, TJunctionsLeakNothing) {
    Mesh mesh;
    for (int i = 0; i < 7; ++i) add_level(mesh, "floor", {i / 7.0, (i + 1) / 7.0}, unit, 0, Looks::up);
    for (int i = 0; i < 11; ++i) add_upright(mesh, "south", {i / 11.0, (i + 1) / 11.0}, unit);
    add_level(mesh, "ceiling", unit, unit, 1, Looks::down);
    add_face(mesh, "north", {{0, 1, 0}, {1, 1, 0}, {1, 1, 1}, {0, 1, 1}});
    add_face(mesh, "west", {{0, 0, 0}, {0, 1, 0}, {0, 1, 1}, {0, 0, 1}});
    add_face(mesh, "east", {{1, 0, 0}, {1, 0, 1}, {1, 1, 1}, {1, 1, 0}});
    const auto result = factors(transformed(mesh, rotated));
    EXPECT_EQ(result.escaped, std::vector(6, 0.0));
    EXPECT_NEAR(result.matrix.at(2, 0), opposite, 1e-3);
}

TEST_P(HardGeometry, PlaceSizeAndTurnDoNotMatter) {
    const std::vector<std::function<Vec3(const Vec3&)>> transforms{
        [](const Vec3& p) {
            return Vec3{p[0] + 1e6, p[1] - 1e6, p[2] + 1e6};
        },
        [](const Vec3& p) {
            return Vec3{p[0] * 1e-3, p[1] * 1e-3, p[2] * 1e-3};
        },
        [](const Vec3& p) {
            return Vec3{p[0] * 1e3, p[1] * 1e3, p[2] * 1e3};
        },
        rotated,
        [](const Vec3& p) {
            return rotated({p[0] + 1e6, p[1], p[2]});
        }};
    for (const auto& transform : transforms) {
        const auto result = factors(transformed(unit_cube(), transform));
        EXPECT_LT(cube_error(result), 1e-3);
        expect_tight(result);
    }
}

TEST_P(HardGeometry, SmallRoomOnAVastSite) {
    Mesh mesh = unit_cube();
    add_level(mesh, "ground", {-1e3, 1e4}, {-1e3, 1e4}, -1, Looks::up);
    const auto result = factors(transformed(mesh, rotated), {.blockers = {"ground"}});
    EXPECT_LT(cube_error(result), 1e-3);
    expect_tight(result);
}

TEST_P(HardGeometry, RoomsFarApartAreRightOrWarnedOf) {
    Mesh mesh = unit_cube();
    add_box(mesh, "far", {1e5, 0, 0}, {1, 1, 1}, Facing::inward);
    const auto result = factors(transformed(mesh, rotated));
    if (GetParam() == EngineKind::raster) {
        EXPECT_LT(worse(cube_error(result), cube_error(result, 6)), 2e-3);
    } else {
        ASSERT_EQ(result.report.warnings.size(), 1U);
        EXPECT_NE(result.report.warnings[0].find("raster"), std::string::npos);
    }
}

TEST_P(HardGeometry, ThinWallsKeepRoomsApart) {
    for (const double thickness : {0.0, 1e-7, 1e-5, 1e-3}) {
        SCOPED_TRACE(thickness);
        Mesh mesh = unit_cube();
        add_box(mesh, "other", {1 + thickness, 0, 0}, {1, 1, 1}, Facing::inward);
        const auto result = factors(transformed(mesh, rotated));
        EXPECT_LT(cube_error(result), 1e-3);
        EXPECT_LT(cube_error(result, 6), 1e-3);
        // At its edges, a wall just too thick to be one sheet still lets a pixel in a million through.
        const double leak = thickness == 1e-5 ? 5e-6 : nothing;
        for (std::size_t i = 0; i < 6; ++i) {
            EXPECT_LT(result.backface[i] + result.escaped[i], leak);
            for (std::size_t j = 6; j < 12; ++j)
                EXPECT_LT(result.matrix.at(i, j) + result.matrix.at(j, i), leak);
        }
    }
}

TEST_P(HardGeometry, RugJustAboveTheFloorHidesIt) {
    Mesh mesh = unit_cube();
    add_level(mesh, "rug", {0.5, 1}, {0.5, 1}, 1e-5, Looks::up);
    const auto result = factors(transformed(mesh, rotated));
    EXPECT_NEAR(result.matrix.at(5, 6), opposite / 4, 5e-4);
    EXPECT_NEAR(result.matrix.at(5, 4), opposite * 3 / 4, 5e-4);
}

TEST_P(HardGeometry, NarrowGaps) {
    for (const auto& [gap, exact] : {std::pair{1e-3, 0.9980056319}, {1e-5, 0.99998}}) {
        Mesh mesh;
        add_level(mesh, "lower", unit, unit, 0, Looks::up);
        add_level(mesh, "upper", unit, unit, gap, Looks::down);
        const auto result = engine().form_factors(Scene(transformed(mesh, rotated)),
                                                  {.resolution = like(64), .samples = 2048});
        EXPECT_NEAR(result.matrix.at(0, 1), exact, 5e-4);
        EXPECT_NEAR(result.escaped[0], 1 - exact, 5e-4);
    }
}

TEST_P(HardGeometry, BacksBlockAndBlockersHaveNoRows) {
    Mesh mesh;
    add_level(mesh, "lower", unit, unit, 0, Looks::up);
    add_level(mesh, "upper", unit, unit, 1, Looks::up);
    const auto plain = factors(mesh);
    EXPECT_NEAR(plain.backface[0], opposite, 1e-3);
    EXPECT_EQ(plain.escaped[1], 1);
    EXPECT_TRUE(plain.blocked.empty());

    const auto blocked = factors(mesh, {.blockers = {"up*"}});
    ASSERT_EQ(blocked.column_names, std::vector<std::string>{"lower"});
    EXPECT_NEAR(blocked.blocked[0], opposite, 1e-3);
    EXPECT_EQ(blocked.backface[0], 0);

    const auto two_sided = factors(mesh, {.two_sided = {"upper"}});
    ASSERT_EQ(two_sided.column_names, (std::vector<std::string>{"lower", "upper", "upper:back"}));
    EXPECT_NEAR(two_sided.matrix.at(0, 2), opposite, 1e-3);
    EXPECT_NEAR(two_sided.matrix.at(2, 0), opposite, 1e-3);
    EXPECT_EQ(two_sided.matrix.at(2, 1), 0);

    EXPECT_NEAR(factors(mesh, {.flip = {"upper"}}).matrix.at(1, 0), opposite, 1e-3);
}

TEST_P(HardGeometry, ReciprocityHoldsWhereFacesCoincide) {
    Mesh mesh = unit_cube();
    add_level(mesh, "mat", {0.5, 1}, {0.5, 1}, 0, Looks::up);
    add_box(mesh, "crate", {0.1, 0.1, 0}, {0.6, 0.6, 0.3}, Facing::outward);
    const auto result = factors(transformed(mesh, rotated), {}, 400);
    EXPECT_NEAR(result.rows[4].area, 0.75, 1e-9);
    for (std::size_t i = 0; i < result.rows.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            EXPECT_NEAR(result.rows[i].area * result.matrix.at(i, j),
                        result.rows[j].area * result.matrix.at(j, i), 2e-3)
                << result.rows[i].name << " and " << result.rows[j].name;
        }
    }
    // The crate's bottom lies on the floor, and so does not see it.
    EXPECT_EQ(result.escaped[11], 1);
}

TEST_P(HardGeometry, SensorsOnSurfaces) {
    const std::vector<Sensor> sensors{{rotated({0.5, 0.5, 0}), rotated({0, 0, 3})},
                                      {rotated({0.5, 0.5, -1e-7}), rotated({0, 0, 1})},
                                      {rotated({0.5, 0.5, 0}), rotated({1, 0, 0})},
                                      {rotated({0.5, 0.5, 0}), rotated({0, 0, -1})},
                                      {rotated({0, 0, 0}), rotated({1, 1, 1})}};
    const auto result = engine().form_factors(Scene(transformed(unit_cube(), rotated)), {.sensors = sensors});
    ASSERT_EQ(result.matrix.row_count(), 5U);
    ASSERT_EQ(result.matrix.column_count, 6U);
    EXPECT_NEAR(result.matrix.at(0, 5), 0.2394564705, 1e-3);
    EXPECT_NEAR(result.matrix.at(1, 5), 0.2394564705, 1e-3);
    EXPECT_NEAR(result.matrix.at(2, 4), 0.5, 1e-3);
    EXPECT_EQ(result.escaped[3], 1);
    EXPECT_LT(result.escaped[4] + result.backface[4], nothing);
    EXPECT_EQ(result.rows[0].area, 0);
}

TEST_P(HardGeometry, CornersStraightAheadAndBehindLoseNoFace) {
    std::vector<Sensor> sensors;
    for (const double d : {1e-5, 1e-3, 0.1, 0.5}) {
        for (const Vec3& normal : {Vec3{1, 1, 1}, {-1, -1, -1}, {1, 1, 0}, {1, 0, 0}})
            sensors.push_back({rotated({d, d, d}), rotated(normal)});
    }
    const auto result = engine().form_factors(Scene(transformed(unit_cube(), rotated)),
                                              {.sensors = sensors, .resolution = like(64), .samples = 100});
    // NVIDIA's clipper still loses a few pixels in just these views.
    const double leak = GetParam() == EngineKind::raster ? 1e-4 : nothing;
    for (std::size_t i = 0; i < sensors.size(); ++i)
        EXPECT_LT(result.escaped[i] + result.backface[i], leak) << i;
}

TEST_P(HardGeometry, SceneWithoutAnyArea) {
    Mesh mesh;
    add_face(mesh, "line", {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}});
    const auto result = factors(mesh);
    EXPECT_TRUE(result.matrix.values.empty());
    EXPECT_EQ(result.escaped, std::vector{0.0});
    EXPECT_EQ(engine().form_factors(Scene(mesh), {.sensors = {{{{0, 0, 1}, {0, 0, -1}}}}}).escaped[0], 1);
}

INSTANTIATE_TEST_SUITE_P(, HardGeometry, testing::ValuesIn(OnEveryEngine::all()), OnEveryEngine::name);

}  // namespace
}  // namespace nusselt::test
