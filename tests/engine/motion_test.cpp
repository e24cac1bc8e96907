// A scene that has moved must give the factors of one that was built so, and the closed forms where they
// exist.
#include "engine/faults.hpp"

namespace nusselt::test {
namespace {

Transform shift(double x, double y, double z) {
    return {1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z, 0, 0, 0, 1};
}

// About the vertical, and then shifted.
Transform turn(double angle, double x, double y, double z) {
    return {std::cos(angle),
            -std::sin(angle),
            0,
            x,
            std::sin(angle),
            std::cos(angle),
            0,
            y,
            0,
            0,
            1,
            z,
            0,
            0,
            0,
            1};
}

// The unit cube from inside, with what `add` makes in it, placed by a transform.
Mesh furnished(const std::function<void(Mesh&)>& add, const Transform& m = shift(0, 0, 0)) {
    Mesh mesh = unit_cube();
    const std::size_t still = mesh.positions.size();
    add(mesh);
    for (Vec3& point : std::span(mesh.positions).subspan(still)) {
        const Vec3 p = point;
        for (std::size_t i = 0; i < 3; ++i)
            point[i] = m[4 * i] * p[0] + m[4 * i + 1] * p[1] + m[4 * i + 2] * p[2] + m[4 * i + 3];
    }
    return mesh;
}

void add_crate(Mesh& mesh) {
    add_box(mesh, "crate", {0.1, 0.1, 0.1}, {0.3, 0.2, 0.4}, Facing::outward);
}

void add_rug(Mesh& mesh) {
    add_level(mesh, "rug", {0.1, 0.6}, {0.1, 0.6}, 0.1, Looks::up);
}

class Moving : public OnEveryEngine {
protected:
    static FactorOptions effort(GroupBy by = GroupBy::object) {
        return {.by = by, .resolution = like(32), .samples = 64};
    }

