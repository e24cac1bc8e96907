#pragma once

#include "base/non_copyable.hpp"

#include <nusselt/thermal.hpp>

#include <Eigen/SparseCholesky>

namespace nusselt::thermal {

using RowValues = Eigen::ArrayXd;

/// Gives all rows of a node the temperature that one of them has.
void share_temperatures(std::span<Condition> conditions);

/// The nodes of unknown temperature that have several rows, or links. Each of those rows is a member, and
/// sends out coupling x (its black body's radiosity - that of its surroundings). Arrays have a value for each
/// member.
class Nodes : NonCopyable {
public:
    /// After share_temperatures(). `sunlight` is empty, or has the watts that each row absorbs.
    Nodes(std::span<const Condition> conditions, std::span<const Link> links,
          std::span<const double> sunlight);

    /// The row of each member.
    [[nodiscard]] const std::vector<std::uint32_t>& rows() const { return rows_; }

    /// Nodes that links join are one body. For each member, a number below that of the members.
    [[nodiscard]] std::vector<std::uint32_t> bodies() const;
    /// Whether a link leads from the member's node to a known temperature.
    [[nodiscard]] std::vector<bool> are_held() const;

    /// Balances every node, and gives the radiosities of black bodies at their temperatures.
    RowValues settle(const RowValues& couplings, const RowValues& surroundings);
    /// How those would change with the surroundings, to first order.
    [[nodiscard]] RowValues respond(const RowValues& couplings, const RowValues& change) const;

private:
    void assemble_conduction(Eigen::Index linked);

    static constexpr std::uint32_t no_node = 0xFFFFFFFF;

    struct Conductor {
        std::uint32_t node;
        std::uint32_t other;  // Or none, and then there is the temperature.
        double conductance;
        double temperature;
    };

    [[nodiscard]] RowValues sum_by_node(const RowValues& values) const;
    [[nodiscard]] RowValues linked_imbalance(const RowValues& absorbed) const;
    void settle_linked(const RowValues& absorbed);

    std::vector<std::uint32_t> rows_;
    std::vector<std::uint32_t> node_of_member_;
    std::vector<Conductor> conductors_;
    RowValues powers_;
    RowValues node_couplings_;
    // These are for the nodes that have links, which come first.
    RowValues kelvins_;
    RowValues slopes_;  // Of a black body's radiosity.
    Eigen::SparseMatrix<double> conduction_;
    Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> jacobian_;
};

}  // namespace nusselt::thermal
