#include "support/callers_context.hpp"

#include <numeric>
#include <random>

namespace nusselt::test {
namespace {

using Pixels = std::vector<std::uint32_t>;
using Sums = std::map<std::uint32_t, double>;
constexpr std::uint32_t background = 0xFFFFFFFF;

// Made the old way, and left with its default filters: not complete, as many renderers have theirs.
gl::Texture make_texture(GLenum format, int width, int height, const Pixels& pixels) {
    GLuint name = 0;
    glGenTextures(1, &name);
    const int layers = static_cast<int>(pixels.size()) / (width * height);
    const GLenum layout = format == GL_R32UI ? GL_RED_INTEGER : GL_RGBA;
    const GLenum type = format == GL_R32UI ? GL_UNSIGNED_INT : GL_UNSIGNED_BYTE;
    const GLenum target = layers > 1 ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
    glBindTexture(target, name);
    if (layers > 1) {
        glTexImage3D(target, 0, static_cast<GLint>(format), width, height, layers, 0, layout, type,
                     pixels.data());
    } else {
        glTexImage2D(target, 0, static_cast<GLint>(format), width, height, 0, layout, type, pixels.data());
    }
    return gl::Texture(name);
}

// The background is under its own ID.
std::vector<Sums> rows_of(TextureReducer& reducer, const gl::Texture& texture, Report* report = nullptr) {
    std::vector<Sums> rows;
    const Report made = reducer.reduce(texture.name(), [&](const Row& row) {
        EXPECT_EQ(row.index, rows.size());
        EXPECT_EQ(row.backface + row.blocked, 0);
        Sums& sums = rows.emplace_back();
        for (std::size_t i = 0; i < row.columns.size(); ++i) sums[row.columns[i]] = row.factors[i];
        if (row.escaped > 0) sums[background] = row.escaped;
    });
    if (report != nullptr) *report = made;
    return rows;
}

TEST(CallersTexture, SurvivesFaultsOfTheDriver) {
    const CallersContext context;
    Pixels pixels(12);
    std::iota(pixels.begin(), pixels.end(), 0);
    const gl::Texture texture = make_texture(GL_R32UI, 2, 2, pixels);
    TextureReducer reducer({.width = 2, .height = 2, .weights = {0.5, 0.25, 0.125, 0.125}, .id_count = 12},
                           {Transport::host, Reduce::opencl});
    std::vector<Sums> expected;
    for (const std::uint32_t first : {0, 4, 8})
        expected.push_back({{first, 0.5}, {first + 1, 0.25}, {first + 2, 0.125}, {first + 3, 0.125}});
    EXPECT_EQ(rows_of(reducer, texture), expected);
    for (const char* kind : {"drop_launch", "kill_queue"}) {
        layer::control().fault = {.kind = kind, .kernel = "accumulate", .times = 1};
        Report report;
        EXPECT_EQ(rows_of(reducer, texture, &report), expected);
        EXPECT_EQ(report.fallbacks.size(), 1U);
    }
    EXPECT_EQ(layer::control().faults_fired, 2);
}

class CallersTextures : public OnEveryPath {
protected:
    static GLenum format() { return GetParam().ids == IdEncoding::rgba8 ? GL_RGBA8 : GL_R32UI; }
    static TextureReducerOptions options() { return {GetParam().transport, GetParam().reduce}; }

