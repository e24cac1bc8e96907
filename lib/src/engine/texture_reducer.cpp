#include <nusselt/texture_reducer.hpp>

#include "gl/texture_source.hpp"
#include "matrix/row_assembler.hpp"
#include "projection/fixed_point.hpp"
#include "raster/path_choice.hpp"
#include "util/fail.hpp"
#include "util/numbers.hpp"

#include <cmath>
#include <numeric>

namespace nusselt {

namespace {

constexpr int largest_side = 16383;
constexpr std::uint32_t most_ids = 1U << 28U;

std::vector<std::uint32_t> checked_weights(const IdImageLayout& layout) {
    if (std::min(layout.width, layout.height) < 1 || std::max(layout.width, layout.height) > largest_side) {
        fail(ErrorCode::bad_input, "the sides of an ID image must be 1 to {}, not {} x {}", largest_side,
             layout.width, layout.height);
    }
    if (layout.weights.size() != static_cast<std::size_t>(layout.width) * layout.height) {
        fail(ErrorCode::bad_input, "there are {} weights for {} x {} pixels", layout.weights.size(),
             layout.width, layout.height);
    }
    if (layout.id_count < 1 || layout.id_count > most_ids) {
        fail(ErrorCode::bad_input, "id_count must be from 1 to {}, not {}", most_ids, layout.id_count);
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

BytePlaces places_of(ColorChannels channels) {
    const auto [low, middle, high, top] = natural_places;
    switch (channels) {
        case ColorChannels::rgb: return {low, middle, high, 0};
        case ColorChannels::bgr: return {high, middle, low, 0};
        case ColorChannels::rgba: break;
    }
    return {low, middle, high, top};
}

// Each image is a row of its own.
BatchLayout whole_rows(std::size_t first, std::size_t count, std::uint64_t image_weight) {
    BatchLayout layout{std::vector(count, unit_weight), std::vector<std::uint32_t>(count + 1),
                       std::vector(count, image_weight * unit_weight), std::vector<std::size_t>(count)};
    std::iota(layout.rows.begin(), layout.rows.end(), first);
    std::iota(layout.segment_starts.begin(), layout.segment_starts.end(), 0);
    return layout;
}

}  // namespace

struct TextureReducer::State {
    // A path, and what it was last prepared for.
    struct Prepared {
        raster::ChosenPath chosen;
        Slots slots;
        BytePlaces places{};
        int layers = 0;
    };

    State(const IdImageLayout& given, const TextureReducerOptions& chosen)
        : layout(given),
          weights(checked_weights(given)),
          image_weight(std::accumulate(weights.begin(), weights.end(), std::uint64_t{0})),
          options(chosen),
          context(gl::borrow_current_context()) {
        layout.weights = {};
    }

    Prepared& prepare_for(const gl::TextureSource& source) {
        const bool colored = source.encoding() == IdEncoding::rgba8;
        Prepared& prepared = paths[colored ? 1 : 0];
        if (!prepared.chosen.path) {
            prepared.chosen = raster::choose_path({.transport = options.transport,
                                                   .reduce = options.reduce,
                                                   .ids = source.encoding(),
                                                   .context = GlContext::current});
        }
        BytePlaces places = colored ? places_of(layout.channels) : natural_places;
        if (!source.has_alpha()) places[3] = 0;
        prepared.slots = {layout.id_count, layout.background.value_or(decode(~0U, places))};

        raster::ImagePath& path = *prepared.chosen.path;
        const int layers =
            std::min(source.layers(), path.batch_size(layout.width, layout.height, prepared.slots, 0));
        if (layers > prepared.layers || places != prepared.places) {
            prepared.layers = 0;
            path.prepare({layout.width, layout.height, layers}, weights, prepared.slots, places);
            prepared.layers = layers;
            prepared.places = places;
        }
        return prepared;
    }

    IdImageLayout layout;
    std::vector<std::uint32_t> weights;
    std::uint64_t image_weight;
    TextureReducerOptions options;
    std::shared_ptr<gl::Context> context;
    std::array<Prepared, 2> paths;  // One for each encoding, made when it is first needed.
};

TextureReducer::TextureReducer(const IdImageLayout& layout, const TextureReducerOptions& options)
    : state_(std::make_unique<State>(layout, options)) {}
TextureReducer::TextureReducer(TextureReducer&& other) noexcept = default;
TextureReducer& TextureReducer::operator=(TextureReducer&& other) noexcept = default;
TextureReducer::~TextureReducer() = default;

Report TextureReducer::reduce(unsigned int texture, const RowSink& sink) {
    Stopwatch watch;
    const IdImageLayout& layout = state_->layout;
    std::optional<gl::Scope> scope(std::in_place, *state_->context);
    const gl::TextureSource source(texture, layout.width, layout.height);
    State::Prepared& prepared = state_->prepare_for(source);
    raster::ImagePath& path = *prepared.chosen.path;
    // Should this call fail halfway, the next one starts from clean buffers.
    const int batch_size = std::exchange(prepared.layers, 0);

    Report report{.patches = layout.id_count,
                  .views = to_index(source.layers()),
                  .fallbacks = prepared.chosen.fallbacks};
    path.describe(report);
    RowAssembler assembler({layout.id_count}, prepared.slots, sink, unit_sum);
    for (int first = 0; first < source.layers(); first += batch_size) {
        const int count = std::min(batch_size, source.layers() - first);
        if (!scope) scope.emplace(*state_->context);
        source.copy(first, count, path.images(), path.next_stamp());
        const BatchLayout batch = whole_rows(first, count, state_->image_weight);
        path.take(batch, report.seconds);
        scope.reset();

        const RowBatch& rows = path.collect(report.seconds);
        report.invalid_pixels += rows.invalid_pixels;
        assembler.add(rows, batch);
    }
    prepared.layers = batch_size;
    if (report.invalid_pixels > 0) {
        report.warnings.push_back(
            fmt::format("{} pixels hold neither the background ({:#x}) nor an ID below {}, and are left out; "
                        "is blending, "
                        "dithering or multisampling on?",
                        report.invalid_pixels, prepared.slots.background_id, layout.id_count));
    }
    report.seconds["total"] = watch.lap();
    return report;
}

}  // namespace nusselt
