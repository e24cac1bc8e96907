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

    [[nodiscard]] std::string reported_order() const override {
        cl_image_format format{};
        clGetImageInfo(image_[0](), CL_IMAGE_FORMAT, sizeof format, &format, nullptr);
        switch (format.image_channel_order) {
            case CL_R: return "R";
            case CL_RGBA: return "RGBA";
            case CL_BGRA: return "BGRA";
            case CL_ARGB: return "ARGB";
            default: return fmt::format("{:#x}", format.image_channel_order);
        }
    }

private:
    const ocl::Queue& queue_;
    std::vector<cl::Memory> image_;
};

class GlSharing final : public ImageTransport {
public:
    using ImageTransport::ImageTransport;

    std::unique_ptr<SharedImages> share(const gl::IdImages& images) override {
        return std::make_unique<SharedTexture>(queue(), images);
    }
};

}  // namespace

std::unique_ptr<ImageTransport> make_gl_sharing(const gl::Context& context, const cl::Device& device,
                                                IdEncoding encoding) {
    if (device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() == CL_FALSE) {
        fail(ErrorCode::path_unavailable, "the OpenCL device has no images");
    }
    const gl::Binding& binding = context.binding();
    const std::array<cl_context_properties, 4> properties{
        CL_GL_CONTEXT_KHR, reinterpret_cast<cl_context_properties>(binding.context),
        binding.api == gl::Binding::Api::egl ? CL_EGL_DISPLAY_KHR : CL_GLX_DISPLAY_KHR,
        reinterpret_cast<cl_context_properties>(binding.display)};
    return std::make_unique<GlSharing>(ocl::Queue(device, properties), encoding == IdEncoding::rgba8
                                                                           ? ocl::Source::rgba8_images
                                                                           : ocl::Source::r32ui_images);
}

}  // namespace nusselt::interop
