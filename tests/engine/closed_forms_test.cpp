// Expected values are closed forms; docs/accuracy.md names them.
#include "support/paths.hpp"

#include <cmath>
#include <numbers>

namespace nusselt::test {
namespace {

constexpr double allowed_error = 1e-3;

class ClosedForms : public OnEveryEngine {
protected:
    static FormFactors factors(const Mesh& mesh, int samples = 256, int resolution = 128) {
        return engine().form_factors(
            Scene(mesh), {.by = GroupBy::object, .resolution = like(resolution), .samples = samples});
    }

    static double from_origin(const Mesh& mesh) {
        const FactorOptions options{
            .by = GroupBy::object, .sensors = {{{{0, 0, 0}, {0, 0, 1}}}}, .resolution = 512};
        return engine().form_factors(Scene(mesh), options).matrix.at(0, 0);
    }

    // The errors go into the XML report, from which docs/accuracy.md has them.
    static void expect_near(const std::string& what, double value, double exact) {
        RecordProperty(what, testing::PrintToString(static_cast<float>(value - exact)));
        EXPECT_NEAR(value, exact, allowed_error) << what;
    }
};

Mesh parallel(Range x, Range y, Range other_x, Range other_y, double distance) {
    Mesh mesh;
    add_level(mesh, "lower", x, y, 0, Looks::up);
    add_level(mesh, "upper", other_x, other_y, distance, Looks::down);
    return mesh;
}

Mesh perpendicular(double length, double width, double height) {
    Mesh mesh;
    add_level(mesh, "floor", {0, length}, {0, width}, 0, Looks::up);
    add_upright(mesh, "wall", {0, length}, {0, height});
    return mesh;
}

Mesh shapiro(double plate_height) {
    Mesh mesh = parallel(unit, unit, unit, unit, 1);
    add_level(mesh, "plate_below", {0.25, 0.75}, {0.25, 0.75}, plate_height, Looks::down);
    add_level(mesh, "plate_above", {0.25, 0.75}, {0.25, 0.75}, plate_height, Looks::up);
    return mesh;
}

Mesh discs(double lower_radius, int corners) {
    Mesh mesh;
    std::vector<Vec3> lower;
    std::vector<Vec3> upper;
    for (int i = 0; i < corners; ++i) {
        const double angle = 2 * std::numbers::pi * i / corners;
        lower.push_back({lower_radius * std::cos(angle), lower_radius * std::sin(angle), 0});
        upper.push_back({std::cos(angle), -std::sin(angle), 1});
    }
    add_face(mesh, "lower", lower);
    add_face(mesh, "upper", upper);
    return mesh;
}

TEST_P(ClosedForms, ParallelRectangles) {
    expect_near("squares", factors(parallel(unit, unit, unit, unit, 1)).matrix.at(0, 1), opposite);
    expect_near("close", factors(parallel(unit, unit, unit, unit, 0.01), 1024).matrix.at(0, 1), 0.9804166029);
    const double far = factors(parallel(unit, unit, unit, unit, 10)).matrix.at(0, 1);
    expect_near("far", far, 0.0031620568);
    EXPECT_NEAR(far, 0.0031620568, 1.5e-4);
    expect_near("strips", factors(parallel({0, 10}, {0, 0.1}, {0, 10}, {0, 0.1}, 1)).matrix.at(0, 1),
                0.0467083533);
    expect_near("offset", factors(parallel(unit, unit, {0.5, 3.5}, {1, 3}, 2)).matrix.at(0, 1), 0.1185767500);
}

TEST_P(ClosedForms, PerpendicularRectangles) {
    expect_near("squares", factors(perpendicular(1, 1, 1)).matrix.at(0, 1), adjacent);
    expect_near("unequal", factors(perpendicular(1, 2, 0.5)).matrix.at(0, 1), 0.0786502705);
    expect_near("strip", factors(perpendicular(10, 0.1, 1)).matrix.at(0, 1), 0.4706004156);
}

TEST_P(ClosedForms, Tetrahedron) {
    const std::array<double, 12> positions{1, 1, 1, 1, -1, -1, -1, 1, -1, -1, -1, 1};
    const std::array<std::uint32_t, 12> indices{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    const auto result = engine().form_factors(Scene::from_triangles(positions, indices),
                                              {.resolution = like(128), .samples = 256});
    for (std::size_t i = 0; i < 4; ++i) {
        for (std::size_t j = 0; j < 4; ++j)
            EXPECT_NEAR(result.matrix.at(i, j), i == j ? 0 : 1.0 / 3, allowed_error);
    }
    expect_near("first", result.matrix.at(0, 1), 1.0 / 3);
}

TEST_P(ClosedForms, PointUnderRectangle) {
    const auto under = [](Range side) {
        Mesh mesh;
        add_level(mesh, "above", side, side, 1, Looks::down);
        return from_origin(mesh);
    };
    expect_near("corner", under(unit), 0.1385316060);
    expect_near("centre", under({-0.5, 0.5}), 0.2394564705);
    expect_near("hemicube_top", under({-1, 1}), 0.5541264240);
}

TEST_P(ClosedForms, ShapirosObstructedSquares) {
    const SparseMatrix matrix = factors(shapiro(0.75)).matrix;
    expect_near("1_2", matrix.at(0, 1), 0.1156206021);
    expect_near("2_1", matrix.at(1, 0), 0.1156206021);
    expect_near("1_3", matrix.at(0, 2), 0.0842042936);
    expect_near("3_1", matrix.at(2, 0), 0.3368171743);
    expect_near("2_4", matrix.at(1, 3), 0.1986131808);
    expect_near("4_2", matrix.at(3, 1), 0.7944527233);
    expect_near("plate_in_the_middle", factors(shapiro(0.5)).matrix.at(0, 1), 0.0995062946);
}

TEST_P(ClosedForms, Discs) {
    const double coarse = factors(discs(1, 12), 1024, 64).matrix.at(0, 1);
    const double fine = factors(discs(1, 128), 1024, 64).matrix.at(0, 1);
    expect_near("equal", fine, 0.3819660113);
    EXPECT_GT(std::abs(coarse - 0.3819660113), 5 * std::abs(fine - 0.3819660113));
    expect_near("unequal", factors(discs(0.5, 128), 1024, 64).matrix.at(0, 1), 0.4688711259);
}

TEST_P(ClosedForms, PointToSphere) {
    const auto to_sphere = [](double x, int bands) {
        Mesh mesh;
        add_sphere(mesh, "ball", {x, 0, 2}, 1, bands, Facing::outward);
        return from_origin(mesh);
    };
    expect_near("on_axis", to_sphere(0, 64), 0.25);
    expect_near("off_axis", to_sphere(1, 64), 0.1788854382);
    EXPECT_GT(std::abs(to_sphere(0, 8) - 0.25), 5 * std::abs(to_sphere(0, 32) - 0.25));
}

TEST_P(ClosedForms, ConcentricSpheres) {
    Mesh mesh;
    add_sphere(mesh, "inner", {0, 0, 0}, 1, 16, Facing::outward);
    add_sphere(mesh, "outer", {0, 0, 0}, 2, 16, Facing::inward);
    const auto result = factors(mesh, 3, 64);
    expect_near("inner_outer", result.matrix.at(0, 1), 1);
    expect_near("outer_inner", result.matrix.at(1, 0), 0.25);
    expect_near("outer_outer", result.matrix.at(1, 1), 0.75);
    EXPECT_LT(result.backface[1], 1e-6);
}

// The middle stretch of a long street; the rest only shades.
TEST_P(ClosedForms, StreetCanyon) {
    for (const double h : {0.5, 1.0, 2.0}) {
        Mesh mesh;
        const auto add_stretch = [&](const std::string& name, Range y) {
            add_level(mesh, name + "floor", unit, y, 0, Looks::up);
            add_face(mesh, name + "wall", {{0, y.low, 0}, {0, y.high, 0}, {0, y.high, h}, {0, y.low, h}});
        };
        add_stretch("", {-0.5, 0.5});
        add_stretch("far_", {-100, -0.5});
        add_stretch("far_", {0.5, 100});
        add_face(mesh, "far_side", {{1, -100, 0}, {1, -100, h}, {1, 100, h}, {1, 100, 0}});
        const Scene scene(mesh, {.blockers = {"far_*"}});
        const auto means =
            engine().sky_factors(scene, {.resolution = like(128), .samples = 64}).sky_view_factors;
        const auto point =
            engine().sky_factors(scene, {.sensors = {{{{0.5, 0, 0}, {0, 0, 1}}}}, .resolution = 512});
        const std::string height = std::to_string(static_cast<int>(10 * h));
        expect_near("centre_" + height, point.sky_view_factors[0], 1 / std::sqrt(1 + 4 * h * h));
        expect_near("floor_" + height, means[0], std::sqrt(1 + h * h) - h);
        expect_near("wall_" + height, means[1], (1 + h - std::sqrt(1 + h * h)) / (2 * h));
    }
}

TEST_P(ClosedForms, TiltedPlane) {
    for (const int degrees : {0, 30, 90}) {
        const double c = std::cos(degrees * std::numbers::pi / 180);
        const double s = std::sin(degrees * std::numbers::pi / 180);
        Mesh mesh;
        add_face(mesh, "plane", {{0, 0, 0}, {1, 0, 0}, {1, c, s}, {0, c, s}});
        const auto sky = engine().sky_factors(Scene(mesh), {.resolution = like(128), .samples = 64});
        expect_near("tilt_" + std::to_string(degrees), sky.sky_view_factors[0], (1 + c) / 2);
    }
}

TEST_P(ClosedForms, ErrorFallsAsEffortRises) {
    const Scene cube(unit_cube());
    double before = 1;
    for (const auto& [resolution, samples] : {std::pair{8, 1}, {24, 9}, {64, 144}}) {
        const double error =
            cube_error(engine().form_factors(cube, {.resolution = resolution, .samples = samples}));
        RecordProperty("resolution_" + std::to_string(resolution),
                       testing::PrintToString(static_cast<float>(error)));
        EXPECT_LT(error, before / 3) << resolution;
        before = error;
    }
}

TEST_P(ClosedForms, CubeWithDefaults) {
    const double error = cube_error(engine().form_factors(Scene(unit_cube())));
    RecordProperty("worst", testing::PrintToString(static_cast<float>(error)));
    EXPECT_LT(error, 2e-3);
}

INSTANTIATE_TEST_SUITE_P(, ClosedForms, testing::ValuesIn(OnEveryEngine::all()), OnEveryEngine::name);

}  // namespace
}  // namespace nusselt::test