    CallersContext caller_;
};

TEST_P(CallersTextures, GiveTheSumOfTheirWeights) {
    const IdImageLayout layout{.width = 10, .height = 30, .weights = hemicube_weights(10), .id_count = 700};
    std::mt19937 random(7);
    Pixels pixels;
    std::vector<Sums> expected(2100);  // More layers than a batch holds, where OpenGL allows it.
    expected.resize(std::min<std::size_t>(expected.size(), gl::integer(GL_MAX_ARRAY_TEXTURE_LAYERS)));
    for (Sums& sums : expected) {
        for (const double weight : layout.weights) {
            const auto drawn = static_cast<std::uint32_t>(random() % 1000);
            pixels.push_back(drawn < 700 ? drawn : background);
            sums[pixels.back()] += weight;
        }
    }
    const gl::Texture texture = make_texture(format(), 10, 30, pixels);
    caller_.make_state_awkward();
    {
        TextureReducer reducer(layout, options());
        const std::vector<Sums> rows = rows_of(reducer, texture);
        ASSERT_EQ(rows.size(), expected.size());
        for (std::size_t i = 0; i < rows.size(); ++i) {
            ASSERT_EQ(rows[i].size(), expected[i].size());
            for (const auto& [id, sum] : expected[i]) ASSERT_NEAR(rows[i].at(id), sum, 1e-7);
        }
    }
    caller_.expect_untouched();
}

TEST_P(CallersTextures, MayHoldIdsAbove2To24AndWrongOnes) {
    constexpr std::uint32_t high = (1U << 24U) + 1;
    const IdImageLayout layout{.width = 4,
                               .height = 2,
                               .weights = {0.125, 0.25, 0.125, 0.0625, 0.0625, 0.125, 0.25, 0},
                               .id_count = high + 2};
    TextureReducer reducer(layout, options());
    Report report;
    const Pixels pixels{high, high + 1, 1, high + 2, 0x80000000, 0xFFFFFFFE, background, 0xFFFFFFFD};
    const auto rows = rows_of(reducer, make_texture(format(), 4, 2, pixels), &report);
    EXPECT_EQ(rows, (std::vector<Sums>{{{1, 0.125}, {high, 0.125}, {high + 1, 0.25}, {background, 0.25}}}));
    EXPECT_EQ(report.invalid_pixels, 3U);
    EXPECT_EQ(report.warnings.size(), 1U);

    const auto again = rows_of(reducer, make_texture(format(), 4, 2, Pixels(8, high)), &report);
    EXPECT_EQ(again, (std::vector<Sums>{{{high, 1.0}}}));
    EXPECT_TRUE(report.warnings.empty());
}

INSTANTIATE_TEST_SUITE_P(, CallersTextures, testing::ValuesIn(OnEveryPath::all()), OnEveryPath::name);

TEST(ColourIds, FollowTheLayout) {
    const CallersContext caller;
    IdImageLayout layout{
        .width = 2, .height = 1, .weights = {0.25, 0.5}, .id_count = 0x40000, .background = 0};
    const Pixels pixels{0xFF030201, 0x7F000000};
    const auto reduce = [&](GLenum format, ColourChannels channels) {
        layout.channels = channels;
        TextureReducer reducer(layout);
        return rows_of(reducer, make_texture(format, 2, 1, pixels))[0];
    };
    EXPECT_EQ(reduce(GL_RGBA8, ColourChannels::rgb), (Sums{{0x030201, 0.25}, {background, 0.5}}));
    EXPECT_EQ(reduce(GL_RGBA8, ColourChannels::bgr), (Sums{{0x010203, 0.25}, {background, 0.5}}));
    EXPECT_EQ(reduce(GL_RGB8, ColourChannels::rgba), (Sums{{0x030201, 0.25}, {background, 0.5}}));
}

TEST(ColourIds, ManyBatchesKeepTheirOrder) {
    const CallersContext caller;
    // So many IDs that a batch holds only a few images.
    const IdImageLayout layout{
        .width = 1, .height = 1, .weights = {1}, .id_count = gl_is_software() ? 1U << 20U : 1U << 25U};
    const Pixels pixels{9, 8, 7, 6, 5, 4, 3, 2, 1, 0};
    TextureReducer reducer(layout);
    const auto rows = rows_of(reducer, make_texture(GL_RGBA8, 1, 1, pixels));
    ASSERT_EQ(rows.size(), pixels.size());
    for (std::size_t i = 0; i < rows.size(); ++i) EXPECT_EQ(rows[i], (Sums{{pixels[i], 1.0}}));
}

TEST(TextureReducerInput, IsChecked) {
    const CallersContext caller;
    const auto refuses = [](const std::string& piece, const IdImageLayout& layout) {
        expect_error(ErrorCode::bad_input, {piece}, [&] { const TextureReducer reducer(layout); });
    };
    refuses("1 weights for 2 x 1", {.width = 2, .height = 1, .weights = {1}, .id_count = 1});
    refuses("sum to 2", {.width = 2, .height = 1, .weights = {1, 1}, .id_count = 1});
    refuses("weight 1 is -1", {.width = 2, .height = 1, .weights = {1, -1}, .id_count = 1});
    refuses("id_count", {.width = 1, .height = 1, .weights = {1}});

    TextureReducer reducer({.width = 1, .height = 1, .weights = {1}, .id_count = 1});
    const auto ignore = [](const Row&) {};
    expect_error(ErrorCode::bad_input, {"not a texture"}, [&] { reducer.reduce(4711, ignore); });
    expect_error(ErrorCode::bad_input, {"2 x 1"}, [&] {
        reducer.reduce(make_texture(GL_R32UI, 2, 1, {0, 0}).name(), ignore);
    });
    expect_error(ErrorCode::bad_input, {"format"},
                 [&] { reducer.reduce(make_texture(GL_RGBA16F, 1, 1, {0}).name(), ignore); });
}

}  // namespace
}  // namespace nusselt::test
