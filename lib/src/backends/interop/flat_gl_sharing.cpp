// cl_khr_gl_sharing for a driver that shares only GL_TEXTURE_2D, as Intel's does. The layers are copied one
// above the other into plain textures, and from those into a buffer. Both copies stay on the GPU.
#include "backends/interop/transport.hpp"

namespace nusselt::interop {

namespace {

class SharedStacks final : public SharedImages {
public:
    SharedStacks(const ocl::Queue& queue, const gl::IdImages& images)
        : queue_(queue),
          images_(images),
          rows_(images.shape().height + 1),
          buffer_(queue.context, CL_MEM_READ_WRITE, images.shape().layers * layer_bytes()) {
        const auto most_rows = std::min<std::size_t>(gl::integer(GL_MAX_TEXTURE_SIZE),
                                                     queue.device.getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>());
        layers_in_stack_ = static_cast<int>(most_rows) / rows_;
        if (layers_in_stack_ == 0)
            fail(ErrorCode::path_unavailable, "a plain texture has {} rows at most, not {}", most_rows,
                 rows_);
        for (int left = images.shape().layers; left > 0; left -= layers_in_stack_)
            stacks_.push_back(gl::make_texture(images.format(), images.shape().width,
                                               std::min(left, layers_in_stack_) * rows_));
        glFinish();
        for (const gl::Texture& stack : stacks_)
            shared_.push_back(cl::ImageGL(queue.context, CL_MEM_READ_ONLY, GL_TEXTURE_2D, 0, stack.name()));
    }

    const cl::Memory& acquire(std::size_t layers) override {
        const int count = static_cast<int>(layers);
        const int width = images_.shape().width;
        // The compute rasteriser writes with image stores.
        glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
        for (int layer = 0; layer < count; ++layer)
            glCopyImageSubData(images_.texture(), GL_TEXTURE_2D_ARRAY, 0, 0, 0, layer,
                               stacks_[layer / layers_in_stack_].name(), GL_TEXTURE_2D, 0, 0,
                               layer % layers_in_stack_ * rows_, 0, width, rows_, 1);
        glFinish();
        gl::check("stacking ID images");

        queue_.commands.enqueueAcquireGLObjects(&shared_);
        cl_int status = CL_SUCCESS;
        for (int first = 0; first < count && status == CL_SUCCESS; first += layers_in_stack_) {
            const std::array<std::size_t, 3> origin{};
            const std::array<std::size_t, 3> region{
                static_cast<std::size_t>(width),
                static_cast<std::size_t>(std::min(count - first, layers_in_stack_)) * rows_, 1};
            status = clEnqueueCopyImageToBuffer(queue_.commands(), shared_[first / layers_in_stack_](),
                                                buffer_(), origin.data(), region.data(),
                                                first * layer_bytes(), 0, nullptr, nullptr);
        }
        queue_.commands.enqueueReleaseGLObjects(&shared_);
        ocl::check(status, "clEnqueueCopyImageToBuffer");
        return buffer_;
    }

    void release() override {}

    [[nodiscard]] std::string reported_order() const override { return reported_order_of(shared_[0]); }

private:
    [[nodiscard]] std::size_t layer_bytes() const {
        return images_.shape().stored_pixels() * sizeof(cl_uint);
    }

    const ocl::Queue& queue_;
    const gl::IdImages& images_;
    int rows_;  // Of a layer, with its stamp.
    int layers_in_stack_ = 1;
    cl::Buffer buffer_;
    std::vector<gl::Texture> stacks_;
    std::vector<cl::Memory> shared_;
};

class FlatGlSharing final : public ImageTransport {
public:
    using ImageTransport::ImageTransport;

    std::unique_ptr<SharedImages> share(const gl::IdImages& images) override {
        return std::make_unique<SharedStacks>(queue(), images);
    }
};

}  // namespace

std::unique_ptr<ImageTransport> make_flat_gl_sharing(const gl::Context& context, const cl::Device& device,
                                                     IdEncoding /*encoding*/) {
    return std::make_unique<FlatGlSharing>(queue_sharing_with(context, device), ocl::Source::buffer);
}

}  // namespace nusselt::interop
