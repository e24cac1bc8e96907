#include <nusselt/thermal.hpp>

#include "base/access.hpp"
#include "formats/tables/read_links.hpp"

#include <unicode/normalizer2.h>

namespace nusselt {

namespace {

// Without regard to case, to how letters are encoded, or to a full stop at the end.
std::string folded(const std::string& label) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::Normalizer2* folder = icu::Normalizer2::getNFKCCasefoldInstance(status);
    std::string text;
    if (folder == nullptr) return label;
    folder->normalize(icu::UnicodeString::fromUTF8(label), status).toUTF8String(text);
    return text.substr(0, text.find_last_not_of('.') + 1);
}

class ConditionReader {
public:
    ConditionReader(const ThermalFiles& files, RowSelector& selector)
        : files_(files),
          table_(files.surfaces, "surfaces", columns),
          selector_(selector),
          line_of_row_(selector.row_count(), no_line),
          is_named_exactly_(selector.row_count()) {}

    ThermalModel read() {
        table_.find_header(
            [&] {
                return table_.has(name) && table_.has(emissivity) &&
                       (table_.has(temperature) || table_.has(flow) || files_.is_for_exchange);
            },
            files_.is_for_exchange ? "name and emissivity" : "name, emissivity, and temperature or flow",
            files_.warn);
        while (table_.next_row([&](const std::string& text) { return selector_.knows(text); })) {
            lines_.push_back({read_condition(), table_.text(node)});
            claim_rows();
        }
        require_all_rows();
        ThermalModel model{spread_over_rows()};
        const io::NamedNodes nodes = number_nodes(model.conditions);
        warn_of_like_names(nodes);
        if (!files_.links.empty()) model.links = io::read_links(files_, selector_, model.conditions, nodes);
        return model;
    }

private:
    enum Place { name, emissivity, temperature, flow, specular, transmittance, absorptance, node };
    static constexpr std::array<io::HeadedTable::Column, 8> columns{{{"name", false},
                                                                     {"emissivity"},
                                                                     {"temperature", true, "k", "kelvin"},
                                                                     {"flow", true, "w", "watts"},
                                                                     {"specular"},
                                                                     {"transmittance"},
                                                                     {"absorptance"},
                                                                     {"node", false}}};
    static constexpr std::uint32_t no_line = 0xFFFFFFFF;

    struct Line {
        Condition condition;
        std::string node;
        double area = 0;
    };

    [[nodiscard]] Condition read_condition() const {
        const io::TableReader& place = table_.place();
        if (table_.text(emissivity).empty()) place.reject("the emissivity is missing");
        const Condition given{table_.number(emissivity).value_or(-1),
                              table_.number(temperature),
                              table_.number(flow),
                              table_.number(specular).value_or(0),
                              table_.number(transmittance).value_or(0),
                              table_.number(absorptance)};
        if (given.specular < 0 || given.transmittance < 0)
            place.reject("specular and transmittance cannot be negative");
        for (const auto& [what, share] :
             {std::pair("emissivity", given.emissivity), {"absorptance", given.absorptance.value_or(0)}}) {
            if (share < 0 || share > 1) place.reject("the {} must be from 0 to 1", what);
            if (const double sum = share + given.specular + given.transmittance; sum > 1 + 1e-9)
                place.reject("{}, specular and transmittance add up to {:g}, which is over 1", what, sum);
        }
        if (given.temperature.has_value() == given.flow.has_value() && !files_.is_for_exchange)
            place.reject("give either a temperature or a flow, and leave the other empty");
        if (given.temperature.value_or(0) < 0)
            place.reject("the temperature is in kelvin, and cannot be below zero");
        return given;
    }

    // The first line that fits counts, but a row's exact name wins over any other line.
    void claim_rows() {
        const RowSelector::Selection selection = table_.select(name, selector_);
        bool has_claimed = false;
        for (const std::uint32_t row : selection.rows) {
            const bool is_exact = row == selection.exact_row;
            if (is_exact ? is_named_exactly_[row] : line_of_row_[row] != no_line) continue;
            line_of_row_[row] = to_index(lines_.size() - 1);
            is_named_exactly_[row] = is_exact;
            has_claimed = true;
        }
        if (!has_claimed && table_.text(name) != "*")
            table_.place().reject("an earlier line has already set {}", excerpt(table_.text(name)));
    }

    void require_all_rows() {
        std::vector<std::size_t> missing;
        for (std::size_t row = 0; row < line_of_row_.size(); ++row) {
            if (line_of_row_[row] == no_line) missing.push_back(row);
        }
        if (missing.empty()) return;
        io::reject(files_.surfaces, "no line is for {}; a name may be a pattern, such as *",
                   list_some(missing.size(), [&](std::size_t i) { return selector_.name_of(missing[i]); }));
    }

    // One flow for several rows is spread by area.
    std::vector<Condition> spread_over_rows() {
        for (std::size_t row = 0; row < line_of_row_.size(); ++row)
            lines_[line_of_row_[row]].area += selector_.area_of(row);
        std::vector<Condition> conditions;
        conditions.reserve(line_of_row_.size());
        for (std::size_t row = 0; row < line_of_row_.size(); ++row) {
            const Line& line = lines_[line_of_row_[row]];
            std::optional<double>& share = conditions.emplace_back(line.condition).flow;
            if (share && line.area > 0) share = *share * selector_.area_of(row) / line.area;
        }
        return conditions;
    }

    // A node's number is its first row's, plus one.
    [[nodiscard]] io::NamedNodes number_nodes(std::span<Condition> conditions) const {
        io::NamedNodes nodes;
        for (std::uint32_t row = 0; row < conditions.size(); ++row) {
            const std::string& label = lines_[line_of_row_[row]].node;
            if (label.empty()) continue;
            std::vector<std::uint32_t>& rows = nodes[label];
            rows.push_back(row);
            conditions[row].node = rows[0] + 1;
        }
        for (const auto& [front, back] : selector_.sides()) {
            if (line_of_row_[front] == line_of_row_[back] && conditions[front].node == 0)
                conditions[front].node = conditions[back].node = front + 1;
        }
        return nodes;
    }

    void warn_of_like_names(const io::NamedNodes& nodes) const {
        std::map<std::string, std::string_view> first_labels;
        for (const auto& [label, rows] : nodes) {
            const auto [first, is_new] = first_labels.try_emplace(folded(label), label);
            if (is_new || !files_.warn) continue;
            return files_.warn(fmt::format("{}: {} and {} are two nodes, since they are not spelt just alike",
                                           to_utf8(files_.surfaces.string()), excerpt(first->second),
                                           excerpt(label)));
        }
    }

    const ThermalFiles& files_;
    io::HeadedTable table_;
    RowSelector& selector_;
    std::vector<Line> lines_;
    std::vector<std::uint32_t> line_of_row_;
    std::vector<bool> is_named_exactly_;
};

}  // namespace

ThermalModel read_thermal_model(const ThermalFiles& files, const Scene& scene, GroupBy by) {
    RowSelector selector(*detail::Access::data_of(scene), by);
    return ConditionReader(files, selector).read();
}

std::vector<Condition> read_conditions(const std::filesystem::path& file, std::span<const Surface> rows,
                                       const std::function<void(const std::string&)>& warn) {
    RowSelector selector(rows);
    return ConditionReader({.surfaces = file, .warn = warn}, selector).read().conditions;
}

}  // namespace nusselt
