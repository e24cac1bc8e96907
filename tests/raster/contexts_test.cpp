#include "support/callers_context.hpp"

namespace nusselt::test {
namespace {

const FactorOptions effort{.resolution = 32, .samples = 16};

FormFactors in_own_context() {
    return Engine({.transport = Transport::host, .context = GlContext::egl})
        .form_factors(Scene(unit_cube()), effort);
}

class Contexts : public testing::TestWithParam<std::tuple<GlContext, Transport>> {
protected:
    void SetUp() override {
        std::tie(kind_, transport_) = GetParam();
        if (const auto reason = obstacle(transport_, kind_)) GTEST_SKIP() << *reason;
        provide(transport_);
    }

    GlContext kind_{};
    Transport transport_{};
};

TEST_P(Contexts, OurOwnLeavesNoneCurrent) {
    const auto result =
        Engine({.transport = transport_, .context = kind_}).form_factors(Scene(unit_cube()), effort);
    EXPECT_EQ(result.report.context, kind_ == GlContext::egl ? "egl" : "glfw");
    EXPECT_TRUE(gl::Binding::current() == gl::Binding{});
    expect_same_bits(result, in_own_context());
}

TEST_P(Contexts, TheCallersIsUsedAndLeftAsFound) {
    const auto expected = in_own_context();
    CallersContext caller(kind_);
    caller.make_state_awkward();
    {
        Engine engine({.transport = transport_, .context = GlContext::current});
        caller.expect_untouched();
        FactorOptions options = effort;
        options.progress = [&](double) { caller.expect_untouched(); };
        const auto result = engine.form_factors(Scene(unit_cube()), options);
        EXPECT_EQ(result.report.context, "current");
        expect_same_bits(result, expected);
    }
    caller.expect_untouched();
}

TEST_P(Contexts, OurOwnDoesNotDisturbTheCallers) {
    CallersContext caller;
    caller.make_state_awkward();
    {
        Engine engine({.transport = transport_, .context = kind_});
        engine.for_each_row(
            Scene(unit_cube()), [&](const Row&) { caller.expect_untouched(); }, effort);
    }
    caller.expect_untouched();
}

INSTANTIATE_TEST_SUITE_P(, Contexts,
                         testing::Combine(testing::Values(GlContext::egl, GlContext::glfw),
                                          testing::Values(Transport::gl_sharing, Transport::external_memory,
                                                          Transport::host)));

TEST(NoContext, CannotBeBorrowed) {
    expect_error(ErrorCode::path_unavailable, {"no OpenGL context is current"},
                 [] { const Engine engine({.context = GlContext::current}); });
}

}  // namespace
}  // namespace nusselt::test
