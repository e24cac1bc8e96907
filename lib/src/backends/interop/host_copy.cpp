// Through host memory: slow, but it joins any context to any device.
#include "backends/interop/transport.hpp"

namespace nusselt::interop {

namespace {

class CopiedImages final : public SharedImages {
public:
    CopiedImages(const ocl::Queue& queue, const gl::IdImages& images)
        : queue_(queue),
          images_(images),
          pixels_(images.shape().stored_pixels() * images.shape().layers),
          buffer_(queue.context, CL_MEM_READ_ONLY, pixels_.size() * sizeof(cl_uint)) {}

    const cl::Memory& acquire(std::size_t layers) override {
        images_.read(layers, pixels_);
        queue_.commands.enqueueWriteBuffer(
            buffer_, CL_TRUE, 0, layers * images_.shape().stored_pixels() * sizeof(cl_uint), pixels_.data());
        return buffer_;
    }

    void release() override {}

private:
    const ocl::Queue& queue_;
    const gl::IdImages& images_;
    std::vector<std::uint32_t> pixels_;
    cl::Buffer buffer_;
};

class HostCopy final : public ImageTransport {
public:
    using ImageTransport::ImageTransport;

    std::unique_ptr<SharedImages> share(const gl::IdImages& images) override {
        return std::make_unique<CopiedImages>(queue(), images);
    }
};

}  // namespace

std::unique_ptr<ImageTransport> make_host_copy(const cl::Device& device) {
    return std::make_unique<HostCopy>(ocl::Queue(device), ocl::Source::buffer);
}

}  // namespace nusselt::interop
