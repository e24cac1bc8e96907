// Drivers that compile wrongly, and devices that are too small.
#include "engine/faults.hpp"

namespace nusselt::test {
namespace {

class BadCode : public testing::TestWithParam<Case> {};

TEST_P(BadCode, IsCaughtBeforeTheFirstRow) {
    control().fault = GetParam().fault;
    control().poses_as_gpu = true;
    try {
        std::ignore = Engine({.engine = EngineKind::ray}).self_test();
        ADD_FAILURE() << "the self-test passed";
    } catch (const Error& error) {
        EXPECT_NE(std::string(error.what()).find(GetParam().cause), std::string::npos) << error.what();
    }
    const Scene outdoors(scenes::benchmark_room(10), {.flip = {"wall*"}});
    const auto sky = Engine().sky_factors(outdoors, for_a_gpu);
    const auto factors = Engine().form_factors(room(10), for_a_gpu);
    EXPECT_TRUE(mentions(sky.report, GetParam().cause) || mentions(factors.report, GetParam().cause));
    expect_right_rays(factors, room(10), for_a_gpu);
    const auto right_sky = Engine({.engine = EngineKind::embree}).sky_factors(outdoors, for_a_gpu);
    for (std::size_t patch = 0; patch < sky.matrix.column_count; ++patch)
        EXPECT_NEAR(sky.matrix.at(0, patch), right_sky.matrix.at(0, patch), 2e-4);
}

layer::Fault edit(const char* old_code, const char* new_code) {
    return {.kind = "edit_code", .old_code = old_code, .new_code = new_code};
}

// None of these upsets a checksum.
INSTANTIATE_TEST_SUITE_P(
    , BadCode,
    testing::Values(Case{"no_build", edit("#define NOTHING", "#define NOTHINK"), "NOTHING"},
                    Case{"sides_swapped", edit("approach < 0.0f", "approach > 0.0f"), "self-test"},
                    Case{"farther_hit", edit("&& distance < hit->distance", ""), "self-test"},
                    Case{"one_origin", edit("shares.z, shares.w", "0.1f, 0.1f"), "self-test"},
                    Case{"sky_mirrored", edit("atan2pi(d.x, d.y)", "atan2pi(-d.x, d.y)"), "self-test"}),
    name_of_case);

TEST(DriverFaults, AWrongReductionIsCaughtBeforeTheFirstRow) {
    provide(Transport::gl_sharing);
    control().fault = edit("id < id_count ? id :", "id < id_count ? (id == 4001 ? 4000 : id) :");
    const auto result = Engine({.engine = EngineKind::raster}).form_factors(room(), for_raster);
    EXPECT_EQ(result.report.reduce, "openmp");
    EXPECT_TRUE(mentions(result.report, "self-test of the reduction"));
    expect_right_raster(result);
    expect_error(ErrorCode::path_unavailable, {"wrong code"},
                 [] { const Engine engine({.reduce = Reduce::opencl}); });
}

// As on Intel's runtime for CPUs, where they have twelve bits.
TEST(DriverFaults, RoughNativeFunctionsLeakNothing) {
    if (!gl_is_software()) GTEST_SKIP() << "a GPU's own may be known to be precise, and then are used";
    control().fault = edit("#pragma OPENCL FP_CONTRACT OFF", R"(#pragma OPENCL FP_CONTRACT OFF
#undef native_recip
#undef native_divide
#undef native_sqrt
#define native_recip(x) (1.0002f / (x))
#define native_divide(x, y) (1.0002f * (x) / (y))
#define native_sqrt(x) (1.0002f * sqrt(x)))");
    const auto rough = Engine({.engine = EngineKind::ray}).form_factors(room(), for_rays);
    EXPECT_GT(control().faults_fired, 0);
    EXPECT_EQ(std::ranges::max(rough.escaped), 0);
    control().fault = {};
    expect_same_bits(rough, Engine({.engine = EngineKind::ray}).form_factors(room(), for_rays));
}

TEST(DriverFaults, SizesAdaptToASmallDevice) {
    const auto clean = Engine({.engine = EngineKind::ray}).form_factors(room(), for_rays);
    for (const auto& [kind, limit] :
         {std::pair("work_group", 12U), {"kernel_group", 8U}, {"local_memory", 100U}}) {
        control().fault = {.kind = kind, .limit = limit};
        control().faults_fired = 0;
        const auto rays = Engine({.engine = EngineKind::ray}).form_factors(room(), for_rays);
        expect_same_bits(rays, clean);
        EXPECT_TRUE(rays.report.fallbacks.empty());
        expect_right_raster(Engine({.transport = Transport::host, .reduce = Reduce::opencl})
                                .form_factors(room(), for_raster));
        EXPECT_GT(control().faults_fired, 0);
    }
}

TEST(DriverFaults, AnUnfitDeviceGetsNoLaunch) {
    provide(Transport::gl_sharing);
    control().fault = {"no_images"};
    expect_error(ErrorCode::path_unavailable, {"no images"},
                 [] { const Engine engine({.transport = Transport::gl_sharing}); });
    control().fault = {.kind = "local_memory", .limit = 0};
    expect_error(ErrorCode::path_unavailable, {"local memory"},
                 [] { const Engine engine({.engine = EngineKind::ray}); });
    const auto result = Engine({.engine = EngineKind::raster}).form_factors(room(), for_raster);
    EXPECT_TRUE(mentions(result.report, "local memory"));
    expect_right_raster(result);
    EXPECT_EQ(control().launches, 0);
}

}  // namespace
}  // namespace nusselt::test
