#pragma once

#include "job/rows/row_block.hpp"
#include "physics/thermal/sunlight.hpp"
#include "physics/thermal/whole_matrix.hpp"

#include <nusselt/thermal.hpp>

namespace nusselt::thermal {

/// Consecutive rows of a square matrix: all of a stored result, or a block of a FactorOperator.
class RowRun {
public:
    explicit RowRun(const SparseMatrix& whole) : whole_(&whole), size_(whole.row_count()) {}
    RowRun(const RowBlock& block, std::size_t size) : block_(&block), size_(size) {}

    [[nodiscard]] std::size_t first() const { return block_ != nullptr ? block_->first_row : 0; }
    [[nodiscard]] std::size_t end() const {
        return block_ != nullptr ? first() + block_->row_count() : size_;
    }

    /// Calls `visit(column, factor)`.
    template <typename Visit>
    void for_entries(std::size_t row, const Visit& visit) const {
        if (block_ == nullptr) return thermal::for_entries(*whole_, row, visit);
        for (std::size_t i = block_->starts[row - first()]; i < block_->starts[row - first() + 1]; ++i) {
            if (block_->entries[i].column < size_)
                visit(block_->entries[i].column, block_->entries[i].factor);
        }
    }

private:
    const SparseMatrix* whole_ = nullptr;
    const RowBlock* block_ = nullptr;
    std::size_t size_;
};

/// Hands over all rows in order. Some may have to be traced again for it.
using Sweep = std::function<void(const std::function<void(const RowRun&)>&)>;

/// The heat balance of factors whose matrix is in the sweep. This and the next come after check_model().
HeatBalance balance_swept(FormFactors factors, const Sweep& sweep, std::span<const Condition> conditions,
                          const HeatOptions& options, const SunBeam& beam);
HeatBalance balance_whole(const FormFactors& factors, std::span<const Condition> conditions,
                          const HeatOptions& options, const SunBeam& beam);

/// As solve_heat(), on a FactorOperator with this budget.
HeatBalance solve_on_operator(Engine& engine, const Scene& scene, std::span<const Condition> conditions,
                              const FactorOptions& factor_options, const HeatOptions& options,
                              std::optional<std::size_t> budget = {});

}  // namespace nusselt::thermal
