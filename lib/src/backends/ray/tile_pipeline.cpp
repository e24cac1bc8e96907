#include "backends/ray/tile_pipeline.hpp"

#include "backends/ray/gathered_rows.hpp"
#include "backends/ray/packed_rows.hpp"
#include "job/batcher.hpp"
#include "job/pipeline.hpp"

namespace nusselt::ocl {

namespace {

constexpr double min_batch_rays = 1 << 18;
// Beyond these, pinning the memory takes longer than larger batches save, and scratch memory leaves a GPU's
// cache.
constexpr std::size_t max_output_words = 12 * mebibyte;
constexpr std::size_t max_scratch_bytes = 32 * mebibyte;
constexpr std::size_t bytes_per_footprint =
    sizeof(rays::Footprint) + sizeof(rays::PlannedBeam) + sizeof(rays::Beam);

// Batches take the lanes in turn, and one lane rests while its batch is delivered. Hits, output, scratch
// memory and beams each get a fifth of a lane's bytes, and the rest is room to grow.
class TilePipeline : public Pipeline<TileBatch> {
protected:
    TilePipeline(const TraceSetup& setup, StepTimes& times)
        : Pipeline({0.03, min_batch_rays, min_batch_rays}, times, setup.workspace.lanes.size() - 1),
          setup_(setup),
          batcher_(setup.task) {}

    [[nodiscard]] const TraceSetup& setup() const { return setup_; }
    [[nodiscard]] const Job& job() const { return setup_.task.job; }
    [[nodiscard]] std::size_t share() const { return setup_.lane_bytes / 5; }
    [[nodiscard]] Lane& lane_of(const TileBatch& batch) const { return lane_for(batch.stamp); }
    void trace(const TileBatch& batch, const HitPlace& hits) const {
        lane_of(batch).trace(setup_.kernels, batch, job(), setup_.scene, setup_.tables, hits);
    }

    // Only what depends on the pace and the budget; the rest depends on what becomes of the hits.
    [[nodiscard]] TileLimits limits_for(std::size_t work) const {
        return {
            .tiles = std::max<std::size_t>(std::min(work, share() / sizeof(cl_uint)) / rays::tile_rays, 1),
            .tiles_in_segment = 0,
            .words = BatchLimits::none,
            .footprints = share() / bytes_per_footprint,
            .segments = BatchLimits::none};
    }

private:
    virtual TileBatch next_batch(TileBatcher& batcher, std::size_t work) = 0;
    virtual void launch(const TileBatch& batch) = 0;

    [[nodiscard]] Lane& lane_for(std::uint32_t stamp) const {
        return setup_.workspace.lanes[(stamp - first_stamp_) % setup_.workspace.lanes.size()];
    }

    TileBatch plan(std::size_t work) final {
        TileBatch batch = next_batch(batcher_, work);
        batch.stamp = setup_.workspace.stamp++;
        return batch;
    }

    void start(TileBatch& batch) final {
        timed(times()["trace"], [&] { guarded([&] { launch(batch); }); });
    }

    // If the host lags, the next batch is done too, and is copied while this one is delivered.
    void finish(TileBatch& batch) final {
        timed(times()["trace"], [&] {
            guarded([&] {
                lane_of(batch).collect();
                if (lane_for(batch.stamp + 1).is_done()) lane_for(batch.stamp + 1).collect();
            });
        });
    }

    void deliver(const TileBatch& batch) final {
        const auto output =
            timed(times()["copy"], [&] { return guarded([&] { return lane_of(batch).output(); }); });
        timed(times()["rows"], [&] { take(batch, output); });
    }
    virtual void take(const TileBatch& batch, std::span<const std::uint32_t> output) = 0;

    const TraceSetup& setup_;
    TileBatcher batcher_;
    std::uint32_t first_stamp_ = setup_.workspace.stamp;
};

class RowPipeline final : public TilePipeline {
public:
    RowPipeline(const TraceSetup& setup, PackedRows& rows, double rays, StepTimes& times)
        : TilePipeline(setup, times),
          rows_(rows),
          task_tiles_(static_cast<std::size_t>(rays) / rays::tile_rays) {}

private:
    // One work group compacts a segment, so a batch needs many. But the host joins them, so each should have
    // many more rays than entries.
    TileBatch next_batch(TileBatcher& batcher, std::size_t work) override {
        TileLimits limits = limits_for(work);
        const std::size_t worth_joining = std::clamp<std::size_t>(2 * slot_count(), 512, 32768);
        const std::size_t parallel = std::max<std::size_t>(std::min(limits.tiles, task_tiles_) / 32, 256);
        limits.tiles_in_segment = std::min({worth_joining, parallel, limits.tiles});
        limits.words = std::min(share() / sizeof(cl_uint), max_output_words);
        return batcher.next(limits);
    }

    void launch(const TileBatch& batch) override {
        Lane& lane = lane_of(batch);
        const HitPlace hits = lane.hit_place(setup().kernels, batch);
        lane.order(batch, true);
        trace(batch, hits);
        lane.compact(setup().kernels, batch, slot_count(), std::min(share(), max_scratch_bytes));
    }

