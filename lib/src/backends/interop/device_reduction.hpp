#pragma once

#include "backends/sums/device_sums.hpp"

namespace nusselt::ocl {

/// The form in which ID images reach the device.
enum class Source { buffer, r32ui_images, rgba8_images };

/// The kernels of kernels/cl/reduce.cl, built for one device and one kind of source.
struct ReductionKernels {
    ReductionKernels(const Queue& queue, Source source);

    /// The bottom row of the first image.
    std::vector<std::uint32_t> read_first_row(const Queue& queue, const cl::Memory& images,
                                              const ImageShape& shape);

    cl::Program program;
    Kernel peek;
    Kernel accumulate;
};

/// Reduces batches of ID images to sparse rows on the device. For each batch: start(), wait(), download().
class Reduction {
public:
    /// The queue and the kernels must outlive this.
    Reduction(const Queue& queue, ReductionKernels& kernels, const ImageShape& shape,
              const ReductionSetup& setup);

    /// The largest of the buffers that this needs for each layer.
    static std::size_t bytes_per_view(const ImageShape& shape, const Slots& slots);

    void start(const cl::Memory& images, const BatchLayout& layout);
    void wait() { sums_.wait(); }
    const RowBatch& download() { return sums_.download(); }

private:
    ReductionKernels& kernels_;
    ImageShape shape_;
    Slots slots_;
    BytePlaces places_;
    cl::Buffer weights_;
    RowSums sums_;
};

}  // namespace nusselt::ocl
