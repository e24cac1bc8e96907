// The jobs that faults are injected into, and their right answers.
#pragma once

#include "support/paths.hpp"

namespace nusselt::test {

using layer::control;

// A few rows of a job that is worth a GPU, in many batches.
inline const FactorOptions for_rays{.rows = {.step = 9}, .resolution = 16, .samples = 2};
inline const FactorOptions for_a_gpu{.rows = {.step = 801}, .resolution = 32, .samples = 8};
inline const FactorOptions for_raster{.rows = {.step = 9}, .resolution = 32, .samples = 2};
constexpr std::size_t small_budget = 100'000;

inline const Scene& room(int n = 3) {
    static const Scene small(scenes::benchmark_room(3));
    static const Scene large(scenes::benchmark_room(10));
    return n == 3 ? small : large;
}

inline bool mentions(const Report& report, const std::string& piece) {
    return std::any_of(report.fallbacks.begin(), report.fallbacks.end(),
                       [&](const std::string& line) { return line.find(piece) != std::string::npos; });
}

// Rays differ between the engines only where rounding decides.
inline void expect_right_rays(const FormFactors& result, const Scene& scene, const FactorOptions& options) {
    const auto expected = Engine({.engine = EngineKind::embree}).form_factors(scene, options);
    ASSERT_EQ(result.matrix.row_count(), expected.matrix.row_count());
    ASSERT_GT(expected.matrix.row_count(), 0U);
    for (std::size_t i = 0; i < expected.matrix.row_count(); ++i) {
        double difference = 0;
        for (std::size_t j = 0; j < expected.matrix.column_count; ++j)
            difference += std::abs(result.matrix.at(i, j) - expected.matrix.at(i, j));
        EXPECT_LT(difference, 5e-3) << "row " << i;
    }
}

inline void expect_right_raster(const FormFactors& result) {
    static const auto expected = Engine({.reduce = Reduce::openmp}).form_factors(room(), for_raster);
    expect_same_bits(result, expected);
}

struct Case {
    const char* name;
    layer::Fault fault;
    const char* cause;
};

inline std::string name_of_case(const testing::TestParamInfo<Case>& info) {
    return info.param.name;
}

}  // namespace nusselt::test
