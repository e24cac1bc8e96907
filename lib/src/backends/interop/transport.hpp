#pragma once

#include "backends/interop/device_reduction.hpp"
#include "backends/interop/id_images.hpp"
#include "device/gl/context.hpp"

namespace nusselt::interop {

/// ID images as OpenCL sees them. It must go before the images do, and before its transport.
class SharedImages : public Polymorphic {
public:
    /// Hands the first layers to OpenCL. OpenGL must have finished drawing them.
    virtual const cl::Memory& acquire(std::size_t layers) = 0;
    /// Queues their return. OpenGL may draw again once the queue has finished.
    virtual void release() = 0;

    [[nodiscard]] virtual std::string reported_order() const { return "none"; }
};

/// A way for ID images to get from one OpenGL context to one OpenCL device.
class ImageTransport : public Polymorphic {
public:
    ImageTransport(ocl::Queue queue, ocl::Source source) : queue_(std::move(queue)), source_(source) {}

    [[nodiscard]] const ocl::Queue& queue() const { return queue_; }
    [[nodiscard]] ocl::Source source() const { return source_; }
    virtual std::unique_ptr<SharedImages> share(const gl::IdImages& images) = 0;

private:
    ocl::Queue queue_;
    ocl::Source source_;
};

/// The context must be current, here and in all that these return. They throw Error or cl::Error.
std::unique_ptr<ImageTransport> make_gl_sharing(const gl::Context& context, const cl::Device& device,
                                                IdEncoding encoding);
std::unique_ptr<ImageTransport> make_external_memory(const gl::Context& context, const cl::Device& device,
                                                     IdEncoding encoding);
std::unique_ptr<ImageTransport> make_host_copy(const cl::Device& device);

}  // namespace nusselt::interop
