#include <nusselt/thermal.hpp>

#include "base/text.hpp"
#include "formats/text/table_reader.hpp"

#include "scene/selection.hpp"

#include <algorithm>
#include <map>

namespace nusselt {

namespace {

enum Column {
    name_column,
    emissivity_column,
    temperature_column,
    flow_column,
    specular_column,
    transmittance_column,
    column_count
};

class ConditionReader {
public:
    ConditionReader(const std::filesystem::path& file, std::string_view text, std::span<const Surface> rows)
        : file_(file), text_(file, text), rows_(rows), conditions_(rows.size()) {
        for (std::size_t row = 0; row < rows.size(); ++row) {
            // A face or a patch answers to the name of its object too.
            const std::string& name = rows[row].name;
            exact_rows_[name] = row;
            for (std::size_t end = name.find_first_of(":#"); end != std::string::npos;
                 end = name.find_first_of(":#", end + 1))
                part_rows_[name.substr(0, end)].push_back(row);
        }
    }

    std::vector<Condition> read() {
        while (!text_.has_separator()) {
            if (!text_.next_line())
                io::reject(file_, "no line names the columns name, emissivity, and temperature or flow");
            text_.split_by_trial(text_.rest(), io::TableReader::Blanks::are_text,
                                 [this](const io::Fields& fields) { return read_header(fields); });
        }
        while (text_.next_line()) {
            const io::Fields fields = text_.split();
            if (!fields.empty() && !text_.rest().starts_with("# ")) read_line(fields);
        }
        std::vector<std::size_t> missing;
        for (std::size_t row = 0; row < rows_.size(); ++row) {
            if (!conditions_[row].temperature && !conditions_[row].flow) missing.push_back(row);
        }
        if (missing.empty()) return std::move(conditions_);
        io::reject(file_, "no line is for {}; a name may be a pattern, such as *",
                   list_some(missing.size(), [&](std::size_t i) { return rows_[missing[i]].name; }));
    }

private:
    bool read_header(const io::Fields& fields) {
        columns_ = {};
        width_ = fields.size();
        for (std::size_t i = 0; i < fields.size(); ++i) place_column(fields[i], i);
        return columns_[name_column] && columns_[emissivity_column] &&
               (columns_[temperature_column] || columns_[flow_column]);
    }

    // A unit may follow the name, but no other than ours.
    void place_column(const std::string& heading, std::size_t place) {
        std::string word = lower_case(heading);
        std::erase_if(word,
                      [](char c) { return std::string_view(" _-/()[]").find(c) != std::string_view::npos; });
        if (word.starts_with("heatflow")) word.erase(0, 4);
        const std::array<std::pair<std::string, std::string>, column_count> known{{{"name", ""},
                                                                                   {"emissivity", ""},
                                                                                   {"temperature", "k"},
                                                                                   {"flow", "w"},
                                                                                   {"specular", ""},
                                                                                   {"transmittance", ""}}};
        for (std::size_t column = 0; column < known.size(); ++column) {
            const auto& [start, unit] = known[column];
            if (word == start || word == start + unit) {
                columns_[column] = place;
            } else if (!unit.empty() && word.starts_with(start) && columns_[name_column]) {
                text_.reject("the column {} must be in kelvin or in watts", excerpt(heading));
            }
        }
    }

    void read_line(const io::Fields& fields) {
        if (fields.size() > width_)
            text_.reject("there are {} fields, where the header has {}", fields.size(), width_);
        const auto field = [&](Column column) {
            return columns_[column].value_or(width_) < fields.size() ? fields[*columns_[column]] : "";
        };
        const auto number = [&](Column column) {
            return field(column).empty() ? std::nullopt : std::optional(text_.number(field(column)));
        };
        if (field(emissivity_column).empty()) text_.reject("the emissivity is missing");
        const Condition given{number(emissivity_column).value_or(-1), number(temperature_column),
                              number(flow_column), number(specular_column).value_or(0),
                              number(transmittance_column).value_or(0)};
        if (given.emissivity < 0 || given.emissivity > 1) text_.reject("the emissivity must be from 0 to 1");
        if (given.specular < 0 || given.transmittance < 0)
            text_.reject("specular and transmittance cannot be negative");
        if (const double sum = given.emissivity + given.specular + given.transmittance; sum > 1 + 1e-9)
            text_.reject("emissivity, specular and transmittance add up to {:g}, which is over 1", sum);
        if (given.temperature.has_value() == given.flow.has_value())
            text_.reject("give either a temperature or a flow, and leave the other empty");
        if (given.temperature.value_or(0) < 0)
            text_.reject("the temperature is in kelvin, and cannot be below zero");

        // One flow for several rows is spread by area.
        const std::vector<std::size_t> rows = rows_named(to_utf8(field(name_column)));
        double area = 0;
        for (const std::size_t row : rows) area += rows_[row].area;
        for (const std::size_t row : rows) {
            conditions_[row] = given;
            if (given.flow && area > 0) conditions_[row].flow = *given.flow * rows_[row].area / area;
        }
    }

    // Those that no earlier line has taken.
    [[nodiscard]] std::vector<std::size_t> rows_named(std::string name) const {
        // As our own tables mark a name that looks like a formula.
        if (name.starts_with('\'') && !exact_rows_.contains(name)) name.erase(0, 1);
        std::vector<std::size_t> rows;
        if (exact_rows_.contains(name)) {
            rows = {exact_rows_.at(name)};
        } else if (part_rows_.contains(name)) {
            rows = part_rows_.at(name);
        }
        for (std::size_t row = 0, found = rows.size(); found == 0 && row < rows_.size(); ++row) {
            if (matches(name, rows_[row].name)) rows.push_back(row);
        }
        if (rows.empty())
            text_.reject("no surface is called {}; the scene has {}", excerpt(name),
                         list_some(rows_.size(), [&](std::size_t i) { return rows_[i].name; }));
        std::erase_if(rows,
                      [&](std::size_t row) { return conditions_[row].temperature || conditions_[row].flow; });
        if (rows.empty() && name != "*") text_.reject("an earlier line has already set {}", excerpt(name));
        return rows;
    }

    const std::filesystem::path& file_;
    io::TableReader text_;
    std::span<const Surface> rows_;
    std::map<std::string, std::size_t> exact_rows_;
    std::map<std::string, std::vector<std::size_t>> part_rows_;
    std::array<std::optional<std::size_t>, column_count> columns_{};

    std::size_t width_ = 0;
    std::vector<Condition> conditions_;
};

}  // namespace

std::vector<Condition> read_conditions(const std::filesystem::path& file, std::span<const Surface> rows) {
    const std::string text = io::read_text(file);
    return ConditionReader(file, text, rows).read();
}

}  // namespace nusselt
