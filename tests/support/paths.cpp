#include "support/paths.hpp"

#include "device/cl/device.hpp"
#include "device/gl/context.hpp"
#include "option_names.hpp"

#include <cstdlib>

namespace nusselt::test {

namespace {
std::map<EngineKind, Engine> shared_engines;
}

bool gl_is_software() {
    static const bool software = gl::make_egl_context()->is_software();
    return software;
}

bool has_display() {
    return std::getenv("DISPLAY") != nullptr;  // NOLINT(concurrency-mt-unsafe): no test sets it
}

bool opencl_has_doubles() {
    return ocl::has_extension(ocl::choose_device({}, false), "cl_khr_fp64");
}

void provide(Transport transport) {
    if (!gl_is_software()) return;
    if (transport == Transport::gl_sharing) layer::control().shares_textures = true;
    if (transport == Transport::external_memory) layer::control().imports_memory = true;
}

std::optional<std::string> obstacle(Transport transport, GlContext context) {
    if (context == GlContext::glfw && !has_display()) return "GLFW needs a display";
    if (gl_is_software() || transport == Transport::host) return {};
    static std::map<std::pair<Transport, GlContext>, std::optional<std::string>> known;
    const auto [entry, is_new] = known.try_emplace({transport, context});
    try {
        if (is_new) const Engine trial({.transport = transport, .context = context});
    } catch (const Error& error) {
        // A transport that runs and goes wrong is a failure, and no reason to skip.
        const std::string_view why = error.what();
        if (error.code() != ErrorCode::path_unavailable ||
            why.find("test pattern") != std::string_view::npos ||
            why.find("self-test") != std::string_view::npos)
            throw;
        entry->second = why;
    }
    return entry->second;
}

std::vector<Path> OnEveryPath::all() {
    std::vector<Path> paths;
    for (const IdEncoding ids : {IdEncoding::r32ui, IdEncoding::rgba8}) {
        paths.push_back({Transport::host, Reduce::openmp, ids});
        for (const Transport transport :
             {Transport::host, Transport::gl_sharing, Transport::external_memory}) {
            paths.push_back({transport, Reduce::opencl, ids});
        }
    }
    return paths;
}

std::string OnEveryPath::name(const testing::TestParamInfo<Path>& info) {
    std::string text(name_of(info.param.transport));
    std::replace(text.begin(), text.end(), '-', '_');
    return text.append("_").append(name_of(info.param.reduce)).append("_").append(name_of(info.param.ids));
}

void OnEveryPath::SetUp() {
    if (const auto reason = obstacle(GetParam().transport)) GTEST_SKIP() << *reason;
    provide(GetParam().transport);
}

void OnEveryPath::TearDown() {
    if (IsSkipped() || !gl_is_software() || GetParam().transport == Transport::host) return;
    EXPECT_TRUE(layer::is_loaded());
    EXPECT_GT(layer::control().acquires, 0);
}

std::vector<EngineKind> OnEveryEngine::all() {
    return {EngineKind::raster, EngineKind::ray, EngineKind::embree};
}

std::string OnEveryEngine::name(const testing::TestParamInfo<EngineKind>& info) {
    return std::string(name_of(info.param));
}

Engine& OnEveryEngine::engine() {
    return shared_engines.try_emplace(GetParam(), EngineOptions{.engine = GetParam()}).first->second;
}

void OnEveryEngine::TearDownTestSuite() {
    shared_engines.clear();
}

}  // namespace nusselt::test
