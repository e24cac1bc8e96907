#pragma once

#include "layer/control.hpp"
#include "support/support.hpp"

#include <optional>

namespace nusselt::test {

/// Whether OpenGL is drawn by the CPU. No driver can share then, and the layer has to play one.
bool gl_is_software();
bool has_display();
bool opencl_has_doubles();

/// Makes the layer play the transport if no real one can be had.
void provide(Transport transport);

/// Why a test of this transport in this context must be skipped here. With the layer, there is never a
/// reason.
std::optional<std::string> obstacle(Transport transport, GlContext context = GlContext::automatic);

struct Path {
    Transport transport;
    Reduce reduce;
    IdEncoding ids;

    [[nodiscard]] EngineOptions options() const {
        return {.transport = transport, .reduce = reduce, .ids = ids};
    }
};

/// Runs a test for every transport, reduction and encoding.
class OnEveryPath : public testing::TestWithParam<Path> {
public:
    static std::vector<Path> all();
    static std::string name(const testing::TestParamInfo<Path>& info);

protected:
    void SetUp() override;
    void TearDown() override;
};

/// Runs a test for every engine.
class OnEveryEngine : public testing::TestWithParam<EngineKind> {
public:
    static std::vector<EngineKind> all();
    static std::string name(const testing::TestParamInfo<EngineKind>& info);

protected:
    /// Shared between tests, since starting one on a GPU takes longer than most tests do.
    static Engine& engine();
    static void TearDownTestSuite();

    /// For surfaces, rays reach a hemicube's error with a sixteenth of its directions.
    static int like(int resolution) { return GetParam() == EngineKind::raster ? resolution : resolution / 4; }
};

}  // namespace nusselt::test
