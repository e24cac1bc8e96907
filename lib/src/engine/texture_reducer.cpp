#include <nusselt/texture_reducer.hpp>

#include "backends/interop/texture_source.hpp"
#include "backends/raster/image_pipeline.hpp"
#include "backends/raster/path_choice.hpp"
#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "engine/recovery.hpp"
#include "job/rows/row_assembler.hpp"
#include "job/sampling/weights.hpp"
#include "option_names.hpp"

#include <cmath>
#include <numeric>

namespace nusselt {

namespace {

constexpr int max_side = 16383;
constexpr std::uint32_t max_ids = 1U << 28U;

std::vector<std::uint32_t> checked_weights(const IdImageLayout& layout) {
    if (std::min(layout.width, layout.height) < 1 || std::max(layout.width, layout.height) > max_side) {
        fail(ErrorCode::bad_input, "the sides of an ID image must be 1 to {}, not {} x {}", max_side,
             layout.width, layout.height);
    }
    if (layout.weights.size() != static_cast<std::size_t>(layout.width) * layout.height) {
        fail(ErrorCode::bad_input, "there are {} weights for {} x {} pixels", layout.weights.size(),
             layout.width, layout.height);
    }
    if (layout.id_count < 1 || layout.id_count > max_ids) {
        fail(ErrorCode::bad_input, "id_count must be from 1 to {}, not {}", max_ids, layout.id_count);
    }
    double sum = 0;
    for (std::size_t i = 0; i < layout.weights.size(); ++i) {
        if (!(layout.weights[i] >= 0)) fail(ErrorCode::bad_input, "weight {} is {}", i, layout.weights[i]);
        sum += layout.weights[i];
    }
    // The usual delta form factors, taken at pixel centres, sum to a little over one.
    if (!(sum > 0 && sum < 1.01))
        fail(ErrorCode::bad_input, "the weights sum to {}, and not to one or less", sum);
    return apportion(layout.weights,
                     static_cast<std::uint32_t>(std::llround(std::min(sum, 1.0) * unit_weight)));
}

// One of the caller's images, which is a row of its own.
struct Layer {
    [[nodiscard]] std::uint32_t tally() const { return image_weight; }

    int number;
    std::uint32_t image_weight;
    std::uint32_t weight = unit_weight;
};

BytePlaces places_of(ColourChannels channels) {
    const auto [low, middle, high, top] = natural_places;
    switch (channels) {
        case ColourChannels::rgb: return {low, middle, high, 0};
        case ColourChannels::bgr: return {high, middle, low, 0};
        case ColourChannels::rgba: break;
    }
    return {low, middle, high, top};
}

}  // namespace

struct TextureReducer::State final : Resumable {
    // A path, and what it was last prepared for.
    struct Prepared {
        raster::ChosenPath chosen;
        BytePlaces places{};
        int layers = 0;
    };

    // What one call to reduce() works on.
    struct Call {
        gl::TextureSource source;
        const RowSink& sink;
        Report report{};
        std::size_t rows_done = 0;
    };

    State(const IdImageLayout& given, const TextureReducerOptions& chosen)
        : layout(given),
          weights(checked_weights(given)),
          image_weight(std::accumulate(weights.begin(), weights.end(), std::uint32_t{0})),
          options(chosen),
          context(gl::borrow_current_context()) {
        layout.weights = {};
    }

    [[nodiscard]] bool is_colored() const { return call->source.encoding() == IdEncoding::rgba8; }
    Prepared& prepared() { return paths[is_colored() ? 1 : 0]; }

    [[nodiscard]] BytePlaces places() const {
        BytePlaces bytes = is_colored() ? places_of(layout.channels) : natural_places;
        if (!call->source.has_alpha()) bytes[3] = 0;
        return bytes;
    }
    [[nodiscard]] Slots slots() const {
        return {layout.id_count, layout.background.value_or(decode(~0U, places()))};
    }

