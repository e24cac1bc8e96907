#pragma once

#include "backends/live/sweeper.hpp"

#include <nusselt/engine.hpp>

namespace nusselt::live {

/// Whether the options ask for OpenCL by name, and whether they rule it out.
bool names_opencl(const EngineOptions& options);
bool names_cpu(const EngineOptions& options);

/// Sweeps the patches of a scene again and again: on the best device, in batches that fit the time, and past
/// the faults of a driver.
class Sweeps : NonCopyable {
public:
    explicit Sweeps(EngineOptions options) : options_(std::move(options)) {}

    /// That context is tried before any other, from the next load() on.
    void prefer(const ocl::Queue& queue) { queue_.emplace(queue); }

    /// The scene must last until unload(). Means of the present epoch count as having so many rays.
    void load(const LiveScene& scene, std::vector<PatchLight> means, double rays);
    void unload();

    [[nodiscard]] std::uint32_t epoch() const { return epoch_; }
    /// The means start anew, from the light that they have.
    void note_change();

    /// Does one batch, of at most about so many seconds. The sweep has all that the lighting decides. Throws
    /// Error if a device that was named does not work.
    void run(Sweep sweep, double seconds);

    /// From each patch, in this epoch.
    [[nodiscard]] double rays() const { return rays_; }
    [[nodiscard]] const std::vector<PatchLight>& means();
    /// Null unless they are in a buffer of this context.
    [[nodiscard]] const cl::Buffer* means_in(const cl::Context& context) const;

    void describe(Report& report) const;

private:
    void start(const Sweep& sweep);
    void try_device(const Sweep& sweep);
    Sweep stamped(Sweep sweep, std::size_t first, std::size_t count);
    void recover(const Error& error);
    void note(const std::string& line);

    EngineOptions options_;
    std::optional<ocl::Queue> queue_;
    std::size_t devices_tried_ = 0;
    bool is_device_proven_ = false;
    std::uint32_t tried_epoch_ = 0;
    bool is_on_cpu_ = false;
    int faults_in_a_row_ = 0;
    std::vector<std::string> fallbacks_;

    const LiveScene* scene_ = nullptr;
    std::unique_ptr<Sweeper> sweeper_;
    std::vector<PatchLight> means_;
    bool are_means_stale_ = false;

    double sites_each_second_ = 0;
    std::size_t next_patch_ = 0;
    std::uint32_t next_site_ = 0;
    std::uint32_t epoch_ = 1;
    std::uint32_t stamp_ = 0;
    double rays_ = 0;
};

}  // namespace nusselt::live
