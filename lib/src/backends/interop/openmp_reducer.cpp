#include "backends/interop/image_reducer.hpp"

#include "backends/interop/host_reduction.hpp"

#include <limits>

namespace nusselt::interop {

namespace {

class OpenMpReducer final : public ImageReducer {
public:
    void attach(const gl::IdImages& images) override {
        images_ = &images;
        pixels_.resize(images.shape().stored_pixels() * images.shape().layers);
    }

    void detach() override {
        reduction_.reset();
        images_ = nullptr;
    }

    std::vector<std::uint32_t> read_first_row() override {
        images_->read(1, pixels_);
        return {pixels_.begin(), pixels_.begin() + images_->shape().width};
    }

    [[nodiscard]] std::size_t max_layers(const ImageShape& /*shape*/, const Slots& /*slots*/) const override {
        return std::numeric_limits<std::size_t>::max();
    }

    void set_up(const ReductionSetup& setup) override {
        reduction_.reset();
        reduction_ = std::make_unique<cpu::Reduction>(images_->shape(), setup);
    }

    void take(const BatchLayout& layout, StepTimes& times) override {
        layout_ = layout;
        timed(times["transport"], [&] { images_->read(layout.view_count(), pixels_); });
    }

    const RowBatch& collect(StepTimes& times) override {
        return *timed(times["reduce"], [&] { return &reduction_->reduce(pixels_, layout_); });
    }

private:
    const gl::IdImages* images_ = nullptr;
    std::vector<std::uint32_t> pixels_;
    BatchLayout layout_;
    std::unique_ptr<cpu::Reduction> reduction_;
};

}  // namespace

std::unique_ptr<ImageReducer> make_openmp_reducer() {
    return std::make_unique<OpenMpReducer>();
}

}  // namespace nusselt::interop
