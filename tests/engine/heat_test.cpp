#include "app_support.hpp"
#include "physics/thermal/sweep.hpp"
#include "support/support.hpp"

#include <fstream>

namespace nusselt::test {
namespace {

TEST(Heat, ManyRowsGetFewerRaysEach) {
    Engine engine({.engine = EngineKind::embree});
    const auto resolution_for = [&](int n) {
        const Scene scene(scenes::benchmark_room(n));
        const std::vector conditions(scene.surface_count(GroupBy::face), Condition{1, 300});
        int resolution = 0;
        std::ignore = solve_heat_gathered(engine, scene, conditions, {.rows = {.end = 1}}, {},
                                          [&](const FormFactors& part) {
                                              resolution = part.report.resolution;
                                              return false;
                                          });
        return resolution;
    };
    EXPECT_EQ(resolution_for(10), 32);
    for (const int n : {17, 20, 31}) {
        const double rays = 3 * std::pow(resolution_for(n), 2) * (32768 + 4 * 48 * n * n);
        EXPECT_LT(rays, 1.5e8);
        EXPECT_GT(rays, 1e8);
    }
}

// A black floor sees only the rest of the cube, which is grey and at one temperature.
TEST(Heat, RowsThatAreNotStoredAreTracedAgain) {
    Engine engine({.engine = EngineKind::embree});
    const Scene scene(unit_cube());
    std::vector conditions(6, Condition{0.5, 0});
    conditions[0] = {1, 1000};
    for (const auto& [budget, place] :
         {std::pair(1000, "6 rows on the host"), {100, "host, "}, {0, "6 rows not stored"}}) {
        const HeatBalance balance =
            thermal::solve_on_operator(engine, scene, conditions, {.samples = 16}, {}, budget);
        EXPECT_NE(balance.report.matrix.find(place), std::string::npos) << balance.report.matrix;
        EXPECT_NEAR(balance.conditions[0].flow.value_or(0), 56703.7 / (1 + 1.0 / 5), 30);
    }
}

TEST(Heat, RowsAloneTellTheirObjectsAndTheirSides) {
    const ScratchFolder folder;
    std::ofstream(folder.path() / "s.csv") << "name,emissivity,temperature,flow\nz*1,1,,6\n*,1,300,\n";
    const std::vector<Surface> rows{
        {"zone1#1", 1}, {"zone1#2", 2}, {"zone3:1", 1}, {"zone1#1:back", 1}, {"zone1#2:back", 2}};
    const std::vector<Condition> read = read_conditions(folder.path() / "s.csv", rows);
    EXPECT_EQ(read[4].flow, 2);
    EXPECT_EQ(read[2].temperature, 300);
    EXPECT_EQ(read[0].node, read[3].node);
    EXPECT_NE(read[0].node, read[1].node);
}

TEST(Heat, AStrayRayIsNoLeak) {
    FormFactors factors = Engine({.engine = EngineKind::embree})
                              .form_factors(Scene(unit_cube()), {.resolution = 8, .samples = 4});
    const std::vector conditions(6, Condition{1, 1000});
    factors.escaped[0] = 1e-7;
    EXPECT_EQ(balance_heat(factors, conditions).flow_to_ambient, 0);
    factors.escaped[0] = 1e-4;
    EXPECT_NEAR(balance_heat(factors, conditions).flow_to_ambient, 5.67, 0.01);
}

TEST(Heat, GeometricFactorsAreRefusedForMirrors) {
    const FormFactors factors =
        Engine({.engine = EngineKind::embree}).form_factors(Scene(unit_cube()), {.resolution = 2});
    const std::vector conditions(6, Condition{.emissivity = 0.5, .temperature = 300, .specular = 0.5});
    expect_error(ErrorCode::bad_input, {"geometric", "mirror"},
                 [&] { std::ignore = balance_heat(factors, conditions); });
}

}  // namespace
}  // namespace nusselt::test
