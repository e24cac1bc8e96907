#include "device/gl/api.hpp"
#include "support/callers_context.hpp"

#include <malloc.h>

#include <future>
#include <set>
#include <thread>

namespace nusselt::test {
namespace {

const FactorOptions slight{.resolution = 8, .samples = 2};

class TwoThreads : public OnEveryEngine {};

TEST_P(TwoThreads, EachWithItsOwnEngineGetWhatOneGets) {
    const Scene scene(scenes::benchmark_room(2));
    const auto work = [&scene, kind = GetParam()] {
        Engine own(
            {.engine = kind, .context = kind == EngineKind::raster ? GlContext::egl : GlContext::automatic});
        std::vector<std::vector<double>> results;
        for (std::uint64_t seed = 0; seed < 3; ++seed) {
            results.push_back(
                own.form_factors(scene, {.resolution = 8, .samples = 1, .seed = seed}).matrix.values);
            results.push_back(solar_exposure(own, Scene(scenes::district(1)), {},
                                             {.resolution = 2, .samples = 1, .seed = seed})
                                  .sky_view_factors);
        }
        return results;
    };
    // Nothing has started before, so the two also race to load the drivers.
    auto first = std::async(std::launch::async, work);
    auto second = std::async(std::launch::async, work);
    const auto together = std::pair(first.get(), second.get());
    const auto alone = work();
    EXPECT_TRUE(together.first == alone && together.second == alone);
}

INSTANTIATE_TEST_SUITE_P(, TwoThreads, testing::ValuesIn(OnEveryEngine::all()), OnEveryEngine::name);

std::multiset<std::string> open_files() {
    std::multiset<std::string> files;
    std::error_code just_closed;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd"))
        files.insert(std::filesystem::read_symlink(entry, just_closed).string());
    return files;
}

double heap_bytes() {
    const auto heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
}

// Names count up from one, and are used again or not as the driver likes.
int live_gl_objects() {
    int count = 0;
    for (GLuint name = 1; name < 100'000; ++name) {
        count += glIsBuffer(name) + glIsTexture(name) + glIsProgram(name) + glIsShader(name) +
                 glIsFramebuffer(name) + glIsVertexArray(name);
    }
    return count;
}

struct Life {
    const char* name;
    EngineOptions options;
    int usual_rounds;  // Where a round takes long, NUSSELT_ROUNDS=1000 is for the patient.
};

class Rounds : public testing::TestWithParam<Life> {};

TEST_P(Rounds, OfCreatingAndDestroyingLeakNothing) {
    const EngineOptions& options = GetParam().options;
    if (const auto reason = obstacle(options.transport)) GTEST_SKIP() << *reason;
    provide(options.transport);
    std::optional<CallersContext> caller;
    if (options.context == GlContext::current) caller.emplace();
    const auto round = [&] {
        ASSERT_EQ(Engine(options).form_factors(Scene(unit_cube()), slight).rows.size(), 6U);
    };
    const char* asked = std::getenv("NUSSELT_ROUNDS");  // NOLINT(concurrency-mt-unsafe)
    const int rounds = asked == nullptr ? GetParam().usual_rounds : std::stoi(asked);

    const int contexts_of_others = layer::live_contexts();
    // Drivers fill their caches and start their threads.
    for (int i = 0; i < 4; ++i) round();
    const auto counts = [&] {
        // A driver's own threads may let go of a context a little later.
        for (int i = 0; i < 500 && layer::live_contexts() > contexts_of_others; ++i)
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        return std::array<std::ptrdiff_t, 2>{layer::live_contexts(), caller ? live_gl_objects() : 0};
    };
    const auto before = counts();
    const auto files_before = open_files();
    const double heap_before = heap_bytes();
    for (int i = 0; i < rounds; ++i) round();

    EXPECT_EQ(counts(), before)
        << "OpenCL contexts, which any of their objects keeps alive, and OpenGL objects";
    const auto files = open_files();
    std::vector<std::string> added;
    std::ranges::set_difference(files, files_before, std::back_inserter(added));
    EXPECT_EQ(files.size(), files_before.size()) << "added: " << testing::PrintToString(added);
    const double growth = (heap_bytes() - heap_before) / rounds;
    RecordProperty("bytes_each_round", std::to_string(growth));
    EXPECT_LT(growth, 256 + 500'000.0 / rounds);
}

INSTANTIATE_TEST_SUITE_P(
    , Rounds,
    testing::Values(
        Life{"embree", {.engine = EngineKind::embree}, 1000}, Life{"ray", {.engine = EngineKind::ray}, 100},
        Life{"host", {.transport = Transport::host, .context = GlContext::egl}, 100},
        Life{"gl_sharing", {.transport = Transport::gl_sharing, .context = GlContext::current}, 100},
        Life{"external_memory",
             {.transport = Transport::external_memory, .context = GlContext::current},
             100}),
    [](const auto& about) { return about.param.name; });

}  // namespace
}  // namespace nusselt::test
