#include "physics/thermal/anchors.hpp"

#include "physics/thermal/conditions.hpp"

namespace nusselt::thermal {

namespace {

class Anchors {
public:
    Anchors(const HeatBalance& given, const Nodes& nodes, std::span<const double> losses)
        : given_(given),
          members_(nodes.rows()),
          bodies_(nodes.bodies()),
          of_row_(losses.size()),
          of_body_(members_.size()) {
        for (std::size_t row = 0; row < losses.size(); ++row) {
            const Condition& condition = given.conditions[row];
            of_row_[row] = (condition.temperature && condition.emissivity > 0) ||
                           losses[row] > max_stray_share || given.rows[row].area * stopped_by(condition) == 0;
        }
        const std::vector<bool> is_held = nodes.are_held();
        for (std::size_t i = 0; i < members_.size(); ++i) {
            if (is_held[i]) of_body_[bodies_[i]] = true;
        }
    }

    void spread(const Sweep& sweep) {
        do {
            spread_through_bodies();
        } while (std::ranges::count(of_row_, false) > 0 && spread_through_space(sweep));
    }

    void require_all() const {
        const auto adrift = std::find(of_row_.begin(), of_row_.end(), false);
        if (adrift != of_row_.end())
            fail(ErrorCode::bad_input, "{} is in an enclosure where no surface has a temperature; give one",
                 given_.rows[adrift - of_row_.begin()].name);
        for (std::size_t i = 0; i < members_.size(); ++i) {
            const Surface& row = given_.rows[members_[i]];
            if (!of_body_[bodies_[i]] && (row.area > 0 || given_.conditions[members_[i]].flow != 0.0))
                fail(ErrorCode::bad_input,
                     "{} neither emits nor has a link to anything that does; give it a temperature",
                     row.name);
        }
    }

private:
    [[nodiscard]] bool emits(std::size_t row) const {
        return given_.rows[row].area * given_.conditions[row].emissivity > 0;
    }

    void spread_through_bodies() {
        for (std::size_t i = 0; i < members_.size(); ++i) {
            if (emits(members_[i]) && of_row_[members_[i]]) of_body_[bodies_[i]] = true;
        }
        for (std::size_t i = 0; i < members_.size(); ++i) {
            if (emits(members_[i]) && of_body_[bodies_[i]]) of_row_[members_[i]] = true;
        }
    }

    bool spread_through_space(const Sweep& sweep) {
        bool has_spread = false;
        sweep([&](const RowRun& run) {
            for (std::size_t row = run.first(); row < run.end(); ++row) {
                if (of_row_[row]) continue;
                bool sees_anchor = false;
                run.for_entries(row, [&](std::uint32_t column, double /*factor*/) {
                    sees_anchor = sees_anchor || of_row_[column];
                });
                of_row_[row] = sees_anchor;
                has_spread |= sees_anchor;
            }
        });
        return has_spread;
    }

    const HeatBalance& given_;
    const std::vector<std::uint32_t>& members_;
    std::vector<std::uint32_t> bodies_;
    std::vector<bool> of_row_;
    std::vector<bool> of_body_;
};

}  // namespace

void require_anchors(const HeatBalance& given, const Nodes& nodes, const Sweep& sweep,
                     std::span<const double> losses) {
    Anchors anchors(given, nodes, losses);
    anchors.spread(sweep);
    anchors.require_all();
}

}  // namespace nusselt::thermal
