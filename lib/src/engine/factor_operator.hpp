#pragma once

#include "engine/stored_rows.hpp"

namespace nusselt {

/// Multiplies by the form factors of a scene, again and again. The columns are its rows, then
/// the ground and the sky if there is a dome, and last the backs of faces.
///
/// A backend that multiplies keeps what its rays hit, so that no row leaves its device. Otherwise the rows
/// are stored. Either way, what does not fit is traced again for each product.
class FactorOperator : NonCopyable {
public:
    /// The options select all rows, and no sensors. The budget is in bytes.
    FactorOperator(Engine& engine, std::shared_ptr<const Prepared> prepared, FactorOptions options,
                   std::optional<std::size_t> budget = {});

    [[nodiscard]] std::size_t row_count() const { return row_count_; }
    [[nodiscard]] std::size_t column_count() const { return column_count_; }
    /// Of the form factors, with where they are kept. Only after a product.
    [[nodiscard]] const Report& report() const { return report_; }

    /// y = F x. They have so many values for each column, and for each row, in turn.
    void multiply(std::span<const double> x, std::size_t channels, std::span<double> y);

    /// In place of products, for a caller that needs the entries themselves. `watch` sees each row once.
    void store_on_host(const RowSink& watch);
    /// After that: all rows, in order.
    void for_each_block(const std::function<void(const RowBlock&)>& visit);

private:
    [[nodiscard]] bool should_keep_hits() const;
    void multiply_hits(std::span<const double> x, std::size_t channels, std::span<double> y);

    detail::EngineState engine_;
    FactorOptions options_;
    std::size_t budget_;
    std::size_t row_count_ = 0;
    std::size_t column_count_ = 0;
    std::optional<bool> keeps_hits_;
    std::optional<StoredRows> rows_;
    Report report_;
};

}  // namespace nusselt
