// cl_khr_gl_sharing. The extension list proves nothing: NVIDIA shares without listing it. And on drivers
// that cannot share, clGetGLContextInfoKHR and clCreateFromGLBuffer can end the process. So we only ever make
// a context, share a texture, and let the test pattern decide.
#include "backends/interop/transport.hpp"

#include "base/fail.hpp"

namespace nusselt::interop {

namespace {

class SharedTexture final : public SharedImages {
public:
    SharedTexture(const ocl::Queue& queue, const gl::IdImages& images) : queue_(queue) {
        glFinish();
        image_ = {cl::ImageGL(queue.context, CL_MEM_READ_ONLY, GL_TEXTURE_2D_ARRAY, 0, images.texture())};
    }

    const cl::Memory& acquire(std::size_t /*layers*/) override {
        queue_.commands.enqueueAcquireGLObjects(&image_);
        return image_[0];
    }

    void release() override { queue_.commands.enqueueReleaseGLObjects(&image_); }

    [[nodiscard]] std::string reported_order() const override { return reported_order_of(image_[0]); }

private:
    const ocl::Queue& queue_;
    std::vector<cl::Memory> image_;
};

class SharedGlBuffer final : public ReturnBuffer {
public:
    SharedGlBuffer(const ocl::Queue& queue, std::size_t bytes)
        : queue_(queue), bytes_(bytes), buffer_(gl::make_buffer(bytes)) {
        // PoCL refuses a texture, but ends the process if it is given a buffer.
        const gl::Texture probe = gl::make_texture(GL_RGBA8, 1, 1);
        glFinish();
        std::ignore = cl::ImageGL(queue.context, CL_MEM_READ_ONLY, GL_TEXTURE_2D, 0, probe.name());
        shared_ = {cl::BufferGL(queue.context, CL_MEM_WRITE_ONLY, buffer_.name())};
    }

    [[nodiscard]] GLuint name() const override { return buffer_.name(); }

    void copy_from(const cl::Buffer& source) override {
        queue_.commands.enqueueAcquireGLObjects(&shared_);
        const cl_int status =
            clEnqueueCopyBuffer(queue_.commands(), source(), shared_[0](), 0, 0, bytes_, 0, nullptr, nullptr);
        queue_.commands.enqueueReleaseGLObjects(&shared_);
        queue_.commands.finish();
        ocl::check(status, "clEnqueueCopyBuffer");
    }

private:
    const ocl::Queue& queue_;
    std::size_t bytes_;
    gl::Buffer buffer_;
    std::vector<cl::Memory> shared_;
};

class GlSharing final : public ImageTransport {
public:
    using ImageTransport::ImageTransport;

    std::unique_ptr<SharedImages> share(const gl::IdImages& images) override {
        return std::make_unique<SharedTexture>(queue(), images);
    }

    std::unique_ptr<ReturnBuffer> share_back(std::size_t bytes) override {
        return std::make_unique<SharedGlBuffer>(queue(), bytes);
    }
};

}  // namespace

std::string reported_order_of(const cl::Memory& image) {
    cl_image_format format{};
    clGetImageInfo(image(), CL_IMAGE_FORMAT, sizeof format, &format, nullptr);
    switch (format.image_channel_order) {
        case CL_R: return "R";
        case CL_RGBA: return "RGBA";
        case CL_BGRA: return "BGRA";
        case CL_ARGB: return "ARGB";
        default: return fmt::format("{:#x}", format.image_channel_order);
    }
}

ocl::Queue queue_sharing_with(const gl::Context& context, const cl::Device& device) {
    if (device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE) {
        fail(ErrorCode::path_unavailable, "the OpenCL device has no images");
    }
    const gl::Binding& binding = context.binding();
    const std::array<cl_context_properties, 4> properties{
        CL_GL_CONTEXT_KHR, reinterpret_cast<cl_context_properties>(binding.context),
        binding.api == gl::Binding::Api::egl ? CL_EGL_DISPLAY_KHR : CL_GLX_DISPLAY_KHR,
        reinterpret_cast<cl_context_properties>(binding.display)};
    return ocl::Queue(device, properties);
}

std::unique_ptr<ImageTransport> make_gl_sharing(const gl::Context& context, const cl::Device& device,
                                                IdEncoding encoding) {
    return std::make_unique<GlSharing>(queue_sharing_with(context, device), encoding == IdEncoding::rgba8
                                                                                ? ocl::Source::rgba8_images
                                                                                : ocl::Source::r32ui_images);
}

}  // namespace nusselt::interop
