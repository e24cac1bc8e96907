#pragma once

#include "base/non_copyable.hpp"
#include "engine/engine_state.hpp"
#include "job/rows/row_block.hpp"

namespace nusselt::ocl {
class DeviceMatrix;
}

namespace nusselt {

/// The rows behind a FactorOperator, in single precision. The first are kept on a device, as many more as fit
/// on the host, and the rest are computed for each product: with the same seed, so always alike.
class StoredRows : NonCopyable {
public:
    /// The engine must outlive this. With `watch`, which sees each row once, no row is kept on a device.
    StoredRows(const detail::EngineState& engine, FactorOptions options, std::size_t row_count,
               std::size_t column_count, std::size_t budget, const RowSink& watch = {});
    ~StoredRows();

    [[nodiscard]] const Report& report() const { return report_; }

    /// As FactorOperator's.
    void multiply(std::span<const double> x, std::size_t channels, std::span<double> y);
    /// Only if none is on a device.
    void for_each_block(const std::function<void(const RowBlock&)>& visit);

private:
    void start_device();
    void leave_device(std::string_view cause);
    void compute(const RowSink& watch = {});
    void append(const Row& row, RowBlock& block) const;
    void take(const Row& row);
    void keep_block();
    void describe_keeping();
    void multiply_kept(std::span<const glm::vec4> x, std::span<glm::vec4> y);
    void multiply_rest(const Operand& operand, std::span<double> y);

    const detail::EngineState& engine_;
    FactorOptions options_;
    std::size_t row_count_;
    std::size_t column_count_;
    std::size_t budget_;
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

/// Adds the lines that it lacks.
void add_fallbacks(Report& report, std::span<const std::string> lines);

}  // namespace nusselt
