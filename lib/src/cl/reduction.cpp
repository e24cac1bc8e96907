#include "cl/reduction.hpp"

#include "kernels/cl/reduce.cl.hpp"
#include "util/fail.hpp"
#include "util/numbers.hpp"

#include <algorithm>
#include <bit>

namespace nusselt::ocl {

namespace {

constexpr std::size_t best_group_size = 128;
constexpr std::size_t strip_height = 32;
constexpr std::size_t slots_per_item = 8;

std::string_view define_for(Source source) {
    switch (source) {
        case Source::r32ui_images: return "SOURCE_R32UI";
        case Source::rgba8_images: return "SOURCE_RGBA8";
        case Source::buffer: break;
    }
    return "SOURCE_BUFFER";
}

template <typename T>
cl::Buffer make_buffer(const Queue& queue, std::size_t count) {
    return {queue.context, CL_MEM_READ_WRITE, count * sizeof(T)};
}

template <typename T>
void start_reading(const Queue& queue, const cl::Buffer& buffer, std::size_t count, std::vector<T>& values) {
    if (values.size() < count) values.resize(count);
    if (count > 0) queue.commands.enqueueReadBuffer(buffer, CL_FALSE, 0, count * sizeof(T), values.data());
}

void start_writing(const Queue& queue, const cl::Buffer& buffer, std::span<const std::uint32_t> values) {
    queue.commands.enqueueWriteBuffer(buffer, CL_FALSE, 0, values.size_bytes(), values.data());
}

}  // namespace

ReductionKernels::ReductionKernels(const Queue& queue, Source source)
    : group_size(
          std::bit_floor(std::min(best_group_size, queue.device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()))) {
    const cl::Program program =
        queue.build(kernels::reduce_cl,
                    fmt::format("-cl-std=CL1.2 -D{} -DGROUP_SIZE={} -DSTRIP_HEIGHT={} -DSLOTS_PER_ITEM={}",
                                define_for(source), group_size, strip_height, slots_per_item));
    peek = cl::Kernel(program, "peek");
    accumulate = cl::Kernel(program, "accumulate");
    compact = cl::Kernel(program, "compact");
}

std::vector<std::uint32_t> ReductionKernels::read_first_row(const Queue& queue, const cl::Memory& images,
                                                            const ImageShape& shape) {
    const cl::Buffer row = make_buffer<cl_uint>(queue, shape.width);
    set_arguments(peek, images, shape.width, shape.height, row);
    queue.commands.enqueueNDRangeKernel(peek, cl::NullRange,
                                        {divide_up(shape.width, group_size) * group_size}, {group_size});
    std::vector<std::uint32_t> pixels;
    start_reading(queue, row, shape.width, pixels);
    queue.commands.finish();
    return pixels;
}

Reduction::Reduction(const Queue& queue, ReductionKernels& kernels, const ImageShape& shape,
                     const ReductionSetup& setup)
    : queue_(queue),
      kernels_(kernels),
      shape_(shape),
      slots_(setup.slots),
      places_(setup.places),
      tiles_(divide_up(slots_.count(), kernels.group_size * slots_per_item)),
      capacity_(std::min(slots_.count(), shape.pixels()) * shape.layers),
      weights_(make_buffer<cl_uint>(queue, shape.pixels())),
      totals_(make_buffer<cl_uint>(queue, slots_.count() * shape.layers)),
      segment_starts_(make_buffer<cl_uint>(queue, shape.layers + 1)),
      view_weights_(make_buffer<cl_uint>(queue, shape.layers)),
      status_(make_buffer<cl_uint>(queue, 1 + 2 * shape.layers)),
      blocks_(make_buffer<cl_uint>(queue, 2 * tiles_ * shape.layers)),
      entry_slots_(make_buffer<cl_uint>(queue, capacity_)),
      entry_sums_(make_buffer<cl_ulong>(queue, capacity_)) {
    queue.commands.enqueueFillBuffer(totals_, cl_uint{0}, 0, slots_.count() * shape.layers * sizeof(cl_uint));
    queue.commands.enqueueWriteBuffer(weights_, CL_TRUE, 0, setup.weights.size_bytes(), setup.weights.data());
}

std::size_t Reduction::bytes_per_view(const ImageShape& shape, const Slots& slots) {
    return std::max(slots.count() * sizeof(cl_uint),
                    std::min(slots.count(), shape.pixels()) * sizeof(cl_ulong));
}

void Reduction::accumulate(const cl::Memory& images, const BatchLayout& layout) {
    layout_ = layout;
    queue_.commands.enqueueFillBuffer(status_, cl_uint{0}, 0,
                                      (1 + 2 * layout.view_count()) * sizeof(cl_uint));
    set_arguments(kernels_.accumulate, images, shape_.width, shape_.height, weights_,
                  cl_uint4{{places_[0], places_[1], places_[2], places_[3]}}, slots_.id_count,
                  slots_.background_id, totals_, status_);
    // One size of group for all images, since some drivers compile anew for each.
    const std::size_t group = std::min<std::size_t>(kernels_.group_size, 64);
    queue_.commands.enqueueNDRangeKernel(
        kernels_.accumulate, cl::NullRange,
        {divide_up(shape_.width, group) * group, divide_up(shape_.height, strip_height), layout.view_count()},
        {group, 1, 1});
}

void Reduction::compact() {
    start_writing(queue_, segment_starts_, layout_.segment_starts);
    start_writing(queue_, view_weights_, layout_.view_weights);
    set_arguments(kernels_.compact, totals_, to_index(slots_.count()), segment_starts_, view_weights_,
                  status_, blocks_, to_index(capacity_), entry_slots_, entry_sums_);
    queue_.commands.enqueueNDRangeKernel(kernels_.compact, cl::NullRange,
                                         {tiles_ * kernels_.group_size, layout_.segment_count()},
                                         {kernels_.group_size, 1});
    start_reading(queue_, status_, 1 + 2 * layout_.view_count(), host_status_);
    start_reading(queue_, blocks_, 2 * tiles_ * layout_.segment_count(), host_blocks_);
    queue_.commands.finish();
}

void Reduction::download(RowBatch& rows) {
    const std::size_t entries = host_status_[0];
    if (entries > capacity_) {
        fail(ErrorCode::path_failed, "the device counted {} entries where {} fit", entries, capacity_);
    }
    start_reading(queue_, entry_slots_, entries, host_slots_);
    start_reading(queue_, entry_sums_, entries, host_sums_);
    queue_.commands.finish();

    // Groups claim their room in any order, so the blocks are put in sequence here.
    rows.clear();
    for (std::size_t block = 0; block < tiles_ * layout_.segment_count(); ++block) {
        const std::size_t start = host_blocks_[2 * block];
        const std::size_t end = start + host_blocks_[2 * block + 1];
        if (end > entries) fail(ErrorCode::path_failed, "the device put a row outside its output");
        rows.slots.insert(rows.slots.end(), host_slots_.data() + start, host_slots_.data() + end);
        rows.sums.insert(rows.sums.end(), host_sums_.data() + start, host_sums_.data() + end);
        if ((block + 1) % tiles_ == 0) rows.starts.push_back(rows.slots.size());
    }
    for (std::size_t view = 0; view < layout_.view_count(); ++view) {
        rows.stamps.push_back(host_status_[1 + 2 * view]);
        rows.invalid_pixels += host_status_[2 + 2 * view];
    }
}

}  // namespace nusselt::ocl
