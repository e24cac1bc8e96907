#include "backends/raster/rasteriser_choice.hpp"
#include "layer/control.hpp"

#include <gtest/gtest.h>

namespace {

// Every test starts with an honest driver, and must keep the rules of sharing.
class LayerWatch : public testing::EmptyTestEventListener {
    void OnTestStart(const testing::TestInfo& /*test*/) override { nusselt::layer::control() = {}; }

    void OnTestEnd(const testing::TestInfo& /*test*/) override {
        EXPECT_EQ(nusselt::layer::control().broken_rules, std::vector<std::string>{});
        EXPECT_EQ(nusselt::layer::control().live_shared_objects, 0);
    }
};

}  // namespace

int main(int count, char** words) {
    nusselt::layer::install();
    testing::InitGoogleTest(&count, words);
    for (const std::string_view word : std::span(words, count)) {
        using nusselt::gl::RasteriserKind;
        if (word == "--rasteriser=pipeline") nusselt::gl::preferred_rasteriser() = RasteriserKind::pipeline;
        if (word == "--rasteriser=compute") nusselt::gl::preferred_rasteriser() = RasteriserKind::compute;
    }
    testing::UnitTest::GetInstance()->listeners().Append(new LayerWatch);
    return RUN_ALL_TESTS();
}
