#include "support/paths.hpp"

#include <cmath>
#include <thread>

namespace nusselt::test {
namespace {

class Interface : public OnEveryEngine {
protected:
    const Scene cube_{unit_cube()};
    const FactorOptions quick_{.resolution = 32, .samples = 16};
};

TEST_P(Interface, StreamedRowsAreTheMatrix) {
    Mesh mesh = unit_cube();
    add_face(mesh, "line", {{0, 0, 0}, {1, 0, 0}, {1, 0, 0}});
    add_level(mesh, "shelf", {0.2, 0.7}, {0.2, 0.7}, 0.5, Looks::up);
    const Scene scene(mesh);
    const auto stored = engine().form_factors(scene, quick_);
    std::size_t next = 0;
    const Report report = engine().for_each_row(
        scene,
        [&](const Row& row) {
            EXPECT_EQ(row.index, next++);
            EXPECT_EQ(row.columns.size(),
                      stored.matrix.row_starts[row.index + 1] - stored.matrix.row_starts[row.index]);
            EXPECT_TRUE(std::is_sorted(row.columns.begin(), row.columns.end()));
            double sum = row.escaped + row.backface;
            for (std::size_t i = 0; i < row.columns.size(); ++i) {
                EXPECT_EQ(row.factors[i], stored.matrix.at(row.index, row.columns[i]));
                sum += row.factors[i];
            }
            EXPECT_NEAR(sum, row.index == 6 ? 0 : 1, 1e-15);
        },
        quick_);
    EXPECT_EQ(next, 8U);
    EXPECT_EQ(report.patches, 8U);
    EXPECT_EQ(report.views, 7U * 16);
    EXPECT_EQ(report.warnings.size(), 1U);
    EXPECT_GT(report.seconds.at("total"), 0);
}

TEST_P(Interface, MergedRowsAreAreaWeightedMeans) {
    Mesh mesh = unit_cube();
    mesh.materials = {{"wall"}, {"slab"}};
    mesh.face_materials = {0, 0, 0, 0, 1, 1};
    const Scene scene(mesh, {.max_edge = 0.4});
    FactorOptions options{.by = GroupBy::material, .resolution = like(64), .samples = 16};
    const auto by_material = engine().form_factors(scene, options);
    ASSERT_EQ(by_material.column_names, (std::vector<std::string>{"wall", "slab"}));
    EXPECT_EQ(by_material.report.views, 54U * 16);
    EXPECT_NEAR(by_material.matrix.at(0, 0), opposite + 2 * adjacent, 1e-3);
    EXPECT_NEAR(by_material.matrix.at(1, 0), 4 * adjacent, 1e-3);
    options.by = GroupBy::face;
    EXPECT_LT(cube_error(engine().form_factors(scene, options)), 1e-3);

    options.by = GroupBy::patch;
    const auto by_patch = engine().form_factors(scene, options);
    ASSERT_EQ(by_patch.rows.size(), 54U);
    double across = 0;
    for (std::size_t i = 0; i < 9; ++i) {
        for (std::size_t j = 9; j < 18; ++j) across += by_patch.rows[i].area * by_patch.matrix.at(i, j);
    }
    EXPECT_NEAR(across, opposite, 1e-3);
}

TEST_P(Interface, TheSeedDecidesTheBytes) {
    const auto first = engine().form_factors(cube_, quick_);
    expect_same_bits(first, Engine({.engine = GetParam()}).form_factors(cube_, quick_));
    FactorOptions other = quick_;
    other.seed = 1;
    EXPECT_NE(first.matrix.values, engine().form_factors(cube_, other).matrix.values);
}

TEST_P(Interface, ProgressRisesToOneOnTheCallingThread) {
    std::vector<double> seen;
    const auto note = [&seen, caller = std::this_thread::get_id()](double progress) {
        EXPECT_EQ(std::this_thread::get_id(), caller);
        seen.push_back(progress);
    };
    std::ignore = engine().form_factors(cube_, {.resolution = 8, .samples = 1000, .progress = note});
    EXPECT_GT(seen.size(), 2U);
    EXPECT_TRUE(std::is_sorted(seen.begin(), seen.end()));
    EXPECT_EQ(seen.front(), 0);
    EXPECT_EQ(seen.back(), 1);
}

TEST_P(Interface, StopsOnRequestAndStaysUsable) {
    const auto before = engine().form_factors(cube_, quick_);
    std::stop_source source;
    double reached = 0;
    const auto stop_early = [&](double progress) {
        reached = progress;
        if (progress > 0) source.request_stop();
    };
    const FactorOptions options{
        .resolution = 32, .samples = 100000, .progress = stop_early, .stop = source.get_token()};
    expect_error(ErrorCode::cancelled, {}, [&] { std::ignore = engine().form_factors(cube_, options); });
    EXPECT_GT(reached, 0);
    EXPECT_LT(reached, 0.5);
    expect_same_bits(before, engine().form_factors(cube_, quick_));
}

TEST_P(Interface, ExceptionsOfTheSinkPassThrough) {
    const auto before = engine().form_factors(cube_, quick_);
    const auto refuse = [](const Row&) { throw std::logic_error("mine"); };
    EXPECT_THROW(engine().for_each_row(cube_, refuse, {.resolution = 32, .samples = 1000}), std::logic_error);
    expect_same_bits(before, engine().form_factors(cube_, quick_));
}

TEST_P(Interface, MovesToAnotherThread) {
    const auto before = engine().form_factors(cube_, quick_);
    std::thread([&, moved = Engine({.engine = GetParam(),
                                    .context = GetParam() == EngineKind::raster
                                                   ? GlContext::egl
                                                   : GlContext::automatic})]() mutable {
        expect_same_bits(before, moved.form_factors(cube_, quick_));
    }).join();
}

TEST_P(Interface, RefusesBadOptions) {
    const auto refuses = [&](const std::string& piece, const FactorOptions& options) {
        expect_error(ErrorCode::bad_input, {piece},
                     [&] { std::ignore = engine().form_factors(cube_, options); });
    };
    refuses("even", {.resolution = 33});
    refuses("4096", {.resolution = 5000});
    refuses("samples", {.samples = 0});
    refuses("sensor 2", {.sensors = {{{{0, 0, 0}, {0, 0, 1}}, {{0, 0, 0}, {0, 0, 0}}}}});
    refuses("sensor 1", {.sensors = {{{{std::nan(""), 0, 0}, {0, 0, 1}}}}});
    refuses("own coordinates", {.sensors = {{{{5e6, 0, 0}, {0, 0, 1}}}}});
    expect_error(ErrorCode::bad_input, {"subdivisions"},
                 [&] { std::ignore = engine().sky_factors(cube_, {.dome = SkyDome{0}}); });
    expect_error(ErrorCode::bad_input, {"no rows"},
                 [&] { std::ignore = engine().form_factors(Scene(unit_cube(), {.blockers = {"*"}})); });
    expect_error(ErrorCode::bad_input, {"(6, 0)"},
                 [&] { std::ignore = engine().form_factors(cube_, quick_).matrix.at(6, 0); });
}

TEST_P(Interface, ARangeOfRowsIsPartOfTheWhole) {
    const Scene room(scenes::benchmark_room(1));
    FactorOptions options{.resolution = 4};
    const auto whole = engine().form_factors(room, options);
    options.rows = {.first = 5, .end = 40, .step = 7};
    const auto part = engine().form_factors(room, options);
    ASSERT_EQ(part.matrix.row_count(), 5U);
    std::vector<std::size_t> indices;
    engine().for_each_row(
        room, [&](const Row& row) { indices.push_back(row.index); }, options);
    EXPECT_EQ(indices, (std::vector<std::size_t>{5, 12, 19, 26, 33}));
    for (std::size_t i = 0; i < indices.size(); ++i) {
        EXPECT_EQ(part.rows[i].name, whole.rows[indices[i]].name);
        for (std::size_t j = 0; j < 48; ++j) EXPECT_EQ(part.matrix.at(i, j), whole.matrix.at(indices[i], j));
    }
    options.rows = {.first = 48};
    EXPECT_EQ(engine().form_factors(room, options).matrix.row_count(), 0U);
}

TEST_P(Interface, BatchesAndThreadsChangeNoBit) {
    const Scene room(scenes::benchmark_room(3));
    for (const GroupBy by : {GroupBy::face, GroupBy::object}) {
        const FactorOptions options{.by = by, .resolution = 16, .samples = 2};
        const auto cramped =
            Engine({.engine = GetParam(), .threads = 1, .memory_budget = 40000}).form_factors(room, options);
        EXPECT_EQ(cramped.report.threads, 1);
        expect_same_bits(cramped, engine().form_factors(room, options));
    }
}

TEST_P(Interface, AppliesTheMatrixWithoutStoringIt) {
    // Two vectors: all ones, and a light on the floor.
    const std::vector<double> x{1, 0, 1, 0, 1, 0, 1, 0, 1, 2, 1, 0};
    // In a cube, a transposed matrix would pass.
    Mesh tall;
    add_box(tall, "box", {0, 0, 0}, {1, 1, 2}, Facing::inward);
    constexpr double ends = 0.0685895888;  // Unit squares two apart.
    const Product product = engine().apply(Scene(tall), x, 2, {.resolution = like(64), .samples = 233});
    ASSERT_EQ(product.y.size(), 12U);
    for (std::size_t row = 0; row < 6; ++row) {
        EXPECT_NEAR(product.y[2 * row], 1, 1e-6);
        EXPECT_NEAR(product.y[2 * row + 1], 2 * (row < 4 ? (1 - ends) / 8 : (row == 5 ? ends : 0)), 2e-3);
    }
    expect_error(ErrorCode::bad_input, {"12 values", "6 columns"},
                 [&] { std::ignore = engine().apply(cube_, x, 3); });
}

TEST_P(Interface, NoSensorsMeansNoRows) {
    const auto result = engine().form_factors(cube_, {.sensors = std::vector<Sensor>{}});
    EXPECT_EQ(result.matrix.row_count(), 0U);
    EXPECT_EQ(result.matrix.column_count, 6U);
}

INSTANTIATE_TEST_SUITE_P(, Interface, testing::ValuesIn(OnEveryEngine::all()), OnEveryEngine::name);

}  // namespace
}  // namespace nusselt::test
