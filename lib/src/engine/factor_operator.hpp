#pragma once

#include "base/non_copyable.hpp"
#include "job/rows/row_block.hpp"

#include <nusselt/radiosity.hpp>

namespace nusselt::ocl {
class DeviceMatrix;
}

namespace nusselt {

/// Where the light of a patch goes, besides to other patches.
struct Shares {
    double sky = 0;
    double ground = 0;
    double backface = 0;
};

/// Multiplies by the form factors of a scene's patches. The first rows are kept on a device, as many more as
/// fit on the host, and the rest are computed for each product: with the same seed, so always alike.
class FactorOperator : NonCopyable {
public:
    /// The engine must outlive this. `watch` sees each row once, with the dome's columns after the patches'.
    FactorOperator(Scene scene, std::size_t size, const RadiosityOptions& options, Engine& engine,
                   SkyDome dome = {}, RowSink watch = {});
    ~FactorOperator();

    [[nodiscard]] const std::vector<Shares>& shares() const { return shares_; }
    /// Of the form factors, with where they are kept.
    [[nodiscard]] const Report& report() const { return report_; }

    /// y = F x, in x, y and z.
    void multiply(std::span<const glm::vec4> x, std::span<glm::vec4> y);

private:
    void start_device(const EngineOptions& engine);
    void leave_device(std::string_view cause);
    void compute();
    void take(const Row& row);
    void keep_block();
    void describe_keeping();

    Scene scene_;
    FactorOptions options_;
    Engine& engine_;
    RowSink watch_;
    std::size_t watched_rows_ = 0;
    std::size_t budget_;
    std::vector<Shares> shares_;
    Report report_;
    std::vector<std::string> own_fallbacks_;

    std::unique_ptr<ocl::DeviceMatrix> device_;
    std::string device_name_;
    std::optional<std::string> device_fault_;
    std::vector<RowBlock> host_blocks_;
    RowBlock open_block_;
    std::size_t kept_bytes_ = 0;
    std::size_t host_room_ = 0;
    std::size_t kept_rows_ = 0;
    bool is_full_ = false;
};

}  // namespace nusselt
