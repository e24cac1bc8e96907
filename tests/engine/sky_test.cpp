#include "support/paths.hpp"

#include <cmath>
#include <numbers>

namespace nusselt::test {
namespace {

constexpr double degree = std::numbers::pi / 180;

class Skydome : public OnEveryEngine {
protected:
    static SparseMatrix seen_by(const Vec3& normal, const SceneOptions& options = {}, SkyDome dome = {}) {
        Mesh speck;
        add_level(speck, "speck", {0, 1e-3}, {0, 1e-3}, -5, Looks::up);
        const FactorOptions effort{
            .sensors = {{{{0, 0, 0}, normal}}}, .dome = dome, .resolution = 512, .samples = 2};
        return engine().sky_factors(Scene(speck, options), effort).matrix;
    }

    static std::size_t brightest_of_lowest_band(const SparseMatrix& matrix) {
        std::size_t best = 1;
        for (std::size_t patch = 2; patch <= 30; ++patch) {
            if (matrix.at(0, patch) > matrix.at(0, best)) best = patch;
        }
        return best;
    }
};

// Level ground gives a patch (sin² top - sin² bottom) / patches in the band.
TEST_P(Skydome, EveryPatchOverLevelGround) {
    for (const int m : {1, 2, 4}) {
        const SparseMatrix matrix = seen_by({0, 0, 1}, {}, {m});
        ASSERT_EQ(matrix.column_count, 144U * m * m + 2);
        EXPECT_EQ(matrix.at(0, 0), 0);
        const double height = 90 * degree / (7 * m + 0.5);
        std::size_t patch = 1;
        for (int band = 0; band <= 7 * m; ++band) {
            const int count = band == 7 * m ? 1 : m * std::array{30, 30, 24, 24, 18, 12, 6}[band / m];
            const double top = std::sin(std::min((band + 1) * height, 90 * degree));
            const double exact = (top * top - std::pow(std::sin(band * height), 2)) / count;
            for (int i = 0; i < count; ++i)
                EXPECT_NEAR(matrix.at(0, patch++), exact, std::min(1e-4 / std::sqrt(m), 0.15 * exact))
                    << m << ' ' << band;
        }
    }
}

// For a wall that faces north, a patch is (integral of cos² altitude) x (sin of its azimuths) / pi.
TEST_P(Skydome, FirstPatchStraddlesNorth) {
    const SparseMatrix matrix = seen_by({0, 1, 0});
    EXPECT_NEAR(matrix.at(0, 0), 0.5, 1e-4);
    const double band = (12 * degree + std::sin(24 * degree) / 2) / 2;
    for (int j = 0; j < 7; ++j) {
        const double exact =
            band * (std::sin((12 * j + 6) * degree) - std::sin((12 * j - 6) * degree)) / std::numbers::pi;
        EXPECT_NEAR(matrix.at(0, 1 + j), exact, 4e-5);
        EXPECT_NEAR(matrix.at(0, 1 + (30 - j) % 30), exact, 4e-5);
    }
    EXPECT_EQ(matrix.at(0, 16), 0);
}

TEST_P(Skydome, AzimuthRunsClockwiseAndFollowsTheAxes) {
    const double east = std::sin(60 * degree);
    EXPECT_EQ(brightest_of_lowest_band(seen_by({east, 0.5, 0})), 6U);
    EXPECT_EQ(brightest_of_lowest_band(seen_by({east, 0, -0.5}, {.up = UpAxis::y})), 6U);
    // With north turned towards -X, the scene's +Y lies to the east of it.
    EXPECT_EQ(brightest_of_lowest_band(seen_by({0, 1, 0}, {.north = 36})), 4U);
    EXPECT_EQ(brightest_of_lowest_band(seen_by({0, 0, -1}, {.up = UpAxis::y, .north = 36})), 4U);
    EXPECT_EQ(seen_by({0, 1, 0}, {.up = UpAxis::y}).at(0, 0), 0);
}

INSTANTIATE_TEST_SUITE_P(, Skydome, testing::ValuesIn(OnEveryEngine::all()), OnEveryEngine::name);

}  // namespace
}  // namespace nusselt::test
