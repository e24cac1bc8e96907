// What must hold in any scene, tried on scenes made from a seed.
#include "support/paths.hpp"

#include <numeric>
#include <random>

namespace nusselt::test {
namespace {

class Properties : public testing::TestWithParam<int> {
protected:
    // Askew boxes, which may cut into each other, and a loose triangle, in a room.
    void SetUp() override {
        add_box(mesh_, "room", {-1, -1, -1}, {between(2, 3), between(2, 3), between(2, 3)}, Facing::inward);
        const std::size_t fixed = mesh_.positions.size();
        for (int box = 0; box <= GetParam() % 3; ++box) {
            add_box(mesh_, "box" + std::to_string(box),
                    {between(-0.5, 0), between(-0.5, 0), between(-0.5, 0)},
                    {between(0.2, 0.5), between(0.2, 0.5), between(0.2, 0.5)}, Facing::outward);
        }
        for (std::size_t i = fixed; i < mesh_.positions.size(); ++i)
            mesh_.positions[i] = rotated(mesh_.positions[i]);
        const auto point = [&] { return Vec3{between(-0.9, 0.9), between(-0.9, 0.9), between(-0.9, 0.9)}; };
        add_face(mesh_, "sail", {point(), point(), point()});
    }

    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(random_() % 10000) / 10000;
    }

    static FormFactors compute(const Mesh& mesh, EngineKind kind = EngineKind::embree,
                               const SceneOptions& options = {}) {
        const bool raster = kind == EngineKind::raster;
        return Engine({.engine = kind})
            .form_factors(Scene(mesh, options),
                          {.resolution = raster ? 16 : 32, .samples = raster ? 64 : 16});
    }

    static double worst_difference(const FormFactors& a, const FormFactors& b) {
        double worst = 0;
        for (std::size_t i = 0; i < a.rows.size(); ++i) {
            worst = worse(worst, std::abs(a.backface[i] - b.backface[i]));
            for (std::size_t j = 0; j < a.matrix.column_count; ++j)
                worst = worse(worst, std::abs(a.matrix.at(i, j) - b.matrix.at(i, j)));
        }
        return worst;
    }

    std::mt19937 random_{static_cast<unsigned>(GetParam())};
    Mesh mesh_;
};

TEST_P(Properties, RowsSumToOneAndExchangeIsReciprocal) {
    const FormFactors factors = compute(mesh_);
    for (std::size_t i = 0; i < factors.rows.size(); ++i) {
        double sum = factors.escaped[i] + factors.backface[i];
        for (std::size_t j = 0; j < factors.rows.size(); ++j) {
            sum += factors.matrix.at(i, j);
            const double larger = std::max(factors.rows[i].area, factors.rows[j].area);
            EXPECT_NEAR(factors.rows[i].area * factors.matrix.at(i, j),
                        factors.rows[j].area * factors.matrix.at(j, i), 4e-3 * larger);
        }
        EXPECT_NEAR(sum, 1, 1e-12);
        EXPECT_EQ(factors.escaped[i], 0);
        EXPECT_EQ(factors.matrix.at(i, i), 0);
    }
}

TEST_P(Properties, PlaceSizeHandednessAndCuttingChangeNothing) {
    const double scale = std::pow(10, between(-3, 3));
    const double far = between(1e4, 1e6) * scale;
    const Mesh mirrored = transformed(mesh_, [&](const Vec3& point) {
        const Vec3 turned = rotated(point);
        return Vec3{far - scale * turned[0], far + scale * turned[1], scale * turned[2]};
    });
    EXPECT_LT(worst_difference(compute(mesh_),
                               compute(mirrored, EngineKind::embree, {.max_edge = 2 * scale, .flip = {"*"}})),
              5e-3);
}

TEST_P(Properties, TheEnginesAgree) {
    const FormFactors embree = compute(mesh_);
    EXPECT_LT(worst_difference(embree, compute(mesh_, EngineKind::ray)), 2e-4);
    // A face that a box cuts would need many hemicubes. From points, only the pixels differ.
    std::vector<Sensor> sensors;
    while (sensors.size() < 12)
        sensors.push_back({{between(-0.9, 0.9), between(-0.9, 0.9), between(-0.9, 0.9)},
                           {between(-1, 1), between(-1, 1), between(-1, 1)}});
    const auto from_points = [&](EngineKind kind) {
        return Engine({.engine = kind}).form_factors(Scene(mesh_), {.sensors = sensors, .resolution = 128});
    };
    EXPECT_LT(worst_difference(from_points(EngineKind::embree), from_points(EngineKind::raster)), 1.5e-3);
    const FormFactors walls =
        Engine({.engine = EngineKind::raster})
            .form_factors(Scene(mesh_), {.rows = {.end = 6}, .resolution = 32, .samples = 64});
    EXPECT_LT(worst_difference(walls, embree), 5e-3);
}

INSTANTIATE_TEST_SUITE_P(, Properties, testing::Range(0, 6));

}  // namespace
}  // namespace nusselt::test
