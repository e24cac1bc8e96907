// Tolerances that rays reach, and the estimates of sampled results, against closed forms.
#include "backends/embree/embree_backend.hpp"
#include "backends/ray/ray_backend.hpp"
#include "geometry/enclosures.hpp"
#include "scenes/generated.hpp"
#include "support/paths.hpp"

namespace nusselt::test {

namespace {

constexpr double opposite_in_cube = 0.1998248957;

class Passes : public testing::TestWithParam<const BackendType*> {
protected:
    static FormFactors trace(const SceneData& scene, const FactorOptions& options, double& bound) {
        const Job job(scene, options);
        FormFactors result;
        const auto keep = [&](const Row& row) {
            result.matrix.columns.insert(result.matrix.columns.end(), row.columns.begin(), row.columns.end());
            result.matrix.values.insert(result.matrix.values.end(), row.factors.begin(), row.factors.end());
            result.matrix.row_starts.push_back(result.matrix.values.size());
            result.escaped.push_back(row.escaped);
            bound = std::max(bound, row.error);
        };
        const EngineOptions defaults;
        GetParam()->start({defaults})->run({job, job.ray_effort()}, keep, result.report);
        result.matrix.column_count = job.columns().count;
        return result;
    }
};

TEST_P(Passes, MergedRowsNeedNoMoreRaysThanPatches) {
    Mesh mesh;
    scenes::add_box(mesh, "cube", {0, 0, 0}, {1, 1, 1}, scenes::Facing::inward, 100);
    const SceneData scene = build_scene(mesh, {});
    double bound = 0;
    const FormFactors all =
        trace(scene, {.by = GroupBy::object, .rows = {.end = 3}, .tolerance = 3e-3}, bound);
    EXPECT_LE(bound, 3e-3);
    for (std::size_t row = 0; row < 3; ++row) {
        EXPECT_NEAR(all.matrix.at(row, row ^ 1U), opposite_in_cube, bound);
        EXPECT_NEAR(all.matrix.at(row, 5), (1 - opposite_in_cube) / 4, bound);
        EXPECT_EQ(all.escaped[row], 0);
    }
    const FormFactors one = trace(scene, {.by = GroupBy::object, .rows = {2, 3}, .tolerance = 3e-3}, bound);
    EXPECT_EQ(one.matrix.at(0, 3), all.matrix.at(2, 3));
}

INSTANTIATE_TEST_SUITE_P(, Passes, testing::Values(&embree::backend, &ocl::ray_backend),
                         [](const auto& param) { return std::string(param.param->id); });

TEST(Tolerance, HoldsForTheSkyViewFactor) {
    Mesh mesh;
    scenes::add_face(mesh, "roof", {{-1, -1, 1}, {-1, 1, 1}, {1, 1, 1}, {1, -1, 1}});
    const std::vector<Sensor> sensors{{{0, 0, 0}, {0, 0, 1}}, {{5, 0, 0}, {1, 0, 0}}};
    const SkyFactors sky = Engine({.engine = EngineKind::embree})
                               .sky_factors(Scene(mesh), {.sensors = sensors, .tolerance = 1e-4});
    const double bound = sky.report.error_estimate.value_or(1);
    EXPECT_LE(bound, 1e-4);
    EXPECT_NEAR(sky.sky_view_factors[0], 1 - 0.5541264240, bound);
    EXPECT_NEAR(sky.sky_view_factors[1], 0.5, bound);
}

TEST(Tolerance, ThatRaysCannotReachIsAnnouncedBeforeTheWork) {
    Mesh mesh;
    scenes::add_box(mesh, "crate", {0, 0, 0}, {1, 1, 1}, scenes::Facing::outward, 3);
    scenes::add_face(mesh, "hair", {{1, 0, 0.5}, {1.0001, 0, 0.5}, {1.0001, 1, 0.5}, {1, 1, 0.5}});
    std::vector<std::string> early;
    double progress = 0;
    FactorOptions options{.by = GroupBy::object, .rows = {6, 7}, .tolerance = 1e-3};
    options.progress = [&](double share) { progress = share; };
    options.warn = [&](const std::string& warning) {
        if (progress == 0) early.push_back(warning);
    };
    const SkyFactors sky = Engine({.engine = EngineKind::embree}).sky_factors(Scene(mesh), options);
    EXPECT_GT(sky.report.error_estimate, 1e-3);
    EXPECT_TRUE(std::ranges::any_of(
        early, [](const std::string& line) { return line.find("single precision") != std::string::npos; }));
}

TEST(Tolerance, IsReachedByRaysOnADeviceWithoutDoubles) {
    layer::control().hides_doubles = true;
    Mesh mesh;
    scenes::add_box(mesh, "cube", {0, 0, 0}, {1, 1, 1}, scenes::Facing::inward);
    const FormFactors result = Engine({.engine = EngineKind::ray})
                                   .form_factors(Scene(mesh), {.rows = {.end = 1}, .tolerance = 2e-3});
    EXPECT_EQ(result.report.engine, "ray");
    EXPECT_NE(result.report.fallbacks.at(0).find("double precision"), std::string::npos);
    EXPECT_NEAR(result.matrix.at(0, 1), opposite_in_cube, 2e-3);
}

// The passes of a row share its footprints, and a small batch begins in the middle of one.
TEST(Tolerance, OfMergedRowsByRaysDoesNotDependOnTheBatches) {
    Mesh mesh = scenes::benchmark_room(3);
    add_sphere(mesh, "ball", {2, 1.5, 1.9}, 0.3, 6, Facing::outward);
    const Scene scene(mesh);
    const FactorOptions options{.by = GroupBy::object, .rows = {.first = 2, .step = 7}, .tolerance = 1e-2};
    const FormFactors known =
        Engine({.engine = EngineKind::embree})
            .form_factors(scene, {.by = options.by, .rows = options.rows, .tolerance = 1e-4});
    layer::control().hides_doubles = true;
    const FormFactors found = Engine({.engine = EngineKind::ray}).form_factors(scene, options);
    ASSERT_EQ(found.report.engine, "ray");
    for (std::size_t row = 0; row < 5; ++row) {
        for (std::size_t column = 0; column < 31; ++column)
            EXPECT_NEAR(found.matrix.at(row, column), known.matrix.at(row, column), 1e-2);
    }
    expect_same_bits(
        Engine({.engine = EngineKind::ray, .memory_budget = 200'000}).form_factors(scene, options), found);
}

class Noise : public OnEveryEngine {};

TEST_P(Noise, IsEstimatedWithinAFactorOfEight) {
    Mesh mesh;
    scenes::add_box(mesh, "cube", {0, 0, 0}, {1, 1, 1}, scenes::Facing::inward);
    const Scene scene(mesh);
    for (const int samples : {1, 8, 64}) {
        const FormFactors result = engine().form_factors(scene, {.resolution = 16, .samples = samples});
        double worst = 0;
        for (std::size_t row = 0; row < 6; ++row) {
            for (std::size_t column = 0; column < 6; ++column) {
                const double known = column == row          ? 0
                                     : column == (row ^ 1U) ? opposite_in_cube
                                                            : (1 - opposite_in_cube) / 4;
                worst = std::max(worst, std::abs(result.matrix.at(row, column) - known));
            }
        }
        const double estimate = result.report.error_estimate.value_or(0);
        EXPECT_TRUE(estimate > worst / 1.5 && estimate < 8 * worst)
            << samples << ": " << estimate << " for " << worst;
    }
}

INSTANTIATE_TEST_SUITE_P(, Noise, testing::ValuesIn(OnEveryEngine::all()), OnEveryEngine::name);

TEST(Enclosures, HoldWhatIsShutInHoweverItIsWound) {
    Mesh mesh;
    scenes::add_box(mesh, "room", {0, 0, 0}, {4, 4, 4}, scenes::Facing::inward);
    scenes::add_box(mesh, "chest", {0, 0, 0}, {1, 1, 1}, scenes::Facing::outward);
    scenes::add_box(mesh, "shed", {6, 0, 0}, {1, 1, 1}, scenes::Facing::outward);
    scenes::add_face(mesh, "screen", {{2, 0, 0}, {2, 4, 0}, {2, 4, 2}, {2, 0, 2}});
    scenes::add_box(mesh, "cup", {9, 0, 0}, {1, 1, 1}, scenes::Facing::inward);
    mesh.face_sizes.pop_back();
    mesh.face_objects.pop_back();
    mesh.corners.resize(mesh.corners.size() - 4);
    const Geometry geometry = build_scene(mesh, {.flip = {"room_x1"}}).geometry;
    const Enclosures enclosures(geometry);
    for (const Vec& inside : {Vec(3, 2, 1), Vec(0.5, 0.4, 0.3), Vec(6.5, 0.4, 0.3)})
        EXPECT_TRUE(enclosures.hold(inside - geometry.origin));
    for (const Vec& outside : {Vec(-1, -1, -1), Vec(5, 0.4, 0.3), Vec(9.5, 0.4, 0.3)})
        EXPECT_FALSE(enclosures.hold(outside - geometry.origin));
}

}  // namespace

}  // namespace nusselt::test
