#pragma once

#include "cl/device.hpp"
#include "matrix/reduction.hpp"

namespace nusselt::ocl {

/// The form in which ID images reach the device.
enum class Source { buffer, r32ui_images, rgba8_images };

/// The kernels of kernels/cl/reduce.cl, built for one device and one kind of source.
struct ReductionKernels {
    ReductionKernels(const Queue& queue, Source source);

    /// The bottom row of the first image.
    std::vector<std::uint32_t> read_first_row(const Queue& queue, const cl::Memory& images,
                                              const ImageShape& shape);

    std::size_t group_size;
    cl::Kernel peek;
    cl::Kernel accumulate;
    cl::Kernel compact;
};

/// Reduces batches of ID images to sparse rows on the device. For each batch: start(), wait for
/// the queue, download().
class Reduction {
public:
    /// The queue and the kernels must outlive this.
    Reduction(const Queue& queue, ReductionKernels& kernels, const ImageShape& shape,
              const ReductionSetup& setup);
    Reduction(const Reduction&) = delete;
    Reduction& operator=(const Reduction&) = delete;
    /// After an error, copies to and from our members may still be queued.
    ~Reduction() { clFinish(queue_.commands()); }

    /// The largest of the buffers that this needs for each layer.
    static std::size_t bytes_per_view(const ImageShape& shape, const Slots& slots);

    void start(const cl::Memory& images, const BatchLayout& layout);
    void download(RowBatch& rows);

private:
    // Each transfer has a fixed cost, so all the small tables of a batch lie in one buffer, the ledger: the
    // number of entries; each view's stamp and count of invalid pixels; the views' weights; the segments'
    // starts; and each block's start and count.
    [[nodiscard]] std::size_t weights_at() const { return 1 + 2 * view_count_; }
    [[nodiscard]] std::size_t segments_at() const { return weights_at() + view_count_; }
    [[nodiscard]] std::size_t blocks_at() const { return segments_at() + segment_count_ + 1; }
    [[nodiscard]] std::size_t ledger_size() const { return blocks_at() + 2 * tiles_ * segment_count_; }

    const Queue& queue_;
    ReductionKernels& kernels_;
    ImageShape shape_;
    Slots slots_;
    BytePlaces places_;
    std::size_t tiles_;
    std::size_t capacity_;
    std::size_t view_count_;
    std::size_t segment_count_;

    cl::Buffer weights_;
    cl::Buffer totals_;
    cl::Buffer ledger_;
    cl::Buffer entry_slots_;
    cl::Buffer entry_sums_;

    std::vector<std::uint32_t> host_ledger_;
    std::vector<std::uint32_t> host_slots_;
    std::vector<std::uint64_t> host_sums_;
};

}  // namespace nusselt::ocl
