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

/// Reduces batches of ID images to sparse rows on the device. Call the three steps in order for each batch.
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

    /// Queues the only step that reads the images.
    void accumulate(const cl::Memory& images, const BatchLayout& layout);
    /// Waits until the rows are ready on the device.
    void compact();
    void download(RowBatch& rows);

private:
    const Queue& queue_;
    ReductionKernels& kernels_;
    ImageShape shape_;
    Slots slots_;
    BytePlaces places_;
    std::size_t tiles_;
    std::size_t capacity_;
    BatchLayout layout_;

    cl::Buffer weights_;
    cl::Buffer totals_;
    cl::Buffer segment_starts_;
    cl::Buffer view_weights_;
    cl::Buffer status_;  // The number of entries; then each view's stamp and its count of invalid pixels.
    cl::Buffer blocks_;
    cl::Buffer entry_slots_;
    cl::Buffer entry_sums_;

    std::vector<std::uint32_t> host_status_;
    std::vector<std::uint32_t> host_blocks_;
    std::vector<std::uint32_t> host_slots_;
    std::vector<std::uint64_t> host_sums_;
};

}  // namespace nusselt::ocl
