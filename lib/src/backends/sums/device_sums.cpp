#include "backends/sums/device_sums.hpp"

#include "kernels/cl/clear.cl.hpp"
#include "kernels/cl/sums.cl.hpp"

#include "base/numbers.hpp"

namespace nusselt::ocl {

namespace {

// The words of the ledger's notes, as sums.cl declares them.
enum ViewNote { view_weight, view_segment, view_stamp, view_invalid_pixels };
enum SegmentNote { first_view, end_view, first_entry, entry_count };

}  // namespace

cl::Program RowSums::build_with(const Queue& queue, std::string_view source, const std::string& options) {
    return queue.build(
        fmt::format("{}{}\n#line 1\n{}", kernels::clear_cl, kernels::sums_cl, source),
        fmt::format("-cl-std=CL1.2 -DGROUP_SIZE={} {}", group_size_for(queue.device), options));
}

// If a batch's ledger is lost on its way, the kernels index by what was there before. So it starts as zeros,
// and the marks have room for a stale end of a segment, taken as a segment's number.
RowSums::RowSums(const Queue& queue, const cl::Program& program, std::size_t slot_count,
                 std::size_t max_views, std::size_t max_entries)
    : queue_(queue),
      compact_(queue, program, "compact", group_size_for(queue.device)),
      slot_count_(to_index(slot_count)),
      max_views_(max_views),
      max_entries_(max_entries),
      totals_(make_zeros(queue, program, slot_count * max_views)),
      marks_(make_zeros(queue, program, divide_up(slot_count, 32) * (max_views + 1))),
      ledger_(queue.upload(std::vector<cl_uint4>(1 + 2 * max_views))),
      slots_(queue.context, CL_MEM_READ_WRITE, max_entries * sizeof(cl_uint)),
      sums_(queue.context, CL_MEM_READ_WRITE, max_entries * sizeof(cl_ulong)) {
    ledger_memory_.room_for<cl_uint4>(1 + 2 * max_views);
}

// After an error, copies to and from our members may still be queued.
RowSums::~RowSums() {
    clFinish(queue_.commands());
}

void RowSums::open(const BatchLayout& layout) {
    view_count_ = layout.view_count();
    segment_count_ = layout.segment_count();
    launches_.begin(view_count_, max_views_);
    host_ledger_ = ledger_memory_.room_for<cl_uint4>(1 + view_count_ + segment_count_);
    host_ledger_[0] = {};
    for (std::uint32_t segment = 0; segment < segment_count_; ++segment) {
        const std::uint32_t first = layout.segment_starts[segment];
        const std::uint32_t end = layout.segment_starts[segment + 1];
        host_ledger_[1 + view_count_ + segment] = {{first, end, 0, 0}};
        for (std::uint32_t view = first; view < end; ++view)
            host_ledger_[1 + view] = {{layout.view_weights[view], segment, 0, 0}};
    }
    queue_.commands.enqueueWriteBuffer(ledger_, CL_FALSE, 0, host_ledger_.size_bytes(), host_ledger_.data());
}

void RowSums::close() {
    launch(compact_, {compact_.group, segment_count_}, to_index(view_count_), to_index(max_entries_), slots_,
           sums_);
    queue_.commands.enqueueReadBuffer(ledger_, CL_FALSE, 0, host_ledger_.size_bytes(), host_ledger_.data());
    queue_.commands.flush();
}

const RowBatch& RowSums::download() {
    wait();
    const std::size_t entries = host_ledger_[0].s[0];
    if (entries > max_entries_)
        fail(FaultKind::lost_work, "the device counted {} entries where {} fit", entries, max_entries_);
    const auto slots = slot_memory_.room_for<std::uint32_t>(entries);
    const auto sums = sum_memory_.room_for<std::uint64_t>(entries);
    if (entries > 0) {
        queue_.commands.enqueueReadBuffer(slots_, CL_FALSE, 0, slots.size_bytes(), slots.data());
        queue_.commands.enqueueReadBuffer(sums_, CL_TRUE, 0, sums.size_bytes(), sums.data());
    }

    rows_ = {{}, slots, sums, {}, 0, host_ledger_[0].s[1]};
    for (const cl_uint4& note : host_ledger_.subspan(1, view_count_)) {
        rows_.stamps.push_back(note.s[view_stamp]);
        rows_.invalid_pixels += note.s[view_invalid_pixels];
    }
    for (const cl_uint4& note : host_ledger_.last(segment_count_)) {
        const RowBatch::Extent extent{note.s[first_entry], note.s[entry_count]};
        if (extent.start + extent.count > entries)
            fail(FaultKind::lost_work, "the device put a row outside its output");
        rows_.extents.push_back(extent);
    }
    return rows_;
}

}  // namespace nusselt::ocl
