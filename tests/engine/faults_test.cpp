// Every fault is injected from outside: by the OpenCL layer, or through GLEW's pointers.
#include "engine/faults.hpp"
#include "device/gl/api.hpp"
#include "job/pace.hpp"
#include "support/gl_controls.hpp"

namespace nusselt::test {
namespace {

// In mid-run: the self-test takes the first few chances.
class MidRun : public testing::TestWithParam<Case> {
protected:
    static void arm(const char* kernel, int times) {
        control().fault = GetParam().fault;
        if (control().fault.kernel == "main") control().fault.kernel = kernel;
        control().fault.after = 4;
        control().fault.times = times;
    }

    void TearDown() override { EXPECT_GT(control().faults_fired, 0); }

    static Engine tested(EngineOptions options) {
        options.memory_budget = small_budget;
        Engine engine(options);
        std::ignore = engine.form_factors(room(), {.rows = {.end = 0}});
        return engine;
    }

    static constexpr int for_ever = 1 << 30;
};

TEST_P(MidRun, OnceIsDoneAgainByTheRayEngine) {
    Engine engine = tested({.engine = EngineKind::ray});
    const auto clean = engine.form_factors(room(), for_rays);
    arm("trace", 1);
    const auto result = engine.form_factors(room(), for_rays);
    expect_same_bits(result, clean);
    expect_right_rays(result, room(), for_rays);
    EXPECT_TRUE(mentions(result.report, GetParam().cause)) << testing::PrintToString(result.report.fallbacks);
    EXPECT_TRUE(mentions(result.report, "done again"));
}

TEST_P(MidRun, OnceIsDoneAgainByTheRasterEngine) {
    Engine engine = tested({.transport = Transport::host, .reduce = Reduce::opencl});
    arm("accumulate", 1);
    const auto result = engine.form_factors(room(), for_raster);
    expect_right_raster(result);
    EXPECT_EQ(result.report.reduce, "opencl");
    EXPECT_TRUE(mentions(result.report, "done again")) << testing::PrintToString(result.report.fallbacks);
}

TEST_P(MidRun, ForGoodEndsANamedPath) {
    Engine engine = tested({.engine = EngineKind::ray});
    arm("trace", for_ever);
    expect_error(ErrorCode::path_failed, {"ray on", GetParam().cause},
                 [&] { std::ignore = engine.form_factors(room(), for_rays); });
    control().fault = {};
    expect_right_rays(engine.form_factors(room(), for_rays), room(), for_rays);
}

TEST_P(MidRun, ForGoodHandsOverToEmbree) {
    control().poses_as_gpu = true;
    std::vector<double> progress;
    FactorOptions options = for_a_gpu;
    options.progress = [&](double share) {
        if (share > 0.3 && control().fault.kind.empty()) arm("trace", for_ever);
        progress.push_back(share);
    };
    const auto result = Engine({.memory_budget = small_budget}).form_factors(room(10), options);
    expect_right_rays(result, room(10), for_a_gpu);
    EXPECT_EQ(result.report.engine, "embree");
    EXPECT_TRUE(mentions(result.report, GetParam().cause));
    EXPECT_FALSE(mentions(result.report, "at row 0 ")) << "finished rows are kept";
    EXPECT_TRUE(std::is_sorted(progress.begin(), progress.end()));
}

TEST_P(MidRun, ForGoodHandsOverToOpenMp) {
    const Transport shared = gl_is_software() ? Transport::gl_sharing : Transport::host;
    provide(shared);
    Engine engine = tested({.engine = EngineKind::raster});
    arm("accumulate", for_ever);
    const auto result = engine.form_factors(room(), for_raster);
    expect_right_raster(result);
    EXPECT_EQ(result.report.reduce, "openmp");
    EXPECT_TRUE(mentions(result.report, "failed at row"));
}

INSTANTIATE_TEST_SUITE_P(
    , MidRun,
    testing::Values(
        Case{"dropped_launch", {"drop_launch", "main"}, "stale"},
        Case{"dropped_compaction", {"drop_launch", "compact"}, "checksums"},
        Case{"half_a_launch", {"halve_launch"}, "lost"},
        Case{"out_of_resources", {"refuse_launch", "main"}, "CL_OUT_OF_RESOURCES"},
        Case{"failed_event", {"fail_event", "main"}, "the event of a launch gave CL_OUT_OF_RESOURCES"},
        Case{"dead_queue", {"kill_queue", "main"}, "CL_INVALID_COMMAND_QUEUE"}),
    name_of_case);

// First rounds run on several threads, each with its own queue.
TEST(DriverFaults, AnyLaunchOfPairsMayBeLost) {
    if (!opencl_has_doubles()) GTEST_SKIP() << "pairs on a device need double precision";
    const Scene scene(scenes::furnace(1));
    const FactorOptions options{.rows = {.step = 70}, .tolerance = 1e-4};
    Engine engine({.engine = EngineKind::ray, .memory_budget = small_budget});
    const auto clean = engine.form_factors(scene, options);
    ASSERT_EQ(clean.report.engine, "contour");
    for (const char* kind : {"drop_launch", "kill_queue"}) {
        for (const int after : {0, 3, 8}) {
            control().fault = {.kind = kind, .kernel = "integrate", .after = after, .times = 1};
            const auto result = engine.form_factors(scene, options);
            expect_same_bits(result, clean);
            EXPECT_TRUE(mentions(result.report, "done again")) << kind << after;
        }
    }
}

// `escaped` sums many shaded pairs, which are therefore done again from lists.
TEST(DriverFaults, AListOfPairsMayBeLostOnTheWay) {
    if (!opencl_has_doubles()) GTEST_SKIP() << "pairs on a device need double precision";
    control().poses_as_gpu = true;
    const Scene scene(floor_under_slats());
    const FactorOptions options{.by = GroupBy::object, .rows = {.end = 1}, .tolerance = 3e-4};
    Engine engine({.engine = EngineKind::ray});
    const auto clean = engine.form_factors(scene, options);
    ASSERT_EQ(clean.report.engine, "contour");
    expect_same_bits(Engine({.engine = EngineKind::ray, .threads = 1}).form_factors(scene, options), clean);
    for (const char* kind : {"drop_write", "drop_read"}) {
        int stale = 0;
        for (int after = 0; after < 16; ++after) {
            control().fault = {.kind = kind, .after = after, .times = 1};
            const auto result = engine.form_factors(scene, options);
            expect_same_bits(result, clean);
            stale += mentions(result.report, "stale") ? 1 : 0;
        }
        EXPECT_GT(stale, 0) << kind;
    }
}

TEST(DriverFaults, ALostCompactionOfManyColumnsIsDoneAgain) {
    const FactorOptions options{.rows = {.step = 90}, .resolution = 16, .samples = 1};
    Engine engine({.engine = EngineKind::ray});
    const auto clean = engine.form_factors(room(10), options);
    for (const char* kind : {"drop_launch", "halve_launch"}) {
        control().fault = {.kind = kind, .kernel = "compact", .times = 1};
        const auto result = engine.form_factors(room(10), options);
        expect_same_bits(result, clean);
        EXPECT_TRUE(mentions(result.report, "done again")) << kind;
    }
}

TEST(DriverFaults, AResetOfTheGpuLosesBothContexts) {
    for (const GlContext context : {GlContext::egl, GlContext::glfw}) {
        // Mesa's GLX for software does not offer to lose a context.
        if (obstacle(Transport::host, context) || (context == GlContext::glfw && gl_is_software())) continue;
        Engine engine({.transport = Transport::host,
                       .reduce = Reduce::opencl,
                       .context = context,
                       .memory_budget = small_budget});
        std::ignore = engine.self_test();
        control().fault = {.kind = "reset_gpu", .kernel = "accumulate", .after = 2, .times = 1};
        const auto result = engine.form_factors(room(), for_raster);
        expect_right_raster(result);
        EXPECT_TRUE(mentions(result.report, "in a new context"));
    }
}

TEST(DriverFaults, AnyOneCopyMayBeDropped) {
    Engine engine({.engine = EngineKind::ray, .memory_budget = small_budget});
    const auto clean = engine.form_factors(room(), for_rays);
    for (const char* kind : {"drop_read", "drop_write"}) {
        for (int after = 0; after < 20; ++after) {
            control().fault = {.kind = kind, .after = after, .times = 1};
            expect_same_bits(engine.form_factors(room(), for_rays), clean);
        }
    }
    EXPECT_EQ(control().faults_fired, 40);
}

TEST(DriverFaults, ADeadQueueGetsANewContext) {
    Engine engine({.engine = EngineKind::ray});
    control().fault = {.kind = "kill_queue", .times = 1};
    const int contexts = control().contexts_made;
    expect_right_rays(engine.form_factors(room(), for_rays), room(), for_rays);
    EXPECT_EQ(control().contexts_made, contexts + 1);
}

TEST(DriverFaults, AFailedLaunchAnswersTheUsualQuestions) {
    control().fault = {"refuse_launch", "trace"};
    expect_error(ErrorCode::path_failed,
                 {"kernel trace", "out of bounds? Not", "work size? No", "Memory? Not"},
                 [] { std::ignore = Engine({.engine = EngineKind::ray}).form_factors(room(), for_rays); });
}

TEST(DriverFaults, IdsOutOfRangeAreCountedAndDoneAgain) {
    Engine engine({.transport = Transport::host, .reduce = Reduce::opencl, .memory_budget = small_budget});
    std::ignore = engine.self_test();
    control().fault = {.kind = "spoil_ids", .after = 3, .times = 1};
    const auto result = engine.form_factors(room(), for_raster);
    expect_right_raster(result);
    EXPECT_EQ(result.report.invalid_pixels, 7U);
    EXPECT_TRUE(mentions(result.report, "7 pixels arrived with IDs out of range"));
}

TEST(DriverFaults, AStaleSharedImageIsDoneAgain) {
    if (!gl_is_software()) GTEST_SKIP() << "the real driver shares here";
    for (const Transport transport : {Transport::gl_sharing, Transport::external_memory}) {
        provide(transport);
        Engine engine({.transport = transport, .memory_budget = small_budget});
        std::ignore = engine.self_test();
        control().fault = {.kind = "skip_acquire", .after = 3, .times = 1};
        const auto result = engine.form_factors(room(), for_raster);
        expect_right_raster(result);
        EXPECT_TRUE(mentions(result.report, "stale"));
    }
}

template <auto& Pointer>
void expect_dropped_call_is_caught(Engine& engine, const Scene& scene, const SkyFactors& clean,
                                   const char* cause) {
    const DroppedCall<Pointer> dropped(3);
    const auto result = engine.sky_factors(scene, for_raster);
    EXPECT_GT(dropped.calls, 3);
    EXPECT_EQ(result.matrix.values, clean.matrix.values);
    EXPECT_TRUE(mentions(result.report, cause)) << cause;
}

TEST(DriverFaults, ADroppedDrawIsDoneAgain) {
    const PreferredRasteriser preferred(gl::RasteriserKind::pipeline);
    const Scene scene(scenes::benchmark_room(3), {.flip = {"wall*"}});
    Engine engine({.reduce = Reduce::openmp, .memory_budget = small_budget});
    const auto clean = engine.sky_factors(scene, for_raster);
    expect_dropped_call_is_caught<glMultiDrawArraysIndirect>(engine, scene, clean, "stale");
    expect_dropped_call_is_caught<glDispatchCompute>(engine, scene, clean, "stale");
    expect_dropped_call_is_caught<glGetTextureSubImage>(engine, scene, clean, "stale");
    expect_dropped_call_is_caught<glDrawArraysInstanced>(engine, scene, clean, "draw of the sky");
}

TEST(DriverFaults, AFailedAllocationMakesBatchesSmaller) {
    control().fault = {.kind = "allocation", .limit = 120'000};
    const FactorOptions all_rows{.resolution = 8, .samples = 1};
    const auto rays = Engine({.engine = EngineKind::ray}).form_factors(room(), all_rows);
    EXPECT_TRUE(mentions(rays.report, "smaller batches"));
    const auto raster =
        Engine({.transport = Transport::host, .reduce = Reduce::opencl}).form_factors(room(), for_raster);
    EXPECT_TRUE(mentions(raster.report, "CL_MEM_OBJECT_ALLOCATION_FAILURE"));
    expect_right_raster(raster);

    control().fault.limit = 100;
    expect_error(ErrorCode::path_failed, {"CL_MEM_OBJECT_ALLOCATION_FAILURE"},
                 [] { std::ignore = Engine({.engine = EngineKind::ray}).form_factors(room(), for_rays); });
    control().fault = {};
    expect_same_bits(rays, Engine({.engine = EngineKind::ray}).form_factors(room(), all_rows));
}

TEST(DriverFaults, TheCallersOwnErrorIsNoFault) {
    int calls = 0;
    expect_error(ErrorCode::path_failed, {"mine"}, [&] {
        Engine().for_each_row(
            room(),
            [&](const Row& /*row*/) { throw Error(ErrorCode::path_failed, ++calls == 1 ? "mine" : "again"); },
            for_rays);
    });
}

TEST(Pace, KeepsBatchesNearTheirTime) {
    Pace pace(0.1, 100, 1);
    pace.note(100, 2);
    EXPECT_NEAR(static_cast<double>(pace.work()), 5, 1);
    pace.note(5, 1e-6);
    EXPECT_NEAR(static_cast<double>(pace.work()), 16 * 5, 1.5);
}

}  // namespace
}  // namespace nusselt::test
