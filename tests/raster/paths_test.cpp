#include "support/paths.hpp"

#include "option_names.hpp"

namespace nusselt::test {
namespace {

// More IDs than one byte holds, and rows that run over from one batch to the next.
const Scene& room() {
    static const Scene scene(scenes::benchmark_room(3));
    return scene;
}

const FactorOptions path_effort{.resolution = 46, .samples = 5};

FactorOptions with_dome(FactorOptions options) {
    options.dome = SkyDome{2};
    return options;
}
const FactorOptions little_effort{.resolution = 16, .samples = 1};
const EngineOptions fallback{
    .transport = Transport::host, .reduce = Reduce::openmp, .ids = IdEncoding::r32ui};

using EveryPath = OnEveryPath;

TEST_P(EveryPath, AgreesWithTheFallbackBitForBit) {
    static const auto expected = Engine(fallback).form_factors(room(), path_effort);
    static const auto expected_sky =
        Engine(fallback).sky_factors(Scene(unit_cube(), {.flip = {"*"}}), with_dome(path_effort));
    Engine engine(GetParam().options());
    const auto result = engine.form_factors(room(), path_effort);
    expect_same_bits(result, expected);
    EXPECT_EQ(result.report.transport, name_of(GetParam().transport));
    EXPECT_EQ(result.report.reduce, name_of(GetParam().reduce));
    EXPECT_EQ(result.report.ids, name_of(GetParam().ids));
    EXPECT_EQ(result.report.channel_order, "RGBA");

    const auto sky = engine.sky_factors(Scene(unit_cube(), {.flip = {"*"}}), with_dome(path_effort));
    EXPECT_EQ(sky.matrix.columns, expected_sky.matrix.columns);
    EXPECT_EQ(sky.matrix.values, expected_sky.matrix.values);
}

INSTANTIATE_TEST_SUITE_P(, EveryPath, testing::ValuesIn(OnEveryPath::all()), OnEveryPath::name);

// The layer can bend only what it copies: on a GPU, that is the host transport alone.
class BentChannels : public testing::TestWithParam<Transport> {
protected:
    void SetUp() override {
        if (GetParam() != Transport::host && !gl_is_software()) GTEST_SKIP() << "the real driver shares here";
        provide(GetParam());
    }

    static EngineOptions options() {
        return {.transport = GetParam(), .reduce = Reduce::opencl, .ids = IdEncoding::rgba8};
    }
};

TEST_P(BentChannels, EveryOrderGivesTheSameRows) {
    const auto expected = Engine(fallback).form_factors(room(), little_effort);
    const std::map<std::string, std::array<unsigned, 4>> orders{
        {"BGRA", {2, 1, 0, 3}}, {"ARGB", {3, 0, 1, 2}}, {"ABGR", {3, 2, 1, 0}}};
    for (const auto& [name, channels] : orders) {
        layer::control().channel_of_byte = channels;
        layer::control().faults_fired = 0;
        const auto result = Engine(options()).form_factors(room(), little_effort);
        EXPECT_GT(layer::control().faults_fired, 0);
        EXPECT_EQ(result.report.channel_order, name);
        expect_same_bits(result, expected);
    }
}

TEST_P(BentChannels, ALostChannelIsRefused) {
    layer::control().channel_of_byte = {0, 1, 2, 0};
    expect_error(ErrorCode::path_unavailable, {"test pattern"}, [] { const Engine engine(options()); });
    EXPECT_GT(layer::control().faults_fired, 0);
}

INSTANTIATE_TEST_SUITE_P(, BentChannels,
                         testing::Values(Transport::host, Transport::gl_sharing, Transport::external_memory));

class PlayedDriver : public testing::Test {
protected:
    void SetUp() override {
        if (!gl_is_software()) GTEST_SKIP() << "the real driver shares here";
    }

    static Report report_of(const EngineOptions& options = {.engine = EngineKind::raster}) {
        const auto result = Engine(options).form_factors(room(), little_effort);
        expect_same_bits(result, Engine(fallback).form_factors(room(), little_effort));
        return result.report;
    }
};

TEST_F(PlayedDriver, TheBestTransportRunsAndTheReportSaysWhy) {
    Report report = report_of();
    EXPECT_EQ(report.transport + " " + report.reduce, "host openmp");
    ASSERT_EQ(report.fallbacks.size(), 2U);
    EXPECT_TRUE(report.fallbacks[0].starts_with("gl-sharing: ")) << report.fallbacks[0];
    EXPECT_TRUE(report.fallbacks[1].starts_with("external-memory: ")) << report.fallbacks[1];

    provide(Transport::external_memory);
    report = report_of();
    EXPECT_EQ(report.transport, "external-memory");
    EXPECT_EQ(report.fallbacks.size(), 1U);

    provide(Transport::gl_sharing);
    layer::control().lists_sharing = false;
    report = report_of();
    EXPECT_EQ(report.transport + " " + report.ids, "gl-sharing r32ui");
    EXPECT_TRUE(report.fallbacks.empty());
}

TEST_F(PlayedDriver, ColoursStandInForIntegersAndBgraIsNotSwappedTwice) {
    provide(Transport::gl_sharing);
    layer::control().refuses_r32ui = true;
    layer::control().stores_bgra = true;
    const Report report = report_of();
    EXPECT_EQ(report.transport + " " + report.ids, "gl-sharing rgba8");
    EXPECT_EQ(report.fallbacks.size(), 1U);
    EXPECT_GE(layer::control().faults_fired, 2);
}

// The heights put few layers in a texture, and all.
TEST_F(PlayedDriver, PlainTexturesStandInForArrays) {
    provide(Transport::gl_sharing);
    for (const std::size_t rows : {200, 500, 8192}) {
        layer::control().flat_texture_rows = rows;
        layer::control().refuses_r32ui = layer::control().stores_bgra = rows == 500;
        const Report report = report_of();
        EXPECT_EQ(report.transport + " " + report.ids, rows == 500 ? "gl-sharing rgba8" : "gl-sharing r32ui");
        ASSERT_EQ(report.fallbacks.size(), 1U);
        EXPECT_NE(report.fallbacks[0].find("plain textures"), std::string::npos) << report.fallbacks[0];
    }
}

TEST_F(PlayedDriver, ANamedTransportDoesNotFallBack) {
    for (const Transport transport : {Transport::gl_sharing, Transport::external_memory}) {
        expect_error(ErrorCode::path_unavailable, {std::string(name_of(transport))},
                     [&] { const Engine engine({.transport = transport}); });
    }
}

TEST(PathOptions, OpenMpCannotShare) {
    expect_error(ErrorCode::bad_input, {"openmp", "gl-sharing"},
                 [] { const Engine engine({.transport = Transport::gl_sharing, .reduce = Reduce::openmp}); });
}

}  // namespace
}  // namespace nusselt::test
