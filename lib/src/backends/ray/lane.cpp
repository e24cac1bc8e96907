#include "backends/ray/lane.hpp"

#include "backends/beams/specular_table.hpp"
#include "kernels/cl/beams.cl.hpp"
#include "kernels/cl/bvh.cl.hpp"
#include "kernels/cl/clear.cl.hpp"
#include "kernels/cl/count.cl.hpp"
#include "kernels/cl/gather.cl.hpp"
#include "kernels/cl/orders.cl.hpp"
#include "kernels/cl/random.cl.hpp"
#include "kernels/cl/specular.cl.hpp"
#include "kernels/cl/trace.cl.hpp"

namespace nusselt::ocl {

namespace {

// So many runs of tiles fill a large GPU several times over.
constexpr std::size_t enough_runs = 65536;
constexpr std::size_t max_run_tiles = 8;
constexpr std::size_t max_compacting_groups = 2048;

cl::Program build_tracer(const Queue& queue, TraceKernels::Variant variant) {
    constexpr std::array defines{"", " -DSKY", " -DSKY -DSPECULAR"};
    using namespace rays;
    using namespace kernels;
    return queue.build(fmt::format("{}{}{}{}{}{}{}{}", clear_cl, orders_cl, count_cl, specular_cl, bvh_cl,
                                   random_cl, beams_cl, trace_cl),
                       fmt::format("-cl-std=CL1.2 -DGROUP_SIZE={} -DMAX_DEPTH={} -DEDGE_MARGIN={:e}f "
                                   "-DNUDGE_SCALE={:e}f -DNUDGE_X={:e}f "
                                   "-DNUDGE_Y={:e}f -DTILE_RAYS={}u -DSHARED= -DLIFT_FOR_DISTANCE={:e}f{}{}",
                                   group_size_for(queue.device), embree::FlatBvh::max_depth, edge_margin,
                                   nudge_scale, nudge_x, nudge_y, tile_rays, lift_for_distance,
                                   defines[variant], defines_for_arithmetic(queue.device)));
}

}  // namespace

TraceKernels::TraceKernels(const Queue& queue, Variant variant)
    : program(build_tracer(queue, variant)),
      make_beams(queue, program, "make_beams", 64),
      trace(queue, program, "trace", 64),
      compact(queue, program, "compact", 128),
      compact_few(queue, program, "compact_few", 128),
      sobol(queue.upload(rays::SortedSobol::table())),
      max_few_slots(std::min<std::size_t>(1024, queue.device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>() / 32)) {}

Kernel make_gather_kernel(const Queue& queue) {
    // Local memory holds two words for each work item.
    const std::size_t group = std::clamp<std::size_t>(group_size_for(queue.device) / 2, 1, rays::tile_rays);
    return {queue,
            queue.build(fmt::format("{}{}", kernels::orders_cl, kernels::gather_cl),
                        fmt::format("-cl-std=CL1.2 -DGROUP_SIZE={} -DTILE_RAYS={}u -DWEIGHT_SCALE={:a}",
                                    group, rays::tile_rays, gather_scale)),
            "gather", group};
}

// After an error, copies to and from our members may still be queued.
Lane::~Lane() {
    clFinish(queue_.commands());
}

const cl::Buffer& Lane::grow(Room& room, std::size_t bytes, const cl::Program* clearing) {
    if (bytes <= room.bytes) return room.buffer;
    const std::size_t words = divide_up(bytes + bytes / 4, 4);
    room = {};
    room = {clearing != nullptr ? make_zeros(queue_, *clearing, words)
                                : cl::Buffer(queue_.context, CL_MEM_READ_WRITE, 4 * words),
            4 * words};
    return room.buffer;
}

template <typename... Args>
void Lane::launch(Kernel& kernel, std::size_t items, const Args&... args) {
    set_arguments(kernel.handle, orders_.buffer, sizes_, stamp_, args...);
    launches_.launch(kernel, {items}, {orders_.bytes, bytes_of(args)...});
}

void Lane::mark_computed() {
    queue_.commands.enqueueMarkerWithWaitList(nullptr, &computed_);
    queue_.commands.flush();
}

HitPlace Lane::hit_place(const TraceKernels& kernels, const TileBatch& batch) {
    return {grow(hits_, batch.work * sizeof(cl_uint), &kernels.program)};
}

void Lane::order(const TileBatch& batch, bool with_footprints) {
    const std::array<glm::uvec4, 2> ends{glm::uvec4(0), glm::uvec4(batch.stamp)};
    const std::array parts{
        std::as_bytes(std::span(ends.data(), 1)), std::as_bytes(std::span(batch.segments)),
        std::as_bytes(batch.beams),
        std::as_bytes(batch.footprints().first(with_footprints ? batch.footprints().size() : 0)),
        std::as_bytes(std::span(&ends[1], 1))};
    std::size_t size = 0;
    for (const auto part : parts) size += part.size();
    const auto bytes = order_memory_.room_for<std::byte>(size);
    auto next = bytes.begin();
    for (const auto part : parts) next = std::copy(part.begin(), part.end(), next);
    queue_.commands.enqueueWriteBuffer(grow(orders_, size), CL_FALSE, 0, size, bytes.data());
    sizes_ = {{to_index(batch.segments.size()), to_index(batch.beams.size()),
               to_index(size / sizeof(glm::uvec4) - 1), to_index(batch.first_tile)}};
    stamp_ = batch.stamp;
    launches_.begin(batch.beams.size(), orders_.bytes / sizeof(rays::PlannedBeam));
}

void Lane::trace(TraceKernels& kernels, const TileBatch& batch, const Job& job, const DeviceScene& scene,
                 const DeviceScene::ColumnTables& tables, const HitPlace& hits) {
    const cl::Buffer& beams = grow(beams_, batch.beams.size() * sizeof(rays::Beam));
    launch(kernels.make_beams, batch.beams.size(), cl_ulong{job.options().seed}, batch.first_footprint,
           beams);
    const std::size_t tiles_each =
        std::clamp<std::size_t>(batch.tile_count() / enough_runs, 1, max_run_tiles);
    const cl_uint sky_mode = job.sky() == nullptr ? 0 : job.scene().specular.is_sky_only_mirrored ? 1 : 2;
    launch(kernels.trace, divide_up(batch.tile_count(), tiles_each) * rays::tile_rays, scene.nodes,
           scene.faces, beams, to_index(batch.tile_count()), to_index(tiles_each), kernels.sobol, tables.ids,
           job.columns().slots().background(), tables.compass, tables.band_starts, scene.specular, sky_mode,
           hits.buffer);
}

void Lane::compact(TraceKernels& kernels, const TileBatch& batch, std::size_t slot_count,
                   std::size_t scratch_bytes) {
    arriving_notes_ = note_memory_.room_for<glm::uvec4>(batch.segments.size());
    max_output_words_ = batch.max_words;
    const cl::Buffer& output = grow(output_, batch.max_words * sizeof(cl_uint));
    const cl::Buffer& notes = grow(device_notes_, arriving_notes_.size_bytes());
    if (slot_count <= kernels.max_few_slots) {
        const std::size_t group = kernels.compact_few.group;
        launch(kernels.compact_few, batch.segments.size() * group, to_index(slot_count), hits_.buffer,
               cl::Local((group + 1 + 2 * slot_count) * sizeof(cl_uint)), to_index(batch.max_words), output,
               notes);
    } else {
        const std::size_t group_bytes = 65 * divide_up(slot_count, 1024) * sizeof(cl_uint);
        const std::size_t groups = std::clamp<std::size_t>(
            scratch_bytes / group_bytes, 1, std::min(batch.segments.size(), max_compacting_groups));
        // The ranks of another layout would lie where marks must be zero.
        if (std::exchange(scratch_slots_, slot_count) != slot_count) scratch_ = {};
        launch(kernels.compact, groups * kernels.compact.group, to_index(groups), to_index(slot_count),
               hits_.buffer, grow(scratch_, groups * group_bytes, &kernels.program),
               to_index(batch.max_words), output, notes);
    }
    queue_.commands.enqueueReadBuffer(device_notes_.buffer, CL_FALSE, 0, arriving_notes_.size_bytes(),
                                      arriving_notes_.data());
    mark_computed();
}

void Lane::gather(Kernel& kernel, const TileBatch& batch, Columns columns, const HitPlace& hits,
                  const cl::Buffer& x, const Operand& operand) {
    const std::size_t vector_count = operand.vector_count;
    const std::uint32_t column_count = operand.includes_backs ? columns.backface_id() + 1 : columns.count;
    arriving_notes_ = {};
    max_output_words_ = 2 * (vector_count + 3) * batch.segments.size();
    launch(kernel, batch.segments.size() * kernel.group, column_count, columns.slots().background(),
           hits.buffer, hits.is_kept ? 1U : 0U, x, to_index(vector_count),
           grow(output_, max_output_words_ * sizeof(cl_uint)));
    mark_computed();
}

bool Lane::is_done() const {
    return computed_() != nullptr && computed_.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() == CL_COMPLETE;
}

void Lane::collect() {
    if (computed_() == nullptr) return;
    computed_ = cl::Event();
    launches_.wait();
    notes_.assign(arriving_notes_.begin(), arriving_notes_.end());
    // Rows lie without gaps, so the one that starts last shows how much to copy: at most three words an
    // entry.
    std::size_t words = notes_.empty() ? max_output_words_ : 0;
    for (const glm::uvec4& note : notes_) words = std::max(words, note.x + std::size_t{3} * note.y);
    output_words_ =
        output_memory_.room_for<std::uint32_t>(std::clamp<std::size_t>(words, 1, max_output_words_));
    queue_.commands.enqueueReadBuffer(output_.buffer, CL_FALSE, 0, output_words_.size_bytes(),
                                      output_words_.data());
    queue_.commands.flush();
}

std::span<const std::uint32_t> Lane::output() const {
    queue_.commands.finish();
    return output_words_;
}

}  // namespace nusselt::ocl
