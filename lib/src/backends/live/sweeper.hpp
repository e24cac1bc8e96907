#pragma once

#include "backends/live/live_scene.hpp"
#include "device/cl/device.hpp"

namespace nusselt::live {

/// Keeps the light of a scene on one device, and sweeps it there. The scene must outlive it. Every call may
/// throw Fault.
class Sweeper : public Polymorphic {
public:
    /// Takes in what has changed in the scene. It must come before each run.
    virtual void catch_up() = 0;
    virtual void run(const Sweep& sweep) = 0;
    [[nodiscard]] virtual std::vector<PatchLight> means() const = 0;
    /// Null unless they are in an OpenCL buffer.
    [[nodiscard]] virtual const cl::Buffer* means_on_device() const { return nullptr; }
};

/// They go on from these means, one for each patch that is no blocker.
std::unique_ptr<Sweeper> make_embree_sweeper(const LiveScene& scene, const std::vector<PatchLight>& means);
std::unique_ptr<Sweeper> make_opencl_sweeper(const ocl::Queue& queue, const LiveScene& scene,
                                             const std::vector<PatchLight>& means);

}  // namespace nusselt::live