    void take(const TileBatch& batch, std::span<const std::uint32_t> output) override {
        rows_.add(batch, lane_of(batch).notes(), output);
    }

    [[nodiscard]] std::size_t slot_count() const { return job().columns().slots().count(); }

    PackedRows& rows_;
    std::size_t task_tiles_;
};

// Batches are planned for so many, and then suit most products with the same rays.
std::size_t room_for_vectors(const Operand& operand) {
    return std::max<std::size_t>(operand.vector_count, 16);
}

class ProductPipeline final : public TilePipeline {
public:
    ProductPipeline(const TraceSetup& setup, Kernel& gather, KeptRays& kept, std::size_t hit_room,
                    GatheredRows& rows, StepTimes& times)
        : TilePipeline(setup, times),
          operand_(*setup.task.operand),
          gather_(gather),
          kept_(kept),
          hit_room_(hit_room),
          is_planned_(!kept.batches.empty()),
          rows_(rows),
          x_(timed(times["copy"], [&] { return guarded([&] { return setup.queue.upload(operand_.x); }); })) {}

private:
    // Segments decide the order of the sums, and so must not depend on the pace.
    TileBatch next_batch(TileBatcher& batcher, std::size_t work) override {
        if (is_planned_)
            return batches_taken_ < kept_.batches.size() ? kept_.batches[batches_taken_++] : TileBatch{};
        TileLimits limits = limits_for(work);
        limits.tiles_in_segment = gather_segment_tiles;
        limits.segments =
            std::max<std::size_t>(share() / sizeof(double) / (room_for_vectors(operand_) + 3), 1);
        TileBatch batch = batcher.next(limits);
        if (batch.work > 0 && !operand_.rays_key.empty()) kept_.batches.push_back(batch);
        return batch;
    }

    cl::Buffer room_to_keep(const TileBatch& batch) {
        const std::size_t bytes = batch.work * sizeof(cl_uint);
        if (bytes > hit_room_) return {};
        hit_room_ -= bytes;
        return make_zeros(setup().queue, setup().kernels.program, batch.work);
    }

    void launch(const TileBatch& batch) override {
        Lane& lane = lane_of(batch);
        const bool may_keep = !operand_.hits_key.empty();
        const bool is_new = may_keep && batch.number == kept_.hits.size();
        if (is_new) kept_.hits.push_back(room_to_keep(batch));
        const bool is_kept = may_keep && kept_.hits[batch.number]() != nullptr;
        const HitPlace hits =
            is_kept ? HitPlace{kept_.hits[batch.number], true} : lane.hit_place(setup().kernels, batch);
        const bool needs_tracing = is_new || !is_kept;
        lane.order(batch, needs_tracing);
        if (needs_tracing) trace(batch, hits);
        lane.gather(gather_, batch, job().columns(), hits, x_, operand_);
    }

    void take(const TileBatch& batch, std::span<const std::uint32_t> output) override {
        rows_.add(batch, output);
    }

    const Operand& operand_;
    Kernel& gather_;
    KeptRays& kept_;
    std::size_t hit_room_;
    bool is_planned_;
    std::size_t batches_taken_ = 0;
    GatheredRows& rows_;
    cl::Buffer x_;
};

}  // namespace

void trace_to_rows(const TraceSetup& setup, const RowSink& sink, StepTimes& times) {
    const Task& task = setup.task;
    PackedRows rows(task.job.columns(), sink, setup.workspace.factors);
    const double rays = task.direction_count();
    RowPipeline(setup, rows, rays, times).run(rays, task.progress);
    rows.fill_up_to(task.row_count());
}

void trace_to_product(const TraceSetup& setup, Kernel& gather, KeptRays& kept, std::size_t hit_room,
                      const RowSink& sink, Report& report) {
    const Task& task = setup.task;
    const Operand& operand = *task.operand;
    const std::string rays_key =
        fmt::format("{} from {} for {}", operand.rays_key, task.rows.first, room_for_vectors(operand));
    if (kept.rays_key != rays_key) kept = {.rays_key = rays_key};
    if (!operand.hits_key.empty() && kept.hits_key != operand.hits_key)
        kept = {rays_key, std::move(kept.batches), operand.hits_key};

    GatheredRows rows(operand.vector_count, sink);
    ProductPipeline(setup, gather, kept, hit_room, rows, report.seconds)
        .run(task.direction_count(), task.progress);
    rows.fill_up_to(task.row_count());
    if (operand.hits_key.empty()) return;
    std::size_t kept_rows = task.row_count();
    for (const TileBatch& batch : kept.batches) {
        if (kept.hits[batch.number]() == nullptr)
            kept_rows -= std::ranges::count_if(batch.accounts, &TileBatch::Account::ends_row);
    }
    report.matrix = fmt::format("{} rows on {}", kept_rows, report.device);
    if (kept_rows < task.row_count())
        report.matrix +=
            fmt::format(", {} rows not stored, for lack of memory", task.row_count() - kept_rows);
}

}  // namespace nusselt::ocl
