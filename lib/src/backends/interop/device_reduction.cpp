#include "backends/interop/device_reduction.hpp"

#include "base/numbers.hpp"
#include "kernels/cl/reduce.cl.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace nusselt::ocl {

namespace {

constexpr std::size_t strip_height = 32;

std::string_view define_for(Source source) {
    switch (source) {
        case Source::r32ui_images: return "SOURCE_R32UI";
        case Source::rgba8_images: return "SOURCE_RGBA8";
        case Source::buffer: break;
    }
    return "SOURCE_BUFFER";
}

}  // namespace

ReductionKernels::ReductionKernels(const Queue& queue, Source source)
    : program(RowSums::build_with(queue, kernels::reduce_cl,
                                  fmt::format("-D{} -DSTRIP_HEIGHT={}", define_for(source), strip_height))),
      peek(queue, program, "peek", 64),
      accumulate(queue, program, "accumulate", 64) {}

std::vector<std::uint32_t> ReductionKernels::read_first_row(const Queue& queue, const cl::Memory& images,
                                                            const ImageShape& shape) {
    std::vector<std::uint32_t> pixels(shape.width);
    const cl::Buffer row = queue.upload(pixels);
    set_arguments(peek.handle, images, shape.width, shape.height, row);
    Launches launches(queue);
    launches.begin(1, shape.layers);
    launches.launch(peek, {pixels.size()}, {bytes_of(images), bytes_of(row)});
    launches.wait();
    queue.commands.enqueueReadBuffer(row, CL_TRUE, 0, pixels.size() * sizeof(cl_uint), pixels.data());
    return pixels;
}

Reduction::Reduction(const Queue& queue, ReductionKernels& kernels, const ImageShape& shape,
                     const ReductionSetup& setup)
    : kernels_(kernels),
      shape_(shape),
      slots_(setup.slots),
      places_(setup.places),
      weights_(queue.upload(setup.weights)),
      sums_(queue, kernels.program, slots_.count(), shape.layers,
            std::min(slots_.count(), shape.pixels()) * shape.layers) {}

std::size_t Reduction::bytes_per_view(const ImageShape& shape, const Slots& slots) {
    return std::max(slots.count() * sizeof(cl_uint),
                    std::min(slots.count(), shape.pixels()) * sizeof(cl_ulong));
}

void Reduction::start(const cl::Memory& images, const BatchLayout& layout) {
    sums_.open(layout);
    const WorkSize items{to_index(shape_.width), divide_up(shape_.height, strip_height), layout.view_count()};
    sums_.add(kernels_.accumulate, items, images, shape_.width, shape_.height, weights_,
              cl_uint4{{places_[0], places_[1], places_[2], places_[3]}}, slots_.id_count,
              slots_.background_id);
}

}  // namespace nusselt::ocl
