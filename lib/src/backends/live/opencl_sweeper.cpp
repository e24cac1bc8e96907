#include "backends/live/sweeper.hpp"

#include "backends/ray/device_scene.hpp"
#include "device/cl/launches.hpp"
#include "kernels/cl/bvh.cl.hpp"
#include "kernels/cl/specular.cl.hpp"
#include "kernels/live/blend.cl.hpp"
#include "kernels/live/device_tracer.cl.hpp"
#include "kernels/live/look.cl.hpp"
#include "kernels/live/sweep.cl.hpp"
#include "kernels/live/tables.cl.hpp"

namespace nusselt::live {

namespace {

cl::Program build_sweeps(const ocl::Queue& queue, bool has_gloss) {
    using namespace kernels;
    return queue.build(
        fmt::format("{}{}{}{}{}{}{}", specular_cl, bvh_cl, tables_cl, device_tracer_cl, look_cl, blend_cl,
                    sweep_cl),
        fmt::format("-cl-std=CL1.2 -DMAX_DEPTH={} -DEDGE_MARGIN=0.0f -DSHARED= -DHAS_GLOSS={:d}{}",
                    embree::FlatBvh::max_depth, has_gloss, ocl::defines_for_arithmetic(queue.device)));
}

class OpenClSweeper final : public Sweeper {
public:
    OpenClSweeper(const ocl::Queue& queue, const LiveScene& scene, const std::vector<PatchLight>& means)
        : queue_(queue.sibling()),
          scene_(scene),
          program_(build_sweeps(queue_, !scene.glosses.empty())),
          look_(queue_, program_, "look_around", 64),
          blend_(queue_, program_, "blend_sites", 128),
          bvh_(queue_, embree::Device(), scene.geometry, scene.frame),
          bodies_(scene.geometry),
          piece_starts_(queue_.upload(scene.piece_starts)),
          pieces_(queue_.upload(scene.pieces)),
          glosses_(scene.glosses.empty() ? cl::Buffer() : queue_.upload(scene.glosses)),
          means_(queue_.upload(means)),
          sent_(queue_.upload(scene.sent_by(means))),
          tally_(queue_.upload(std::array{blended_})),
          patch_count_(means.size()) {}

    void catch_up() override {
        ocl::guarded([&] { upload_changes(); });
    }

    void run(const Sweep& sweep) override {
        ocl::guarded([&] { launch(sweep); });
    }

    [[nodiscard]] std::vector<PatchLight> means() const override {
        std::vector<PatchLight> all(patch_count_);
        all.back().direct.w = -1;
        ocl::guarded([&] {
            queue_.commands.enqueueReadBuffer(means_, CL_TRUE, 0, std::span(all).size_bytes(), all.data());
        });
        if (all.back().direct.w < 0)
            fail(FaultKind::lost_work, "a copy of the light from the device was lost");
        return all;
    }

    [[nodiscard]] const cl::Buffer* means_on_device() const override { return &means_; }

private:
    struct Copy {  // NOLINT(bugprone-exception-escape): assigning an OpenCL handle may throw
        cl::Buffer buffer;
        std::uint64_t revision = 0;
    };

    template <typename Value>
    void renew(Copy& copy, const Table<Value>& table) {
        if (std::exchange(copy.revision, table.revision()) == table.revision() || table.values().empty())
            return;
        const auto bytes = std::as_bytes(std::span(table.values()));
        if (bytes.size() > ocl::bytes_of(copy.buffer))
            copy.buffer = cl::Buffer(queue_.context, CL_MEM_READ_WRITE, bytes.size());
        queue_.overwrite(copy.buffer, 0, bytes);
    }

    void upload_changes() {
        bvh_.update(queue_, scene_.geometry);
        for (const std::size_t body : bodies_.changed(scene_.geometry)) {
            const std::size_t first = scene_.piece_starts[scene_.patches_around(body).first];
            const std::size_t end = scene_.piece_starts[scene_.patches_around(body).end];
            if (end > first)
                queue_.overwrite(pieces_, first * sizeof(Piece),
                                 std::as_bytes(std::span(scene_.pieces).subspan(first, end - first)));
        }
        bodies_.catch_up(scene_.geometry);
        renew(finishes_, scene_.finishes);
        renew(lamps_, scene_.lamps);
        renew(lights_, scene_.lights);
    }

    void launch(const Sweep& sweep) {
        const std::size_t items = sweep.patch_count;
        // Recycled memory might hold the very stamps that are to come.
        if (items * sizeof(PatchLight) > ocl::bytes_of(sites_))
            sites_ = queue_.upload(std::vector<PatchLight>(patch_count_));
        launches_.begin(items, ocl::bytes_of(sites_) / sizeof(PatchLight));
        ocl::set_arguments(look_.handle, sweep, bvh_.nodes, bvh_.faces, piece_starts_, pieces_,
                           finishes_.buffer, glosses_, lamps_.buffer, lights_.buffer, sent_, sites_);
        launches_.launch(look_, {items}, {ocl::bytes_of(sites_), ocl::bytes_of(bvh_.faces)});
        ocl::set_arguments(blend_.handle, sweep, sites_, finishes_.buffer, means_, sent_, tally_);
        launches_.launch(blend_, {sweep.patch_count}, {ocl::bytes_of(sites_), ocl::bytes_of(means_)});
        launches_.wait();
        std::uint32_t tally = blended_;
        queue_.commands.enqueueReadBuffer(tally_, CL_TRUE, 0, sizeof tally, &tally);
        const std::uint32_t done = tally - std::exchange(blended_, tally);
        if (done != sweep.patch_count)
            fail(FaultKind::lost_work, "a sweep lit {} of its {} patches", done, sweep.patch_count);
    }

    ocl::Queue queue_;
    const LiveScene& scene_;
    cl::Program program_;
    ocl::Kernel look_;
    ocl::Kernel blend_;
    ocl::Launches launches_{queue_};
    ocl::DeviceScene bvh_;
    BodyWatch bodies_;
    std::uint32_t blended_ = 0;
    cl::Buffer piece_starts_, pieces_, glosses_, means_, sent_, tally_, sites_;
    Copy finishes_, lamps_, lights_;
    std::size_t patch_count_;
};

}  // namespace

std::unique_ptr<Sweeper> make_opencl_sweeper(const ocl::Queue& queue, const LiveScene& scene,
                                             const std::vector<PatchLight>& means) {
    return ocl::guarded([&] { return std::make_unique<OpenClSweeper>(queue, scene, means); });
}

}  // namespace nusselt::live
