#pragma once

#include "backends/interop/channel_order.hpp"
#include "backends/interop/image_reducer.hpp"
#include "device/gl/context.hpp"
#include "option_names.hpp"

namespace nusselt::raster {

/// Which way ID images take. Nothing in it is automatic.
struct Route {
    Transport transport;
    Reduce reduce;
    IdEncoding encoding;
    std::string device;
    std::optional<std::size_t> memory_budget;

    [[nodiscard]] std::string id() const {
        return std::string(name_of(transport)) + ' ' + std::string(name_of(reduce)) + ' ' +
               std::string(name_of(encoding)) + ' ' + device;
    }
};

/// ID images and their way to verified rows. The context must be current for prepare() and take().
class ImagePath : NonCopyable {
public:
    /// Sends a test pattern down the path and reduces known images. Throws Error if either goes wrong.
    ImagePath(std::shared_ptr<gl::Context> context, Route route,
              std::unique_ptr<interop::ImageReducer> reducer);
    ~ImagePath();

    [[nodiscard]] const gl::Context& context() const { return *context_; }
    [[nodiscard]] const Route& route() const { return route_; }
    [[nodiscard]] IdEncoding encoding() const { return route_.encoding; }
    [[nodiscard]] const gl::IdImages& images() const { return *images_; }
    void describe(Report& report) const;

    /// How many images to take at a time, if each needs `other_bytes` elsewhere too. At least one.
    [[nodiscard]] int batch_size(int width, int height, const Slots& slots, std::size_t other_bytes) const;

    /// `channel_places` are those of red, green, blue and alpha.
    void prepare(const ImageShape& shape, std::vector<std::uint32_t> weights, const Slots& slots,
                 const BytePlaces& channel_places = natural_places);

    /// Image i of the next batch must be stamped with this + i.
    [[nodiscard]] std::uint32_t next_stamp() const { return next_stamp_; }

    /// Waits for OpenGL and takes a batch. The images may then be drawn again.
    void take(const BatchLayout& layout, StepTimes& times);

    /// The rows of that batch. Throws Fault (lost_work) if a stamp or a checksum is wrong.
    const RowBatch& collect(StepTimes& times);

private:
    void attach(const ImageShape& shape);
    void let_go();

    std::shared_ptr<gl::Context> context_;
    Route route_;
    std::unique_ptr<interop::ImageReducer> reducer_;
    std::unique_ptr<gl::IdImages> images_;
    interop::ChannelOrder order_;
    std::string reported_order_;
    std::vector<std::uint32_t> weights_;

    std::size_t slot_count_ = 0;
    std::uint32_t next_stamp_ = 1;
    BatchLayout layout_;
};

/// Reduces made-up images, and compares each sum with that of a plain loop. Throws Fault if one differs. The
/// path's context must be current.
void reduce_known_images(ImagePath& path);

}  // namespace nusselt::raster
