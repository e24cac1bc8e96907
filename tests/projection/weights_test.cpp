#include "job/sampling/weights.hpp"

#include <nusselt/texture_reducer.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <numeric>

namespace nusselt {
namespace {

TEST(HemicubeWeights, SumToTheClosedForms) {
    for (const int r : {2, 10, 256}) {
        const std::vector<double> weights = hemicube_weights(r);
        const std::ptrdiff_t top = std::ptrdiff_t{r} * r;
        ASSERT_EQ(std::ssize(weights), 3 * top);
        EXPECT_NEAR(std::accumulate(weights.begin(), weights.begin() + top, 0.0), 0.5541264240, 1e-10);
        EXPECT_NEAR(std::accumulate(weights.begin(), weights.end(), 0.0), 1, 1e-12);
    }
}

// Cohen and Greenberg's delta form factors, which a small pixel must approach.
TEST(HemicubeWeights, FollowTheKernel) {
    constexpr int r = 200;
    const std::vector<double> weights = hemicube_weights(r);
    for (int row = 0; row < 3 * r; row += 7) {
        for (int column = 0; column < r; column += 13) {
            const double x = (2.0 * column + 1) / r - 1;
            const double y = row < r ? (2.0 * row + 1) / r - 1 : (2.0 * (row % (r / 2)) + 1) / r;
            const double delta =
                (row < r ? 1 : y) * 4 / (r * r) / (std::numbers::pi * std::pow(1 + x * x + y * y, 2));
            EXPECT_NEAR(weights[row * r + column] / delta, 1, 2e-4);
        }
    }
}

TEST(Apportion, SumsExactlyAndKeepsZeros) {
    EXPECT_EQ(apportion(std::vector{1.0, 0.0, 1.0, 1.0, 0.0}, 10),
              (std::vector<std::uint32_t>{3, 0, 4, 3, 0}));
    const std::vector<std::uint32_t> parts = apportion(hemicube_weights(512));
    EXPECT_EQ(std::accumulate(parts.begin(), parts.end(), std::uint64_t{0}), unit_weight);
}

}  // namespace
}  // namespace nusselt
