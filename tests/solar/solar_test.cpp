#include "physics/solar/perez.hpp"
#include "scene/sky.hpp"
#include "support/paths.hpp"

#include <cmath>
#include <numbers>

namespace nusselt::test {
namespace {

constexpr double radian = 180 / std::numbers::pi;

// By NREL's Solar Position Algorithm (Reda and Andreas, 2004), without refraction.
TEST(Sun, StandsWhereTheSpaPutsIt) {
    const std::vector<std::tuple<Location, LocalTime, SunPosition>> known{
        {{39.742476, -105.1786, -7}, {2003, 10, 17, 12.5 + 30.0 / 3600}, {194.3402, 39.8720}},
        {{41.98, -87.92, -6}, {2021, 6, 21, 12.5}, {205.0671, 69.9656}},
        {{41.98, -87.92, -6}, {2021, 12, 21, 8.5}, {134.4996, 9.9383}},
        {{-33.9464, 151.1731, 10}, {2021, 6, 21, 12.5}, {351.0814, 32.0824}},
        {{-33.9464, 151.1731, 10}, {2024, 2, 29, 17.5}, {268.7647, 12.1190}},
        {{69.65, 18.96, 1}, {2021, 6, 21, 0.5}, {10.1234, 3.4228}}};
    double worst = 0;
    for (const auto& [location, time, expected] : known) {
        const SunPosition found = sun_position(location, time);
        for (const double error :
             {std::abs(found.altitude - expected.altitude), std::abs(found.azimuth - expected.azimuth)})
            worst = worse(worst, error);
    }
    RecordProperty("worst_degrees", std::to_string(worst));
    EXPECT_LT(worst, 0.02);
    expect_error(ErrorCode::bad_input, {"2001-2-30"}, [] { std::ignore = sun_position({}, {2001, 2, 30}); });
}

// One sky for each of the model's eight classes, and one at twilight. The ratios come from a separate
// program, written from the formulas of Perez, Seals and Michalsky (1993) with Radiance's limits on their
// inputs.
TEST(PerezSky, HasThePublishedShape) {
    struct Case {
        double altitude;
        double direct;
        double diffuse;
        int day;
        std::array<double, 3> over_zenith;
    };
    const std::array<SunPosition, 3> directions{{{190, 30}, {100, 6}, {20, 42}}};
    for (const Case& known : std::vector<Case>{{35, 0, 150, 20, {1.00593, 0.62251, 0.82202}},
                                               {50, 40, 300, 100, {2.42377, 0.68668, 0.55517}},
                                               {25, 110, 120, 172, {9.76023, 2.26380, 1.15511}},
                                               {60, 250, 320, 200, {1.31200, 0.46408, 0.37479}},
                                               {40, 300, 110, 250, {6.89296, 1.55477, 0.78771}},
                                               {20, 600, 100, 300, {8.77042, 2.31586, 1.10035}},
                                               {45, 800, 120, 340, {5.34733, 2.06739, 0.70330}},
                                               {65, 900, 70, 60, {1.18599, 1.22243, 0.44397}},
                                               {-2, 0, 8, 80, {1.22543, 0.78331, 0.86193}}}) {
        const solar::PerezSky sky({200, known.altitude}, known.direct, known.diffuse, known.day);
        for (std::size_t i = 0; i < directions.size(); ++i)
            EXPECT_NEAR(sky.at(compass_direction(directions[i])) / sky.at({0, 0, 1}), known.over_zenith[i],
                        1e-5)
                << known.altitude;
    }
}

TEST(PerezSky, IsBrightestAroundTheSunAndGivesTheMeasuredLight) {
    Weather morning;
    morning.location = {41.98, -87.92, -6};
    morning.steps = {{{2021, 3, 21, 9.5}, 1, 700, 120}};
    const std::vector<double> radiance = sky_radiance(morning, {.dome = {2}, .albedo = 0});
    const std::vector<SkyPatch> patches = Sky({2}, UpAxis::z, 0).patches();
    const SkyPatch& brightest =
        patches.at(std::max_element(radiance.begin(), radiance.end()) - radiance.begin());
    EXPECT_GT(glm::dot(brightest.middle(),
                       compass_direction(sun_position(morning.location, morning.steps[0].middle))),
              std::cos(5 / radian));
    double level = 0;
    for (std::size_t i = 1; i < patches.size(); ++i)
        level += radiance[i] * patches[i].solid_angle() * patches[i].middle().z;
    EXPECT_NEAR(level, 0.120, 5e-4);
}

class SolarClosedForms : public OnEveryEngine {};

// A street one wide, in which only a stretch in the middle has rows.
Mesh street(double height) {
    Mesh mesh;
    for (const auto& [prefix, y] : {std::pair("", unit), {"far ", {-200, 0}}, {"far ", {1, 200}}}) {
        add_level(mesh, prefix + std::string("floor"), unit, y, 0, Looks::up);
        add_face(mesh, prefix + std::string("west"),
                 {{0, y.low, 0}, {0, y.high, 0}, {0, y.high, height}, {0, y.low, height}});
        add_face(mesh, prefix + std::string("east"),
                 {{1, y.low, 0}, {1, y.low, height}, {1, y.high, height}, {1, y.high, 0}});
    }
    return mesh;
}

TEST_P(SolarClosedForms, StreetCanyonsAndAFreeWall) {
    double worst = 0;
    // A software renderer takes seconds for each.
    const bool is_slow = GetParam() == EngineKind::raster && gl_is_software();
    for (int trial = 0; trial < (is_slow ? 2 : 15); ++trial) {
        const double height = 0.5 * (1 << trial % 3);
        const double diagonal = std::hypot(1, height);
        const Scene scene(street(height), {.north = trial * trial * 15.0 / 7, .blockers = {"far*"}});
        const SkyDome dome{1 + trial % 2};
        const auto faces = solar_exposure(engine(), scene, {}, {.dome = dome}).sky_view_factors;
        const auto points =
            solar_exposure(engine(), scene, {}, {.sensors = {{{{0.5, 0.5, 0}, {0, 0, 1}}}}, .dome = dome})
                .sky_view_factors;
        const double wall = (1 + height - diagonal) / (2 * height);
        for (const double error :
             {std::abs(faces.at(0) - (diagonal - height)), std::abs(faces.at(1) - wall),
              std::abs(faces.at(2) - wall), std::abs(points.at(0) - 1 / std::hypot(1, 2 * height))})
            worst = worse(worst, error);
    }
    Mesh wall;
    add_upright(wall, "wall", unit, unit);
    const double off =
        std::abs(solar_exposure(engine(), Scene(wall, {.north = 20}), {}).sky_view_factors.at(0) - 0.5);
    RecordProperty("canyon", std::to_string(worst));
    RecordProperty("wall", std::to_string(off));
    EXPECT_LT(worse(worst, off), 1e-3);
}

INSTANTIATE_TEST_SUITE_P(, SolarClosedForms, testing::ValuesIn(OnEveryEngine::all()), OnEveryEngine::name);

class Shade : public OnEveryEngine {};

// One step, with 1 kWh/m² from the sun and none from the sky.
Weather one_sun(double hour, double latitude = 50) {
    Weather weather;
    weather.location.latitude = latitude;
    weather.steps = {{{2001, 6, 21, hour}, 2, 500, 0}};
    return weather;
}

TEST_P(Shade, AWallThrowsAShadowAsLongAsItShould) {
    const Weather weather = one_sun(9);
    const auto [azimuth, altitude] = sun_position(weather.location, weather.steps[0].middle);
    Mesh mesh;
    add_level(mesh, "floor", {-2, 0}, unit, 0, Looks::up);
    add_face(mesh, "wall", {{0, -9, 0}, {0, 9, 0}, {0, 9, 1}, {0, -9, 1}});
    const double shaded = std::sin(azimuth / radian) / std::tan(altitude / radian) / 2;
    for (const double passed : {0.0, 0.4}) {
        const SolarOptions options{
            .reflections = false, .transmittance = {{"wall", passed}}, .resolution = 2, .samples = 4096};
        const Irradiation floor =
            solar_exposure(engine(), Scene(mesh, {.blockers = {"wall"}}), weather, options).sums.at(0);
        EXPECT_NEAR(floor.sun_hours, 2 * (1 - shaded * (1 - passed)), 0.03);
        EXPECT_NEAR(floor.sun_hours_in_sight, passed > 0 ? 2 : 2 * (1 - shaded), 0.03);
        EXPECT_NEAR(floor.direct, std::sin(altitude / radian) * (1 - shaded * (1 - passed)), 0.015);
        EXPECT_EQ(floor.diffuse + floor.reflected, 0);
    }
}

TEST_P(Shade, ATrapezoidIsSampledEvenlyFromAnyCorner) {
    const Weather weather = one_sun(9);
    const auto [azimuth, altitude] = sun_position(weather.location, weather.steps[0].middle);
    const double shadow = std::sin(azimuth / radian) / std::tan(altitude / radian);
    std::vector<Vec3> corners{{0, 0, 0}, {0, 1, 0}, {-2, 3, 0}, {-2, 0, 0}};
    for (std::size_t first = 0; first < corners.size(); ++first) {
        Mesh mesh;
        add_face(mesh, "floor", corners);
        add_face(mesh, "wall", {{0, -9, 0}, {0, 9, 0}, {0, 9, 1}, {0, -9, 1}});
        const auto found = solar_exposure(engine(), Scene(mesh, {.blockers = {"wall"}}), weather,
                                          {.reflections = false, .resolution = 2, .samples = 8192});
        EXPECT_NEAR(found.sums.at(0).sun_hours / 2, 1 - (shadow + shadow * shadow / 2) / 4, 0.01) << first;
        std::rotate(corners.begin(), corners.begin() + 1, corners.end());
    }
}

// All of a sphere's inside is lit alike. The bowl has so many faces that most get only some of their rays.
TEST(Reflections, InAFineMeshOfABowlMeetTheClosedForm) {
    constexpr int steps = 250;
    const auto corner = [](int ring, int step) {
        const double depth = 1 - static_cast<double>(ring) / steps;
        const double turn = 360.0 / radian * step / steps;
        return to_array(Vec(std::sqrt(1 - depth * depth) * Vec2(std::cos(turn), std::sin(turn)), -depth));
    };
    Mesh mesh;
    for (int i = 0; i < steps * steps; ++i) {
        const auto [ring, step] = std::div(i, steps);
        std::vector corners{corner(ring, step), corner(ring + 1, step), corner(ring + 1, step + 1)};
        if (ring > 0) corners.push_back(corner(ring, step + 1));
        add_face(mesh, "bowl", corners);
    }
    const Scene scene(mesh);
    Weather weather;
    weather.steps = {{{2001, 6, 21, 12}, 1, 0, 1000}};
    const SolarOptions options{.sensors = {{{{0.2, 0, -0.01}, {0, 0, -1}}}},
                               .sky_model = SkyModel::uniform,
                               .reflectance = {{"bowl", 0.8}}};
    for (const EngineKind kind : {EngineKind::ray, EngineKind::embree}) {
        Engine engine({.engine = kind});
        EXPECT_NEAR(solar_exposure(engine, scene, weather, options).sums.at(0).total(),
                    0.8 * 0.5 / (1 - 0.8 * 0.5), 0.005);
    }
}

// No single picture of this site could give the tiles a pixel.
TEST_P(Shade, SmallFacesFarApartInALargeSite) {
    Mesh mesh;
    add_level(mesh, "field", {-2000, 2000}, {-2000, 2000}, 0, Looks::up);
    for (const double x : {-900.0, 1500.0})
        add_level(mesh, "tile" + std::to_string(x), {x, x + 0.5}, {x, x + 0.5}, 1, Looks::up);
    add_level(mesh, "lid", {1400, 1500.25}, {1400, 1600}, 1.01, Looks::up);
    const Weather noon = one_sun(12, 23.44);
    const auto found = solar_exposure(engine(), Scene(mesh, {.blockers = {"lid"}}), noon,
                                      {.reflections = false, .resolution = 2, .samples = 8192});
    EXPECT_NEAR(found.sums.at(1).direct, 1, 0.01);
    EXPECT_NEAR(found.sums.at(2).direct, 0.5, 0.01);
    for (const std::string& line : found.report.fallbacks)
        EXPECT_EQ(line.find("Embree"), std::string::npos) << line;
}

TEST_P(Shade, AThinWallIsLitOnItsSunnySideAlone) {
    Mesh mesh;
    add_box(mesh, "wall", {0, 0, 0}, {1e-4, 10, 10}, Facing::outward);
    const auto sums = solar_exposure(engine(),
                                     Scene(transformed(mesh,
                                                       [](Vec3 p) {
                                                           return Vec3{p[0] + 0.1 * p[1], p[1], p[2]};
                                                       })),
                                     one_sun(9), {.reflections = false, .resolution = 2})
                          .sums;
    EXPECT_EQ(sums.at(0).sun_hours, 0);
    EXPECT_NEAR(sums.at(1).sun_hours, 2, 0.01);
}

TEST_P(Shade, StopsOnRequestAndGoesOnAfterwards) {
    const Scene scene(scenes::district(1));
    const std::stop_source source;
    SolarOptions options{.reflections = false,
                         .resolution = 2,
                         .samples = 1,
                         .progress = [&](double) { source.request_stop(); },
                         .stop = source.get_token()};
    expect_error(ErrorCode::cancelled, {},
                 [&] { std::ignore = solar_exposure(engine(), scene, one_sun(9), options); });
    std::vector<double> shares;
    options.stop = {};
    options.progress = [&](double share) { shares.push_back(share); };
    EXPECT_EQ(solar_exposure(engine(), scene, one_sun(9), options).sums.size(), 784U);
    EXPECT_TRUE(std::is_sorted(shares.begin(), shares.end()));
    EXPECT_EQ(shares.back(), 1);
}

INSTANTIATE_TEST_SUITE_P(, Shade, testing::ValuesIn(OnEveryEngine::all()), OnEveryEngine::name);

std::vector<double> totals_of(const SolarExposure& exposure) {
    std::vector<double> totals;
    for (const Irradiation& sum : exposure.sums) totals.push_back(sum.total() + sum.sun_hours);
    return totals;
}

const SolarOptions rough{.reflections = false, .resolution = 6, .samples = 8};
const Weather morning = [] {
    Weather weather = one_sun(7);
    weather.steps.push_back({{2001, 6, 21, 10}, 1, 800, 150});
    return weather;
}();

class ShadePaths : public OnEveryPath {};

TEST_P(ShadePaths, CountTheSamePixels) {
    const Scene scene(scenes::district(1));
    Engine plain({.reduce = Reduce::openmp});
    Engine engine(GetParam().options());
    EXPECT_EQ(totals_of(solar_exposure(engine, scene, morning, rough)),
              totals_of(solar_exposure(plain, scene, morning, rough)));
}

INSTANTIATE_TEST_SUITE_P(, ShadePaths, testing::ValuesIn(OnEveryPath::all()), OnEveryPath::name);

TEST(ShadeFaults, LostWorkIsDoneAgain) {
    const Scene scene(scenes::district(1));
    for (const EngineOptions& options : {EngineOptions{.engine = EngineKind::ray},
                                         {.transport = Transport::host, .reduce = Reduce::opencl}}) {
        Engine engine(options);
        const std::vector<double> clean = totals_of(solar_exposure(engine, scene, morning, rough));
        for (const char* kind : {"drop_launch", "halve_launch", "kill_queue", "drop_read", "drop_write"}) {
            for (const int after : {0, 1}) {
                layer::control().faults_fired = 0;
                layer::control().fault = {.kind = kind, .after = after, .times = 1};
                const SolarExposure result = solar_exposure(engine, scene, morning, rough);
                EXPECT_EQ(totals_of(result), clean) << kind << " after " << after;
                EXPECT_EQ(layer::control().faults_fired, 1) << kind << " after " << after;
            }
        }
    }
}

TEST(ShadeFaults, WrongCodeForGlassFailsTheSelfTest) {
    SolarOptions options = rough;
    options.glass = {{"cube_z1", 0.7}};
    for (const char* code : {"was_mirrored |= !passes;", "pane.passed += 0.5f * through;",
                             "if (passed > LEAST_SEEN)", "if (place.x >= second)"}) {
        layer::control().fault = {.kind = "edit_code", .old_code = code, .new_code = ""};
        Engine engine({.engine = EngineKind::ray});
        expect_error(ErrorCode::path_failed, {"self-test"},
                     [&] { std::ignore = solar_exposure(engine, Scene(unit_cube()), morning, options); });
    }
}

TEST(ShadeFaults, WrongCodeFailsTheSelfTest) {
    layer::control().fault = {
        .kind = "edit_code", .old_code = "passed *= specular_at", .new_code = "passed += 0 * specular_at"};
    Engine engine({.engine = EngineKind::ray});
    expect_error(ErrorCode::path_failed, {"self-test"},
                 [&] { std::ignore = solar_exposure(engine, Scene(unit_cube()), morning, rough); });
}

}  // namespace
}  // namespace nusselt::test