    std::string take_path() override {
        raster::ChosenPath& chosen = prepared().chosen;
        if (!chosen.path) {
            const gl::Scope scope(*context);
            // If no path is left, the next call tries them all again.
            std::vector<std::string> failed = std::exchange(failed_routes, {});
            chosen = raster::choose_path({.transport = options.transport,
                                          .reduce = options.reduce,
                                          .ids = call->source.encoding(),
                                          .context = GlContext::current},
                                         failed);
            failed_routes = std::move(failed);
        }
        chosen.path->describe(call->report);
        call->report.fallbacks = chosen.fallbacks;
        return path_name(call->report);
    }

    void go_on(std::size_t batch_divisor) override {
        std::optional<gl::Scope> scope(std::in_place, *context);
        raster::ImagePath& path = *prepared().chosen.path;
        const int layers = call->source.layers();
        const int full_batch = std::min(layers, path.batch_size(layout.width, layout.height, slots(), 0));
        const int batch_size = std::max(full_batch / static_cast<int>(batch_divisor), 1);
        // Should this fail halfway, the next attempt starts from clean buffers.
        int room = std::exchange(prepared().layers, 0);
        if (batch_size > room || places() != prepared().places) {
            path.prepare({layout.width, layout.height, room = batch_size}, weights, slots(), places());
            prepared().places = places();
        }

        const auto pass_on = [this](Row row) {
            row.index = call->rows_done++;
            outside_the_path([&] { call->sink(row); });
        };
        RowAssembler assembler({layout.id_count}, slots(), pass_on, unit_sum);
        scope.reset();
        const auto first = static_cast<int>(call->rows_done);
        const auto layer_of = [&](std::size_t row) {
            return std::vector{Layer{first + static_cast<int>(row), image_weight}};
        };
        const auto copy = [&](std::span<const Layer> batch) {
            call->source.copy(batch[0].number, static_cast<int>(batch.size()), path.images(),
                              path.next_stamp());
        };
        raster::ImagePipeline<Layer>(
            path, static_cast<double>(weights.size()), {static_cast<std::size_t>(layers - first), layer_of},
            copy, [](const RowBatch& /*rows*/) {}, assembler, call->report)
            .run(layers, [](double /*share*/) {});
        prepared().layers = room;
    }

    void drop_path(bool for_good) override {
        if (for_good) failed_routes.push_back(prepared().chosen.path->route().id());
        prepared() = {};
    }
    [[nodiscard]] std::size_t rows_done() const override { return call->rows_done; }

    IdImageLayout layout;
    std::vector<std::uint32_t> weights;
    std::uint32_t image_weight;
    TextureReducerOptions options;
    std::shared_ptr<gl::Context> context;
    std::array<Prepared, 2> paths;  // One for each encoding, made when it is first needed.
    std::vector<std::string> failed_routes;
    std::optional<Call> call;
};

TextureReducer::TextureReducer(const IdImageLayout& layout, const TextureReducerOptions& options)
    : state_(std::make_unique<State>(layout, options)) {}
TextureReducer::TextureReducer(TextureReducer&& other) noexcept = default;
TextureReducer& TextureReducer::operator=(TextureReducer&& other) noexcept = default;
TextureReducer::~TextureReducer() = default;

Report TextureReducer::reduce(unsigned int texture, const RowSink& sink) {
    Stopwatch watch;
    const IdImageLayout& layout = state_->layout;
    {
        const gl::Scope scope(*state_->context);
        state_->call.emplace(State::Call{gl::TextureSource(texture, layout.width, layout.height), sink});
    }
    const std::vector<std::string> faults = run_with_recovery(*state_);
    Report report = std::move(state_->call->report);
    report.patches = layout.id_count;
    report.views = state_->rows_done();
    report.fallbacks.insert(report.fallbacks.end(), faults.begin(), faults.end());
    if (report.invalid_pixels > 0) {
        report.warnings.push_back(
            fmt::format("{} pixels hold neither the background ({:#x}) nor an ID below {}, and are left out; "
                        "is blending, "
                        "dithering or multisampling on?",
                        report.invalid_pixels, state_->slots().background_id, layout.id_count));
    }
    report.seconds["total"] = watch.lap();
    return report;
}

}  // namespace nusselt
