#include "physics/thermal/nodes.hpp"

#include "base/fail.hpp"
#include "base/numbers.hpp"
#include "physics/thermal/conditions.hpp"

#include <numeric>
#include <unordered_map>

namespace nusselt::thermal {

void share_temperatures(std::span<Condition> conditions) {
    std::unordered_map<std::uint32_t, double> known;
    for (const Condition& condition : conditions) {
        if (condition.node != 0 && condition.temperature) known[condition.node] = *condition.temperature;
    }
    for (Condition& condition : conditions) {
        if (!known.contains(condition.node)) continue;
        condition.temperature = known[condition.node];
        condition.flow.reset();
    }
}

Nodes::Nodes(std::span<const Condition> conditions, std::span<const Link> links,
             std::span<const double> sunlight) {
    std::unordered_map<std::uint64_t, std::uint32_t> numbers;
    const auto key_of = [&](std::size_t row) {
        return conditions[row].node != 0 ? conditions[row].node : (std::uint64_t{row} + 1) << 32U;
    };
    const auto node_of = [&](std::optional<std::size_t> row) {
        if (!row || conditions[*row].temperature) return no_node;
        return numbers.try_emplace(key_of(*row), to_index(numbers.size())).first->second;
    };
    for (const Link& link : links) {
        if (link.conductance == 0) continue;
        Conductor own{node_of(link.row), node_of(link.other_row), link.conductance, link.temperature};
        if (own.node == own.other) continue;
        if (link.other_row) own.temperature = conditions[*link.other_row].temperature.value_or(0);
        if (own.node == no_node)
            own = {own.other, no_node, link.conductance, conditions[link.row].temperature.value_or(0)};
        conductors_.push_back(own);
    }
    const auto linked = static_cast<Eigen::Index>(numbers.size());
    std::vector<double> powers;
    for (std::size_t row = 0; row < conditions.size(); ++row) {
        if (conditions[row].temperature || (conditions[row].node == 0 && !numbers.contains(key_of(row))))
            continue;
        rows_.push_back(to_index(row));
        const std::uint32_t node = node_of_member_.emplace_back(node_of(row));
        powers.resize(numbers.size());
        powers[node] += conditions[row].flow.value_or(0) + (sunlight.empty() ? 0 : sunlight[row]);
    }
    powers_ = RowValues::Map(powers.data(), std::ssize(powers));
    assemble_conduction(linked);
}

void Nodes::assemble_conduction(Eigen::Index linked) {
    std::vector<Eigen::Triplet<double>> entries;
    entries.reserve(linked + 4 * conductors_.size());
    for (int node = 0; node < linked; ++node) entries.emplace_back(node, node, 0);
    for (const auto& [node, other, conductance, temperature] : conductors_) {
        entries.emplace_back(node, node, conductance);
        if (other == no_node) continue;
        entries.emplace_back(other, other, conductance);
        entries.emplace_back(std::max(node, other), std::min(node, other), -conductance);
    }
    kelvins_ = RowValues::Constant(linked, 300);
    if (linked == 0) return;
    conduction_.resize(linked, linked);
    conduction_.setFromTriplets(entries.begin(), entries.end());
    jacobian_.analyzePattern(conduction_);
}

std::vector<std::uint32_t> Nodes::bodies() const {
    std::vector<std::uint32_t> leaders(powers_.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader_of = [&](std::uint32_t node) {
        while (leaders[node] != node) node = leaders[node] = leaders[leaders[node]];
        return node;
    };
    for (const Conductor& conductor : conductors_) {
        if (conductor.other != no_node) leaders[leader_of(conductor.node)] = leader_of(conductor.other);
    }
    std::vector<std::uint32_t> of_member = node_of_member_;
    for (std::uint32_t& body : of_member) body = leader_of(body);
    return of_member;
}

std::vector<bool> Nodes::are_held() const {
    std::vector<bool> of_node(powers_.size());
    for (const Conductor& conductor : conductors_) {
        if (conductor.other == no_node) of_node[conductor.node] = true;
    }
    std::vector<bool> of_member;
    of_member.reserve(rows_.size());
    for (const std::uint32_t node : node_of_member_) of_member.push_back(of_node[node]);
    return of_member;
}

RowValues Nodes::sum_by_node(const RowValues& values) const {
    RowValues sums = RowValues::Zero(powers_.size());
    for (Eigen::Index member = 0; member < values.size(); ++member)
        sums[node_of_member_[member]] += values[member];
    return sums;
}

RowValues Nodes::linked_imbalance(const RowValues& absorbed) const {
    RowValues left = absorbed.head(kelvins_.size()) -
                     node_couplings_.head(kelvins_.size()) * kelvins_.unaryExpr(&black_body);
    for (const auto& [node, other, conductance, temperature] : conductors_) {
        const double flow =
            conductance * (kelvins_[node] - (other == no_node ? temperature : kelvins_[other]));
        left[node] -= flow;
        if (other != no_node) left[other] += flow;
    }
    return left;
}

// Newton's method in the temperatures, in which conduction is linear and the Jacobian symmetric.
void Nodes::settle_linked(const RowValues& absorbed) {
    constexpr int max_steps = 200;
    double worst = 1;
    for (int step = 0; step < max_steps && worst > 1e-12; ++step) {
        const RowValues scale = kelvins_.abs().max(1e-3);
        slopes_ = 4 * stefan_boltzmann * scale.cube();
        Eigen::SparseMatrix<double> matrix = conduction_;
        // The small excess keeps it regular where conduction dwarfs radiation.
        matrix.diagonal() = ((1 + 1e-14) * conduction_.diagonal().array() +
                             node_couplings_.head(kelvins_.size()) * slopes_ + 1e-300)
                                .matrix();
        jacobian_.factorize(matrix);
        const RowValues change = jacobian_.solve(linked_imbalance(absorbed).matrix()).array();
        // From a cold start, the tangent overshoots by far.
        const double reach = std::max(scale.maxCoeff(), 1.0);
        kelvins_ += change * std::min(1.0, reach / change.abs().maxCoeff());
        worst = change.abs().maxCoeff() / reach;
    }
    if (!(worst < 1e-3)) fail(ErrorCode::bad_input, "the temperatures of the linked nodes do not converge");
}

RowValues Nodes::settle(const RowValues& couplings, const RowValues& surroundings) {
    node_couplings_ = sum_by_node(couplings);
    const RowValues absorbed = powers_ + sum_by_node(couplings * surroundings);
    RowValues black = (node_couplings_ > 0).select(absorbed / node_couplings_, 0);
    if (kelvins_.size() > 0) {
        settle_linked(absorbed);
        black.head(kelvins_.size()) = kelvins_.unaryExpr(&black_body);
    }
    return black(node_of_member_);
}

RowValues Nodes::respond(const RowValues& couplings, const RowValues& change) const {
    const RowValues absorbed = sum_by_node(couplings * change);
    RowValues black = (node_couplings_ > 0).select(absorbed / node_couplings_, 0);
    if (kelvins_.size() > 0) {
        const Eigen::VectorXd warming = jacobian_.solve(absorbed.head(kelvins_.size()).matrix());
        black.head(kelvins_.size()) = slopes_ * warming.array();
    }
    return black(node_of_member_);
}

}  // namespace nusselt::thermal