    // Returns whether only the object was prepared again.
    static bool expect_like_fresh(PreparedScene& prepared, const Mesh& fresh,
                                  const FactorOptions& options = effort()) {
        const FormFactors moved = prepared.form_factors(options);
        FactorOptions many = options;
        many.resolution = 16;
        const FormFactors known = Engine({.engine = EngineKind::embree}).form_factors(Scene(fresh), many);
        EXPECT_EQ(moved.column_names, known.column_names);
        double worst = 0;
        for (std::size_t i = 0; i < known.rows.size(); ++i) {
            EXPECT_NEAR(moved.rows[i].area, known.rows[i].area, 1e-6) << known.rows[i].name;
            for (std::size_t axis = 0; axis < 3; ++axis)
                EXPECT_NEAR(moved.rows[i].centroid[axis], known.rows[i].centroid[axis], 1e-4);
            worst = worse(worst, std::abs(moved.backface[i] - known.backface[i]));
            worst = worse(worst, std::abs(moved.escaped[i] - known.escaped[i]));
            for (std::size_t j = 0; j < known.rows.size(); ++j)
                worst = worse(worst, std::abs(moved.matrix.at(i, j) - known.matrix.at(i, j)));
        }
        EXPECT_LT(worst, GetParam() == EngineKind::raster ? 0.04 : 0.015);
        return !mentions(moved.report, "prepared again");
    }
};

TEST_P(Moving, AnObjectGivesTheFactorsOfAFreshScene) {
    PreparedScene prepared = engine().prepare(Scene(furnished(add_crate)));
    const Transform stretch{2, 0, 0, 0, 0, 1, 0, 0.3, 0, 0, 0.5, 0.5, 0, 0, 0, 1};
    for (const Transform& transform :
         {shift(0.5, 0.1, 0.3), turn(0.7, 0.4, 0.2, 0.1), stretch, shift(0, 0, 0), shift(5, 0, 0)}) {
        prepared.set_transform("crate*", transform);
        EXPECT_TRUE(expect_like_fresh(prepared, furnished(add_crate, transform)));
    }
}

TEST_P(Moving, AnObjectMayRestAgainstOthers) {
    PreparedScene prepared = engine().prepare(Scene(furnished(add_crate)));
    for (const Transform& transform : {turn(0.3, 0.4, 0.2, -0.1), shift(-0.1, -0.1, -0.1)}) {
        prepared.set_transform("crate*", transform);
        EXPECT_TRUE(expect_like_fresh(prepared, furnished(add_crate, transform)));
    }
    const auto add_two = [](Mesh& mesh, double lift) {
        add_box(mesh, "lower", {0.2, 0.2, lift}, {0.5, 0.5, 0.2}, Facing::outward);
        add_box(mesh, "upper", {0.3, 0.3, 0.2 + 2 * lift}, {0.3, 0.3, 0.2}, Facing::outward);
    };
    PreparedScene stack = engine().prepare(Scene(furnished([&](Mesh& mesh) { add_two(mesh, 0.1); })));
    stack.set_transform("lower*", shift(0, 0, -0.1));
    stack.set_transform("upper*", shift(0, 0, -0.2));
    // 64 hemicubes cannot tell how much of the lower top is covered.
    const FactorOptions finer{.by = GroupBy::object, .resolution = like(32), .samples = 400};
    EXPECT_TRUE(expect_like_fresh(stack, furnished([&](Mesh& mesh) { add_two(mesh, 0); }), finer));
}

TEST_P(Moving, FacesThatCoincideOnOneSideAreSettledAfresh) {
    PreparedScene prepared = engine().prepare(Scene(furnished(add_rug)));
    prepared.set_transform("rug", shift(0.1, 0, -0.1));
    EXPECT_FALSE(expect_like_fresh(prepared, furnished(add_rug, shift(0.1, 0, -0.1))));
    EXPECT_NEAR(prepared.form_factors(effort()).rows[4].area, 0.75, 1e-9);
    prepared.set_transform("rug", shift(0.1, 0, 0.3));
    EXPECT_TRUE(expect_like_fresh(prepared, furnished(add_rug, shift(0.1, 0, 0.3))));

    const auto add_pillar = [](Mesh& mesh) {
        add_box(mesh, "pillar", {0.1, 0.1, 0}, {0.2, 0.2, 1}, Facing::outward);
    };
    PreparedScene wedged = engine().prepare(Scene(furnished(add_pillar)));
    wedged.set_transform("pillar*", shift(0.3, 0.2, 0));
    EXPECT_FALSE(expect_like_fresh(wedged, furnished(add_pillar, shift(0.3, 0.2, 0))));
}

TEST_P(Moving, WhatIsHiddenKeepsItsRowsAndBlocksNothing) {
    const Mesh mesh = furnished([](Mesh& room) {
        add_sphere(room, "ball", {0.5, 0.5, 0.5}, 0.3, 4, Facing::outward);
    });
    PreparedScene prepared = engine().prepare(Scene(mesh));
    const FactorOptions options{.by = GroupBy::object, .resolution = like(64), .samples = 64};
    prepared.set_visible("ball", false);
    for (const FormFactors& hidden :
         {prepared.form_factors(options), engine().form_factors(prepared.scene(), options)}) {
        EXPECT_LT(cube_error(hidden), 4e-3);
        EXPECT_EQ(hidden.rows.at(6).area, 0);
        EXPECT_EQ(hidden.matrix.row_starts[7], hidden.matrix.row_starts[6]);
    }
    prepared.set_visible("ball", true);
    EXPECT_TRUE(
        expect_like_fresh(prepared, mesh, {.by = GroupBy::object, .resolution = like(32), .samples = 32}));
    prepared.set_visible("*", false);
    EXPECT_EQ(
        prepared.form_factors({.sensors = {{{{0.5, 0.5, 0.1}, {0, 0, 1}}}}, .resolution = 8}).escaped.at(0),
        1);
}

TEST_P(Moving, StoredRaysFollowAMove) {
    Mesh mesh;
    add_level(mesh, "lower", unit, unit, 0, Looks::up);
    add_level(mesh, "upper", unit, unit, 1.1, Looks::down);
    PreparedScene prepared = engine().prepare(Scene(mesh));
    const auto gathered = [&] {
        return prepared.apply(std::array{0.0, 1.0}, 1, effort(), Rays::stored).y[0];
    };
    prepared.set_transform("upper", shift(0, 0, 0.1));
    EXPECT_LT(gathered(), opposite - 0.03);
    prepared.set_transform("upper", shift(0, 0, -0.1));
    EXPECT_NEAR(gathered(), opposite, 6e-3);
    prepared.set_visible("upper", false);
    EXPECT_EQ(gathered(), 0);
}

INSTANTIATE_TEST_SUITE_P(, Moving, testing::ValuesIn(OnEveryEngine::all()), OnEveryEngine::name);

TEST(Motion, KeepsTheNumbersOfPatchesWhenItScalesAndMirrors) {
    Mesh mesh;
    add_level(mesh, "lower", unit, unit, 0, Looks::up);
    add_level(mesh, "upper", {0, 0.5}, {0, 0.5}, 3, Looks::up);
    const Scene scene(mesh, {.max_edge = 0.5});
    Engine engine;
    PreparedScene prepared = engine.prepare(scene);
    prepared.set_transform("upper", {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1, 4, 0, 0, 0, 1});
    EXPECT_NEAR(prepared.form_factors({.by = GroupBy::object}).matrix.at(1, 0), opposite, 1e-3);
    EXPECT_NEAR(prepared.form_factors({.by = GroupBy::object, .tolerance = 1e-7}).matrix.at(0, 1), opposite,
                1e-7);
    PreparedScene again = engine.prepare(prepared.scene());
    again.set_transform("lower", shift(0, 0, 0));
    EXPECT_EQ(again.form_factors({.by = GroupBy::patch, .samples = 1}).rows.size(), 5U);
}

TEST(Motion, APatternMayNameAPartOfWhatMovedBefore) {
    PreparedScene prepared = Engine().prepare(Scene(furnished(add_crate)));
    prepared.set_transform("crate*", shift(0.2, 0, 0));
    prepared.set_visible("crate_z1", false);
    prepared.set_transform("crate*", shift(0.4, 0, 0));
    EXPECT_EQ(prepared.form_factors({.samples = 1}).rows[11].area, 0);
    prepared.set_visible("crate*", true);
    EXPECT_NEAR(prepared.form_factors({.samples = 1}).rows[11].centroid[0], 0.65, 1e-12);
}

TEST(Motion, RefusesWhatIsNoTransformAndChangesNothing) {
    PreparedScene prepared = Engine().prepare(Scene(unit_cube()));
    const auto expect_refused = [&](const char* pattern, const Transform& transform, const char* cause) {
        expect_error(ErrorCode::bad_input, {pattern, cause},
                     [&] { prepared.set_transform(pattern, transform); });
    };
    expect_refused("sofa", shift(1, 0, 0), "no object");
    expect_refused("*0", shift(NAN, 0, 0), "not a number");
    expect_refused("*0", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1}, "row after row");
    expect_refused("*0", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}, "flattens");
    EXPECT_LT(cube_error(prepared.form_factors()), 1e-3);
}

TEST(DriverFaults, DoNotLeaveAnObjectWhereItWas) {
    PreparedScene prepared = Engine({.engine = EngineKind::ray}).prepare(Scene(furnished(add_crate)));
    const FactorOptions options{.resolution = 8, .samples = 1};
    prepared.set_transform("crate*", shift(0.5, 0.5, 0.3));
    const FormFactors clean = prepared.form_factors(options);
    for (int after = 0; after < 4; ++after) {
        prepared.set_transform("crate*", shift(0, 0, 0));
        std::ignore = prepared.form_factors(options);
        prepared.set_transform("crate*", shift(0.5, 0.5, 0.3));
        control().fault = {.kind = "drop_write", .after = after, .times = 1};
        const FormFactors result = prepared.form_factors(options);
        control().fault = {};
        EXPECT_EQ(result.matrix.values, clean.matrix.values) << after;
    }
    EXPECT_EQ(control().faults_fired, 4);
}

}  // namespace
}  // namespace nusselt::test
