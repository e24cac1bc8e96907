#include "engine/faults.hpp"

#include <numeric>
#include <set>

namespace nusselt::test {
namespace {

class PreparedScenes : public OnEveryEngine {
protected:
    static FactorOptions effort() { return {.resolution = like(64), .samples = 4}; }
};

std::vector<double> ramp(std::size_t size) {
    std::vector<double> x(size);
    for (std::size_t i = 0; i < size; ++i) x[i] = std::sin(static_cast<double>(i)) + 2;
    return x;
}

void expect_product(const std::vector<double>& y, const SparseMatrix& matrix, std::span<const double> x,
                    std::size_t vectors) {
    ASSERT_EQ(y.size(), matrix.row_count() * vectors);
    for (std::size_t i = 0; i < y.size(); ++i) {
        double sum = 0;
        for (std::size_t j = 0; j < matrix.column_count; ++j)
            sum += matrix.at(i / vectors, j) * x[j * vectors + i % vectors];
        ASSERT_NEAR(y[i], sum, 1e-12) << i;
    }
}

TEST_P(PreparedScenes, GiveAnyListOfRowsAsTheWholeMatrixHasThem) {
    const Scene scene(scenes::benchmark_room(1));
    FactorOptions options{.resolution = 16, .samples = 2};
    const FormFactors whole = engine().form_factors(scene, options);
    PreparedScene prepared = engine().prepare(scene);
    options.row_list = {40, 3, 3, 47, 0};
    const FormFactors listed = prepared.form_factors(options);
    ASSERT_EQ(listed.matrix.row_count(), 5U);
    for (std::size_t i = 0; i < 5; ++i) {
        const std::size_t row = (*options.row_list)[i];
        EXPECT_EQ(listed.rows[i].name, whole.rows[row].name);
        for (std::size_t j = 0; j < 48; ++j) EXPECT_EQ(listed.matrix.at(i, j), whole.matrix.at(row, j));
    }
    options.rows = {.first = 1, .step = 2};
    std::vector<std::size_t> indices;
    prepared.for_each_row([&](const Row& row) { indices.push_back(row.index); }, options);
    EXPECT_EQ(indices, (std::vector<std::size_t>{3, 47}));
    expect_error(ErrorCode::bad_input, {"row 48", "only 48"},
                 [&] { std::ignore = prepared.form_factors({.row_list = {{48}}}); });
}

TEST_P(PreparedScenes, TakeTurnsAndOutliveTheirEngine) {
    std::optional<Engine> own(std::in_place, EngineOptions{.engine = GetParam()});
    PreparedScene cube = own->prepare(Scene(unit_cube()));
    PreparedScene outside = own->prepare(Scene(unit_cube(), {.flip = {"*"}}));
    own.reset();
    for (int turn = 0; turn < 2; ++turn) {
        EXPECT_LT(cube_error(cube.form_factors({.resolution = like(64), .samples = 64})), 4e-3);
        EXPECT_EQ(outside.form_factors(effort()).escaped, std::vector<double>(6, 1));
    }
    // Under the middle of a square of side one, half a unit away.
    const FactorOptions sensor{.sensors = {{{{0.5, 0.5, 0.5}, {0, 0, 1}}}}};
    EXPECT_NEAR(cube.form_factors(sensor).matrix.at(0, 5), 0.5541264, 1e-3);
}

TEST_P(PreparedScenes, MultiplyAsTheMatrixDoes) {
    const Scene scene(scenes::benchmark_room(2), {.flip = {"*_z1"}});
    PreparedScene prepared = engine().prepare(scene);
    for (const auto& [options, vectors] :
         {std::pair<FactorOptions, std::size_t>{{.rows = {.step = 7}, .resolution = 16, .samples = 1}, 3},
          {{.by = GroupBy::object, .rows = {.step = 9}, .dome = SkyDome{}, .resolution = 2}, 1},
          {{.resolution = 8, .samples = 3, .seed = 4, .row_list = {{9, 2}}}, 5}}) {
        const SparseMatrix matrix = engine().form_factors(scene, options).matrix;
        const std::vector<double> x = ramp(matrix.column_count * vectors);
        expect_product(engine().apply(scene, x, vectors, options).y, matrix, x, vectors);
        for (int call = 0; call < 2; ++call) {
            const Product product = prepared.apply(x, vectors, options, Rays::stored);
            expect_product(product.y, matrix, x, vectors);
            EXPECT_TRUE(product.report.matrix.starts_with(std::to_string(matrix.row_count()) + " rows on"))
                << product.report.matrix;
        }
    }
}

TEST_P(PreparedScenes, AverageOutTheNoiseOfFreshRays) {
    PreparedScene prepared = engine().prepare(Scene(unit_cube()));
    const std::vector<double> ceiling{0, 0, 0, 0, 0, 1};
    std::vector<double> found(64);
    for (double& y : found)
        y = prepared.apply(ceiling, 1, {.resolution = like(32), .samples = 4, .row_list = {{4}}}).y.at(0);
    EXPECT_GT(std::set(found.begin(), found.end()).size(), 4U);
    EXPECT_NEAR(std::accumulate(found.begin(), found.end(), 0.0) / 64, opposite, 4e-3);
}

INSTANTIATE_TEST_SUITE_P(, PreparedScenes, testing::ValuesIn(OnEveryEngine::all()), OnEveryEngine::name);

TEST(DriverFaults, DoNotChangeAProduct) {
    Engine engine({.engine = EngineKind::ray, .memory_budget = small_budget});
    const std::vector<double> x = ramp(room().surface_count());
    const SparseMatrix matrix = engine.form_factors(room(), for_rays).matrix;
    std::ignore = engine.apply(room(), x, 1, for_rays);
    for (const Rays rays : {Rays::fresh, Rays::stored}) {
        for (layer::Fault fault : {layer::Fault{"drop_launch", "make_beams"},
                                   {"drop_launch", "trace"},
                                   {"drop_launch", "gather"},
                                   {"halve_launch", "trace"},

                                   {"drop_read"},
                                   {"drop_write"},
                                   {"kill_queue"}}) {
            // With the hits that the round before has kept, there would be nothing to trace.
            std::ignore = engine.prepare(room()).apply(x, 1, {.resolution = 2, .samples = 1}, Rays::stored);
            PreparedScene prepared = engine.prepare(room(), for_rays);
            fault.after = fault.kernel.empty() ? 4 : 1;
            fault.times = 1;
            control().fault = fault;
            const Product product = prepared.apply(x, 1, for_rays, rays);
            expect_product(product.y, matrix, x, 1);
            EXPECT_TRUE(mentions(product.report, "done again")) << fault.kind << ' ' << fault.kernel;
            expect_product(prepared.apply(x, 1, for_rays, Rays::stored).y, matrix, x, 1);
        }
    }
}

TEST(DriverFaults, HalfAGatherIsDoneAgain) {
    Engine engine({.engine = EngineKind::ray});
    const std::vector<double> x = ramp(room().surface_count());
    const std::vector<double> clean = engine.apply(room(), x, 1, for_rays).y;
    control().fault = {.kind = "halve_launch", .kernel = "gather", .times = 1};
    const Product product = engine.apply(room(), x, 1, for_rays);
    EXPECT_EQ(product.y, clean);
    EXPECT_TRUE(mentions(product.report, "done again"));
}

TEST(Patches, SayWhereTheyComeFrom) {
    Mesh mesh;
    add_level(mesh, "shade", unit, unit, 1, Looks::up);
    add_level(mesh, "floor", {0, 2}, unit, 0, Looks::up);
    mesh.materials = {{.name = "felt"}, {.name = "oak"}};
    mesh.face_materials = {0, 1};
    for (const std::uint32_t corner : mesh.corners)
        mesh.uvs.push_back({mesh.positions[corner][0] / 2, 1 - mesh.positions[corner][1]});
    const Scene scene(mesh, {.max_edge = 1, .two_sided = {"floor"}, .blockers = {"shade"}});
    const auto [list, pieces] = scene.patches();
    ASSERT_EQ(list.size(), 4U);
    for (std::size_t i = 0; i < 4; ++i) {
        EXPECT_EQ(list[i].face, 1U);
        EXPECT_EQ(pieces.objects[list[i].object], "floor");
        EXPECT_EQ(pieces.materials[list[i].material].name, "oak");
        EXPECT_EQ(list[i].is_back, i >= 2);
        EXPECT_EQ(std::pair(list[i].first_piece, list[i].piece_count),
                  std::pair(static_cast<std::uint32_t>(i), 1U));
        Vec3 middle{};
        for (std::size_t corner = 4 * i; corner < 4 * i + 4; ++corner) {
            const Vec3& point = pieces.positions[pieces.corners.at(corner)];
            EXPECT_NEAR(pieces.uvs[corner][0], point[0] / 2, 1e-12);
            EXPECT_NEAR(pieces.uvs[corner][1], 1 - point[1], 1e-12);
            middle[0] += point[0] / 4;
        }
        EXPECT_NEAR(middle[0], scene.surfaces(GroupBy::patch)[i].centroid[0], 1e-12);
    }
}

TEST(ReadMesh, GivesThePolygonsOfAFile) {
    const Mesh mesh = read_mesh(tests_folder() / "inputs/bom-crlf.obj");
    EXPECT_EQ(mesh.face_sizes, std::vector<std::uint32_t>(6, 4));
    EXPECT_LT(cube_error(Engine().form_factors(Scene(mesh), {.samples = 64})), 2e-3);
    expect_error(ErrorCode::bad_input, {"bad-index.obj"},
                 [] { std::ignore = read_mesh(tests_folder() / "inputs/bad-index.obj"); });
}

}  // namespace
}  // namespace nusselt::test
