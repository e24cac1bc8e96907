#pragma once

#include "backends/ray/device_scene.hpp"
#include "backends/ray/tile_batcher.hpp"
#include "device/cl/launches.hpp"
#include "device/cl/memory.hpp"

namespace nusselt::ocl {

/// The kernels that trace rays and count their hits.
struct TraceKernels {
    enum Variant { plain, sky, specular };

    TraceKernels(const Queue& queue, Variant variant);

    cl::Program program;
    Kernel make_beams;
    Kernel trace;
    Kernel compact;
    Kernel compact_few;
    cl::Buffer sobol;
    std::size_t max_few_slots;  ///< Up to so many, hits are summed in local memory.
};

/// Builds kernels/cl/gather.cl. The device must have doubles.
Kernel make_gather_kernel(const Queue& queue);

/// Where the rays of a batch note what they hit.
struct HitPlace {
    cl::Buffer buffer;

    bool is_kept = false;  ///< If not, it is zero again after the batch.
};

/// A queue with the buffers of one batch, which grow as needed. Several lanes keep the device busy between
/// them. For each batch: order(), perhaps trace(), then compact() or gather(), and later collect(). After an
/// error the buffers cannot be trusted.
class Lane : NonCopyable {
public:
    explicit Lane(const Queue& parent) : queue_(parent.sibling()) {}
    ~Lane();

    /// The lane's own.
    HitPlace hit_place(const TraceKernels& kernels, const TileBatch& batch);

    void order(const TileBatch& batch, bool with_footprints);
    void trace(TraceKernels& kernels, const TileBatch& batch, const Job& job, const DeviceScene& scene,
               const DeviceScene::ColumnTables& tables, const HitPlace& hits);
    void compact(TraceKernels& kernels, const TileBatch& batch, std::size_t slot_count,
                 std::size_t scratch_bytes);
    void gather(Kernel& kernel, const TileBatch& batch, Columns columns, const HitPlace& hits,
                const cl::Buffer& x, const Operand& operand);

    /// Whether a batch is waiting for collect(), which would not have to wait.
    [[nodiscard]] bool is_done() const;
    /// Waits for the kernels, and starts to copy their output. Called again, it does nothing.
    void collect();

    // These are of the batch last collected.
    /// Only after compact(): for each segment, what kernels/cl/count.cl notes.
    [[nodiscard]] std::span<const glm::uvec4> notes() const { return notes_; }
    /// Waits for the copy. The lane must not have begun another batch.
    [[nodiscard]] std::span<const std::uint32_t> output() const;

private:
    struct Room {  // NOLINT(bugprone-exception-escape): assigning an OpenCL handle may throw
        cl::Buffer buffer;
        std::size_t bytes = 0;
    };

    // With a program, new memory is zero.
    const cl::Buffer& grow(Room& room, std::size_t bytes, const cl::Program* clearing = nullptr);
    template <typename... Args>
    void launch(Kernel& kernel, std::size_t items, const Args&... args);
    void mark_computed();

    Queue queue_;
    Launches launches_{queue_};
    Room orders_, beams_, hits_, scratch_, output_, device_notes_;
    std::size_t scratch_slots_ = 0;
    Pinned order_memory_{queue_};
    Pinned note_memory_{queue_};
    Pinned output_memory_{queue_};

    // Of the batch that is running.
    cl_uint4 sizes_{};
    cl_uint stamp_ = 0;
    std::span<glm::uvec4> arriving_notes_;
    std::size_t max_output_words_ = 0;
    cl::Event computed_;

    std::vector<glm::uvec4> notes_;
    std::span<std::uint32_t> output_words_;
};

/// Sums in gather() are weights times this, so that they overflow no sooner than the product.
constexpr double gather_scale = 0x1p-46;
constexpr std::size_t gather_segment_tiles = 512;

}  // namespace nusselt::ocl
