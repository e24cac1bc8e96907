#include "backends/raster/image_path.hpp"

#include "base/numbers.hpp"
#include "job/rows/verify.hpp"
#include "option_names.hpp"

#include <algorithm>

namespace nusselt::raster {

namespace {

// A GPU needs large batches to hide the cost of handing images over. A CPU gains nothing from them, and
// answers a request to stop sooner with small ones.
constexpr std::size_t gpu_budget = 1024 * mebibyte;
constexpr std::size_t software_budget = 32 * mebibyte;

}  // namespace

ImagePath::ImagePath(std::shared_ptr<gl::Context> context, Route route,
                     std::unique_ptr<interop::ImageReducer> reducer)
    : context_(std::move(context)), route_(std::move(route)), reducer_(std::move(reducer)) {
    try {
        reduce_known_images(*this);
    } catch (...) {
        let_go();
        throw;
    }
}

ImagePath::~ImagePath() {
    gl::clean_up_in(*context_, [this] { let_go(); });
}

// OpenCL's view of the images goes first, then the images, then OpenCL's context.
void ImagePath::let_go() {
    reducer_->detach();
    images_.reset();
    reducer_.reset();
}

void ImagePath::describe(Report& report) const {
    report.engine = name_of(EngineKind::raster);
    report.transport = name_of(route_.transport);
    report.reduce = name_of(route_.reduce);
    report.ids = name_of(route_.encoding);
    report.context = name_of(context_->kind());
    report.channel_order = order_.name();
    report.reported_channel_order = reported_order_;
    report.device = route_.device;
    report.renderer = context_->renderer();
}

int ImagePath::batch_size(int width, int height, const Slots& slots, std::size_t other_bytes) const {
    const ImageShape one{width, height, 1};
    // The image and its depth, a sum for each slot, and the longest row. Every path counts alike, and so has
    // the same batches.
    const std::size_t bytes = 8 * one.stored_pixels() + 4 * slots.count() +
                              12 * std::min(slots.count(), one.pixels()) + other_bytes;
    const std::size_t affordable =
        route_.memory_budget.value_or(context_->is_software() ? software_budget : gpu_budget) / bytes;
    const std::size_t allowed = std::min(gl::IdImages::max_layers, reducer_->max_layers(one, slots));
    return static_cast<int>(std::max<std::size_t>(std::min(affordable, allowed), 1));
}

void ImagePath::attach(const ImageShape& shape) {
    reducer_->detach();
    images_.reset();
    images_ = std::make_unique<gl::IdImages>(shape, route_.encoding);
    try {
        reducer_->attach(*images_);
        // A driver may store each texture differently, so each is tested.
        images_->write(0, 0, interop::ChannelOrder::pattern(shape.width));
        glFinish();
        gl::check("writing the test pattern");
        order_ = interop::ChannelOrder::detect(reducer_->read_first_row());
        reported_order_ = reducer_->reported_order();
    } catch (...) {
        reducer_->detach();
        images_.reset();
        throw;
    }
}

void ImagePath::prepare(const ImageShape& shape, std::vector<std::uint32_t> weights, const Slots& slots,
                        const BytePlaces& channel_places) {
    if (!images_ || images_->shape() != shape) attach(shape);
    weights_ = std::move(weights);

    slot_count_ = slots.count();
    // A batch that was drawn and never taken must not pass for a new one.
    next_stamp_ += gl::IdImages::max_layers;
    reducer_->set_up({weights_, slots, order_.apply(channel_places)});
}

void ImagePath::take(const BatchLayout& layout, StepTimes& times) {
    timed(times["render"], glFinish);
    layout_ = layout;
    next_stamp_ += to_index(layout.view_count());
    reducer_->take(layout, times);
}

const RowBatch& ImagePath::collect(StepTimes& times) {
    const RowBatch& rows = reducer_->collect(times);
    Stopwatch watch;

    verify_stamps(rows, next_stamp_ - to_index(layout_.view_count()), order_.apply(natural_places));
    verify_sums(rows, layout_, slot_count_);
    times["verify"] += watch.lap();
    return rows;
}

}  // namespace nusselt::raster
