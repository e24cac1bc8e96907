#include <nusselt/prepared_scene.hpp>

#include "base/parallel.hpp"
#include "base/stopwatch.hpp"
#include "base/thread_limit.hpp"
#include "engine/engine_state.hpp"
#include "scene/motion.hpp"

namespace nusselt {

struct detail::PreparedState {
    /// The rows of a product with stored rays, where the backend cannot keep them.
    struct StoredRows {
        std::weak_ptr<const Prepared> prepared;
        std::string key;
        SparseMatrix matrix;
        Report report;
    };

    PreparedState(const EngineState& engine, const std::shared_ptr<const SceneData>& scene)
        : articulated(engine), settled(engine), motion(scene) {
        settled.with(scene);
        articulated.prepared.reset();
    }

    /// The engine on the scene as it stands.
    const EngineState& ready_for(const FactorOptions& options) {
        const ThreadLimit limit(settled.options.threads);
        Stopwatch watch;
        // Contours need exact contacts, and a checkpoint is tied to a mesh.
        const bool needs_settling = options.tolerance || !options.checkpoint.empty();
        const std::shared_ptr<const SceneData> moving = needs_settling ? nullptr : motion.articulated();
        const EngineState& engine = moving ? articulated.with(moving) : settled.with(motion.settled());
        // The scene as it stood before would stay on the device.
        if (moving && !motion.is_settled()) settled.prepared.reset();
        settled_because = needs_settling ? "" : motion.why_not_articulated();
        seconds_moving = watch.lap();
        return engine;
    }

    void describe_motion(Report& report) const {
        if (!motion.has_moved()) return;
        report.seconds["move"] = seconds_moving;
        report.seconds["total"] += seconds_moving;
        if (!settled_because.empty())
            report.fallbacks.push_back("the whole scene is prepared again after each move: " +
                                       settled_because);
    }

    Product apply_stored(const EngineState& engine, Operand operand, const FactorOptions& options) {
        operand.hits_key =
            fmt::format("{} {} {} {}", operand.rays_key, options.seed,
                        options.dome ? options.dome->subdivisions : 0, options.tolerance.value_or(0));
        if (stored && stored->key == operand.hits_key && stored->prepared.lock() == engine.prepared)
            return multiply_stored(operand, options);
        stored.reset();
        SparseMatrix matrix;
        Product product = engine.apply(operand, options, &matrix);
        if (matrix.row_count() * operand.vector_count != product.y.size()) return product;
        product.report.matrix = fmt::format("{} rows on the host", matrix.row_count());
        stored = {engine.prepared, operand.hits_key, std::move(matrix), product.report};
        return product;
    }

    [[nodiscard]] Product multiply_stored(const Operand& operand, const FactorOptions& options) const {
        const ThreadLimit limit(settled.options.threads);
        Stopwatch watch;
        if (options.stop.stop_requested()) fail(ErrorCode::cancelled, "stopped on request");
        const SparseMatrix& matrix = stored->matrix;
        Product product{std::vector<double>(matrix.row_count() * operand.vector_count), stored->report};
        const auto multiply = [&](std::size_t row) {
            const std::size_t first = matrix.row_starts[row];
            const std::size_t count = matrix.row_starts[row + 1] - first;
            multiply_row(std::span(matrix.columns).subspan(first, count),
                         std::span(matrix.values).subspan(first, count), operand,
                         &product.y[row * operand.vector_count]);
        };
        parallel_for(matrix.row_count(), multiply, 64);
        product.report.seconds = {{"total", watch.lap()}};
        if (options.progress) options.progress(1);
        return product;
    }

    EngineState articulated;
    EngineState settled;
    Motion motion;
    std::string settled_because;
    double seconds_moving = 0;
    std::optional<StoredRows> stored;
    std::uint64_t fresh_count = 0;
};

PreparedScene Engine::prepare(const Scene& scene, const FactorOptions& options) {
    PreparedScene prepared(std::make_unique<detail::PreparedState>(*state_, detail::Access::data_of(scene)));
    FactorOptions no_rows = options;
    no_rows.rows = {.end = 0};
    no_rows.checkpoint.clear();
    prepared.for_each_row([](const Row& /*row*/) {}, no_rows);
    return prepared;
}

PreparedScene::PreparedScene(std::unique_ptr<detail::PreparedState> state) : state_(std::move(state)) {}
PreparedScene::PreparedScene(PreparedScene&& other) noexcept = default;
PreparedScene& PreparedScene::operator=(PreparedScene&& other) noexcept = default;
PreparedScene::~PreparedScene() = default;

FormFactors PreparedScene::form_factors(const FactorOptions& options) {
    const detail::EngineState& engine = state_->ready_for(options);
    FormFactors result = engine.form_factors(options);
    if (!options.row_list) result.column_names = engine.column_names(options.by, result.matrix.column_count);
    state_->describe_motion(result.report);
    return result;
}

Report PreparedScene::for_each_row(const RowSink& sink, const FactorOptions& options) {
    Report report = state_->ready_for(options).run(options, {sink});
    state_->describe_motion(report);
    return report;
}

Product PreparedScene::apply(std::span<const double> x, std::size_t vector_count,
                             const FactorOptions& options, Rays rays) {
    const detail::EngineState& engine = state_->ready_for(options);
    const Operand operand = engine.operand(x, vector_count, options);
    Product product;
    if (rays == Rays::stored) {
        product = state_->apply_stored(engine, operand, options);
    } else {
        FactorOptions reseeded = options;
        // Far from the seeds that a caller would count through.
        reseeded.seed += state_->fresh_count++ << 32U;
        product = engine.apply(operand, reseeded);
    }
    state_->describe_motion(product.report);
    return product;
}

void PreparedScene::set_transform(const std::string& pattern, const Transform& transform) {
    state_->motion.set_transform(pattern, transform);
}

void PreparedScene::set_visible(const std::string& pattern, bool is_visible) {
    state_->motion.set_visible(pattern, is_visible);
}

Scene PreparedScene::scene() {
    const ThreadLimit limit(state_->settled.options.threads);
    return detail::Access::make<Scene>(state_->motion.settled());
}

}  // namespace nusselt
