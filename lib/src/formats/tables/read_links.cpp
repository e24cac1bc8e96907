#include "formats/tables/read_links.hpp"

#include "base/limits.hpp"

namespace nusselt::io {

namespace {

class LinkReader {
public:
    LinkReader(const ThermalFiles& files, RowSelector& selector, std::span<const Condition> conditions,
               const NamedNodes& nodes)
        : files_(files),
          table_(files.links, "links", columns),
          selector_(selector),
          conditions_(conditions),
          nodes_(nodes) {}

    std::vector<Link> read() {
        table_.find_header(
            [&] {
                return table_.has(from) && (table_.has(to) || table_.has(temperature)) &&
                       (table_.has(conductance) || table_.has(coefficient));
            },
            "from, to or temperature, and conductance or coefficient", files_.warn);
        while (table_.next_row(
            [&](const std::string& name) { return nodes_.contains(name) || selector_.knows(name); }))
            read_row();
        return std::move(links_);
    }

private:
    enum Place { from, to, conductance, coefficient, temperature };
    static constexpr std::array<HeadedTable::Column, 5> columns{{{"from", false},
                                                                 {"to", false},
                                                                 {"conductance", true, "wk", "W/K"},
                                                                 {"coefficient", true, "wm2k", "W/(m2 K)"},
                                                                 {"temperature", true, "k", "kelvin"}}};

    std::vector<std::uint32_t> rows_in(Place place) {
        const auto node = nodes_.find(table_.text(place));
        return node != nodes_.end() ? node->second : table_.select(place, selector_).rows;
    }

    [[nodiscard]] bool have_one_temperature(std::span<const std::uint32_t> rows) const {
        const Condition& first = conditions_[rows[0]];
        return std::ranges::all_of(rows.subspan(1), [&](std::uint32_t row) {
            return (first.node != 0 && conditions_[row].node == first.node) ||
                   (first.temperature && conditions_[row].temperature == first.temperature);
        });
    }

    // The far end, with no row and no conductance yet.
    Link read_target() {
        const std::optional<double> kelvin = table_.number(temperature);
        if (table_.text(to).empty() != kelvin.has_value())
            table_.place().reject("give either 'to' or a temperature, and leave the other empty");
        if (kelvin.value_or(0) < 0)
            table_.place().reject("the temperature is in kelvin, and cannot be below zero");
        if (kelvin) return {.temperature = *kelvin};
        const std::vector<std::uint32_t> rows = rows_in(to);
        if (!have_one_temperature(rows))
            table_.place().reject("{} is {} rows with temperatures of their own; give them one node",
                                  excerpt(table_.text(to)), rows.size());
        return {.other_row = rows[0]};
    }

    void read_row() {
        const std::optional<double> whole = table_.number(conductance);
        const std::optional<double> per_area = table_.number(coefficient);
        if (whole.has_value() == per_area.has_value())
            table_.place().reject("give either a conductance or a coefficient, and leave the other empty");
        if (whole.value_or(0) < 0 || per_area.value_or(0) < 0)
            table_.place().reject("a conductance or a coefficient cannot be negative");
        const std::vector<std::uint32_t> rows = rows_in(from);
        Link link = read_target();
        double area = 0;
        for (const std::uint32_t row : rows) area += selector_.area_of(row);
        const double total =
            whole.value_or(per_area.value_or(0) * area * std::pow(files_.metres_per_unit, 2));
        for (const std::uint32_t row : rows) {
            link.row = row;
            link.conductance =
                total * (area > 0 ? selector_.area_of(row) / area : 1.0 / static_cast<double>(rows.size()));
            links_.push_back(link);
        }
        if (links_.size() > max_links)
            table_.place().reject("there are over {} links, with one for each row that a line names",
                                  max_links);
    }

    const ThermalFiles& files_;
    HeadedTable table_;
    RowSelector& selector_;
    std::span<const Condition> conditions_;
    const NamedNodes& nodes_;
    std::vector<Link> links_;
};

}  // namespace

std::vector<Link> read_links(const ThermalFiles& files, RowSelector& selector,
                             std::span<const Condition> conditions, const NamedNodes& nodes) {
    return LinkReader(files, selector, conditions, nodes).read();
}

}  // namespace nusselt::io
