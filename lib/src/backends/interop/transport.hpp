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

/// A buffer that OpenCL writes and OpenGL reads. It must go before its transport.
class ReturnBuffer : public Polymorphic {
public:
    [[nodiscard]] virtual GLuint name() const = 0;
    /// Fills it from a buffer of the same size, and waits. OpenGL must have finished with it.
    virtual void copy_from(const cl::Buffer& source) = 0;
};

/// A way for ID images to get from one OpenGL context to one OpenCL device, and for light to get back.
class ImageTransport : public Polymorphic {
public:
    ImageTransport(ocl::Queue queue, ocl::Source source) : queue_(std::move(queue)), source_(source) {}

    [[nodiscard]] const ocl::Queue& queue() const { return queue_; }
    [[nodiscard]] ocl::Source source() const { return source_; }
    virtual std::unique_ptr<SharedImages> share(const gl::IdImages& images) = 0;
    /// Null if it has no way back but the host.
    virtual std::unique_ptr<ReturnBuffer> share_back(std::size_t /*bytes*/) { return nullptr; }

private:
    ocl::Queue queue_;
    ocl::Source source_;
};

/// The context must be current, here and in all that these return. They throw Error or cl::Error.
std::unique_ptr<ImageTransport> make_gl_sharing(const gl::Context& context, const cl::Device& device,
                                                IdEncoding encoding);
std::unique_ptr<ImageTransport> make_flat_gl_sharing(const gl::Context& context, const cl::Device& device,
                                                     IdEncoding encoding);
std::unique_ptr<ImageTransport> make_external_memory(const gl::Context& context, const cl::Device& device,
                                                     IdEncoding encoding);
std::unique_ptr<ImageTransport> make_host_copy(const cl::Device& device);

// For both kinds of gl-sharing.
ocl::Queue queue_sharing_with(const gl::Context& context, const cl::Device& device);
std::string reported_order_of(const cl::Memory& image);

}  // namespace nusselt::interop
