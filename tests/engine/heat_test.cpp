#include "app_support.hpp"
#include "support/support.hpp"

namespace nusselt::test {
namespace {

TEST(Heat, ManyRowsGetFewerRaysEach) {
    Engine engine({.engine = EngineKind::embree});
    const auto resolution_for = [&](int n) {
        const Scene scene(scenes::benchmark_room(n));
        const std::vector conditions(scene.surface_count(GroupBy::face), Condition{1, 300});
        return factors_for_heat(engine, scene, conditions, {.rows = {.end = 1}}).report.resolution;
    };
    EXPECT_EQ(resolution_for(10), 32);
    for (const int n : {17, 20, 31}) {
        const double rays = 3 * std::pow(resolution_for(n), 2) * (32768 + 4 * 48 * n * n);
        EXPECT_LT(rays, 1.5e8);
        EXPECT_GT(rays, 1e8);
    }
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
