#include "backends/interop/image_reducer.hpp"

#include "backends/interop/transport.hpp"

namespace nusselt::interop {

namespace {

class OpenClReducer final : public ImageReducer {
public:
    explicit OpenClReducer(std::unique_ptr<ImageTransport> transport)
        : transport_(std::move(transport)),
          max_buffer_(transport_->queue().device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()) {}

    void attach(const gl::IdImages& images) override {
        ocl::guarded([&] {
            shape_ = images.shape();
            shared_ = transport_->share(images);
            // Built only now, so that a driver that cannot share costs no compile.
            if (!kernels_)
                kernels_ = std::make_unique<ocl::ReductionKernels>(transport_->queue(), transport_->source());
        });
    }

    void detach() override {
        reduction_.reset();
        shared_.reset();
    }

    std::vector<std::uint32_t> read_first_row() override {
        return ocl::guarded([&] {
            std::vector<std::uint32_t> row;
            with_images(1, [&](const cl::Memory& images) {
                row = kernels_->read_first_row(transport_->queue(), images, shape_);
            });
            transport_->queue().commands.finish();
            return row;
        });
    }

    [[nodiscard]] std::string reported_order() const override { return shared_->reported_order(); }

    [[nodiscard]] std::size_t max_layers(const ImageShape& shape, const Slots& slots) const override {
        return max_buffer_ / std::max(ocl::Reduction::bytes_per_view(shape, slots),
                                      shape.stored_pixels() * sizeof(cl_uint));
    }

    void set_up(const ReductionSetup& setup) override {
        ocl::guarded([&] {
            reduction_.reset();
            reduction_ = std::make_unique<ocl::Reduction>(transport_->queue(), *kernels_, shape_, setup);
        });
    }

    void take(const BatchLayout& layout, StepTimes& times) override {
        ocl::guarded([&] {
            Stopwatch watch;
            with_images(layout.view_count(), [&](const cl::Memory& images) {
                times["transport"] += watch.lap();
                reduction_->start(images, layout);
            });
            reduction_->wait();
            times["reduce"] += watch.lap();
        });
    }

    const RowBatch& collect(StepTimes& times) override {
        return *timed(times["download"],
                      [&] { return ocl::guarded([&] { return &reduction_->download(); }); });
    }

private:
    // The caller must wait for the queue before OpenGL draws again.
    template <typename Use>
    void with_images(std::size_t layers, const Use& use) {
        const cl::Memory& images = shared_->acquire(layers);
        try {
            use(images);
        } catch (...) {
            release_after_error();
            throw;
        }
        shared_->release();
    }

    void release_after_error() {
        try {
            shared_->release();
            transport_->queue().commands.finish();
        } catch (const cl::Error&) {
            // The first error is the one that explains.
        }
    }

    std::unique_ptr<ImageTransport> transport_;
    std::size_t max_buffer_;
    ImageShape shape_;
    std::unique_ptr<ocl::ReductionKernels> kernels_;
    std::unique_ptr<SharedImages> shared_;
    std::unique_ptr<ocl::Reduction> reduction_;
};

}  // namespace

std::unique_ptr<ImageReducer> make_opencl_reducer(std::unique_ptr<ImageTransport> transport) {
    return std::make_unique<OpenClReducer>(std::move(transport));
}

}  // namespace nusselt::interop
