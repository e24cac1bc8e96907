#pragma once

#include "backends/interop/id_images.hpp"
#include "base/non_copyable.hpp"
#include "base/stopwatch.hpp"

#include <memory>

namespace nusselt::interop {

class ImageTransport;

/// A transport and a reduction together: OpenGL's images go in, and rows come out. The context must be
/// current for all but collect(). Everything throws Error.
class ImageReducer : public Polymorphic {
public:
    /// The images must stay until detach().
    virtual void attach(const gl::IdImages& images) = 0;
    virtual void detach() = 0;

    /// The bottom row of the first image, exactly as the reduction would get it.
    virtual std::vector<std::uint32_t> read_first_row() = 0;

    /// What the driver says of the attached images' channels, or "none".
    [[nodiscard]] virtual std::string reported_order() const { return "none"; }

    /// How many images of this kind fit the device's limit on one allocation.
    [[nodiscard]] virtual std::size_t max_layers(const ImageShape& shape, const Slots& slots) const = 0;
    /// The setup's weights must stay until the next setup.
    virtual void set_up(const ReductionSetup& setup) = 0;

    /// Does all that needs the finished images. OpenGL may then draw the next batch.
    virtual void take(const BatchLayout& layout, StepTimes& times) = 0;
    /// Does the rest.
    virtual const RowBatch& collect(StepTimes& times) = 0;
};

/// The fallback: glGetTexImage and OpenMP.
std::unique_ptr<ImageReducer> make_openmp_reducer();

std::unique_ptr<ImageReducer> make_opencl_reducer(std::unique_ptr<ImageTransport> transport);

}  // namespace nusselt::interop
