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
      view_count_(shape.layers),
      segment_count_(shape.layers),
      weights_(make_buffer<cl_uint>(queue, shape.pixels())),
      totals_(make_buffer<cl_uint>(queue, slots_.count() * shape.layers)),
      ledger_(make_buffer<cl_uint>(queue, ledger_size())),
      entry_slots_(make_buffer<cl_uint>(queue, capacity_)),
      entry_sums_(make_buffer<cl_ulong>(queue, capacity_)) {
    queue.commands.enqueueFillBuffer(totals_, cl_uint{0}, 0, slots_.count() * shape.layers * sizeof(cl_uint));
    queue.commands.enqueueWriteBuffer(weights_, CL_TRUE, 0, setup.weights.size_bytes(), setup.weights.data());
}

std::size_t Reduction::bytes_per_view(const ImageShape& shape, const Slots& slots) {
    return std::max(slots.count() * sizeof(cl_uint),
                    std::min(slots.count(), shape.pixels()) * sizeof(cl_ulong));
}

void Reduction::start(const cl::Memory& images, const BatchLayout& layout) {
    view_count_ = layout.view_count();
    segment_count_ = layout.segment_count();
    host_ledger_.assign(weights_at(), 0);
    host_ledger_.insert(host_ledger_.end(), layout.view_weights.begin(), layout.view_weights.end());
    host_ledger_.insert(host_ledger_.end(), layout.segment_starts.begin(), layout.segment_starts.end());
    host_ledger_.resize(ledger_size());
    queue_.commands.enqueueWriteBuffer(ledger_, CL_FALSE, 0, ledger_size() * sizeof(cl_uint),
                                       host_ledger_.data());

    set_arguments(kernels_.accumulate, images, shape_.width, shape_.height, weights_,
                  cl_uint4{{places_[0], places_[1], places_[2], places_[3]}}, slots_.id_count,
                  slots_.background_id, totals_, ledger_);
    // One size of group for all images, since some drivers compile anew for each.
    const std::size_t group = std::min<std::size_t>(kernels_.group_size, 64);
    queue_.commands.enqueueNDRangeKernel(
        kernels_.accumulate, cl::NullRange,
        {divide_up(shape_.width, group) * group, divide_up(shape_.height, strip_height), view_count_},
        {group, 1, 1});

    set_arguments(kernels_.compact, totals_, to_index(slots_.count()), ledger_, to_index(weights_at()),
                  to_index(segments_at()), to_index(blocks_at()), to_index(capacity_), entry_slots_,
                  entry_sums_);
    queue_.commands.enqueueNDRangeKernel(kernels_.compact, cl::NullRange,
                                         {tiles_ * kernels_.group_size, segment_count_},
                                         {kernels_.group_size, 1});
    start_reading(queue_, ledger_, ledger_size(), host_ledger_);
}

void Reduction::download(RowBatch& rows) {
    const std::size_t entries = host_ledger_[0];
    if (entries > capacity_) {
        fail(ErrorCode::path_failed, "the device counted {} entries where {} fit", entries, capacity_);
    }
    start_reading(queue_, entry_slots_, entries, host_slots_);
    start_reading(queue_, entry_sums_, entries, host_sums_);
    queue_.commands.finish();

    // Groups claim their room in any order, so the blocks are put in sequence here.
    rows.clear();
    for (std::size_t block = 0; block < tiles_ * segment_count_; ++block) {
        const std::size_t start = host_ledger_[blocks_at() + 2 * block];
        const std::size_t end = start + host_ledger_[blocks_at() + 2 * block + 1];
        if (end > entries) fail(ErrorCode::path_failed, "the device put a row outside its output");
        rows.slots.insert(rows.slots.end(), host_slots_.data() + start, host_slots_.data() + end);
        rows.sums.insert(rows.sums.end(), host_sums_.data() + start, host_sums_.data() + end);
        if ((block + 1) % tiles_ == 0) rows.starts.push_back(rows.slots.size());
    }
    for (std::size_t view = 0; view < view_count_; ++view) {
        rows.stamps.push_back(host_ledger_[1 + 2 * view]);
        rows.invalid_pixels += host_ledger_[2 + 2 * view];
    }
}

}  // namespace nusselt::ocl
