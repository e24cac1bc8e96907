// Sensor files, as Radiance and as spreadsheets write them.
#include <nusselt/daylight.hpp>
#include <nusselt/files.hpp>

#include "base/text.hpp"
#include "formats/text/honeybee.hpp"
#include "formats/text/table_reader.hpp"
#include "scene/surfaces.hpp"

#include <algorithm>
#include <set>

namespace nusselt {

namespace {

using io::Fields;
using io::TableReader;

constexpr std::array<std::string_view, 6> column_names{"x", "y", "z", "nx", "ny", "nz"};

// A spreadsheet's #N/A or #DIV/0! is no comment: passing over its row would shift the rest.
std::string_view without_comment(std::string_view line) {
    const std::size_t mark = line.find('#');
    if (mark == std::string_view::npos) return line;
    std::string_view cell = line.substr(mark + 1);
    cell = cell.substr(0, cell.find_first_of(" \t,;|\""));
    const bool capitals = cell.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ/0!?") == std::string_view::npos;
    const bool is_error =
        capitals && (cell.find_first_of("/!?") != std::string_view::npos || cell == "NV") && cell.size() > 1;
    return is_error ? line : line.substr(0, mark);
}

class SensorReader {
public:
    SensorReader(const std::filesystem::path& file, std::string_view text) : text_(file, text) {}

    NamedSensors read() {
        while (text_.next_line()) {
            const std::string_view line = without_comment(text_.rest());
            if (line.find_first_not_of(" \t,;|\"") == std::string_view::npos) continue;
            const Fields fields =
                text_.split_by_trial(line, TableReader::Blanks::may_separate,
                                     [](const Fields& trial) { return trial.size() >= column_names.size(); });
            if (read_header(fields) || is_title(fields) || is_units_row(fields) || io::is_totals_row(fields))
                continue;
            if (sensors_.empty()) text_.find_decimal_mark(columns_);
            read_sensor(fields);
        }
        return {std::move(sensors_), std::move(labels_[0]), std::move(labels_[1])};
    }

private:
    // A line that names all six columns says where they are.
    bool read_header(Fields fields) {
        for (std::string& field : fields) field = lower_case(field.substr(0, field.find_first_of(" ([")));
        std::array<std::size_t, 6> found{};
        for (std::size_t i = 0; i < found.size(); ++i) {
            found[i] = std::find(fields.begin(), fields.end(), column_names[i]) - fields.begin();
            if (found[i] == fields.size()) return false;
        }
        columns_ = found;
        const auto place_of = [&](std::initializer_list<std::string_view> headings) {
            const auto field = std::ranges::find_first_of(fields, headings);
            return field == fields.end() ? std::nullopt : std::optional<std::size_t>(field - fields.begin());
        };
        label_columns_ = {place_of({"name", "id", "label", "sensor"}), place_of({"grid", "room", "zone"})};
        width_ = fields.size();
        has_header_ = true;
        return true;
    }

    // Only what is mostly words can be a title: a sensor with a slip in it must not be passed over.
    [[nodiscard]] bool is_title(const Fields& fields) const {
        const auto numbers = std::count_if(fields.begin(), fields.end(), TableReader::is_number);
        return sensors_.empty() && !has_header_ && 2 * numbers < std::ssize(fields);
    }

    // Coordinates are in the scene's own unit, whatever this row calls it.
    [[nodiscard]] bool is_units_row(const Fields& fields) const {
        static const std::set<std::string_view> lengths{"-",      "m",    "cm",    "mm",     "km",
                                                        "ft",     "in",   "metre", "metres", "meter",
                                                        "meters", "feet", "inch",  "inches"};
        return sensors_.empty() &&
               std::all_of(columns_.begin(), columns_.begin() + 3, [&](std::size_t column) {
                   return column < fields.size() && lengths.contains(io::bare_unit(fields[column]));
               });
    }

    void read_sensor(const Fields& fields) {
        if (fields.size() > width_ || fields.size() <= *std::max_element(columns_.begin(), columns_.end())) {
            text_.reject("there {} {}, where {} are expected{}", fields.size() == 1 ? "is" : "are",
                         counted(fields.size(), "field"), width_, has_header_ ? "" : " (x y z nx ny nz)");
        }
        const auto value = [&](std::size_t i) { return text_.number(fields[columns_[i]]); };
        const Sensor sensor{{value(0), value(1), value(2)}, {value(3), value(4), value(5)}};
        if (sensor.normal == Vec3{}) text_.reject("the normal is zero, so the sensor faces nowhere");
        sensors_.push_back(sensor);
        for (std::size_t i = 0; i < labels_.size(); ++i) {
            const std::optional<std::size_t> column = label_columns_[i];
            if (column) labels_[i].resize(sensors_.size());
            if (column && *column < fields.size()) labels_[i].back() = to_utf8(fields[*column]);
        }
    }

    TableReader text_;
    std::array<std::size_t, 6> columns_{0, 1, 2, 3, 4, 5};
    std::size_t width_ = 6;
    bool has_header_ = false;
    std::vector<Sensor> sensors_;
    std::array<std::optional<std::size_t>, 2> label_columns_;  // Of the name and of the grid.
    std::array<std::vector<std::string>, 2> labels_;
};

NamedSensors read_honeybee_grids(const std::filesystem::path& file) {
    const io::Json model = io::read_honeybee_model(file);
    NamedSensors all;
    std::string place = "the model";
    try {
        for (const io::Json& grid : io::as_list(io::radiance_property(model, "sensor_grids"))) {
            const std::string& name = io::as_text(io::member(grid, "identifier"));
            place = "grid " + excerpt(name);
            std::size_t number = 0;
            for (const io::Json& sensor : io::as_list(io::member(grid, "sensors"))) {
                all.sensors.push_back(
                    {io::as_point(io::member(sensor, "pos")), io::as_point(io::member(sensor, "dir"))});
                if (all.sensors.back().normal == Vec3{}) throw io::JsonFault("a sensor faces nowhere");
                all.names.push_back(fmt::format("{}:{}", name, ++number));
                all.grids.push_back(name);
            }
        }
    } catch (const io::JsonFault& fault) {
        io::reject(file, "{}: {}", place, fault.what());
    }
    if (all.sensors.empty()) io::reject(file, "it has no sensor grids");
    return all;
}

NamedSensors read_all(const std::filesystem::path& file) {
    if (io::extension_of(file) == ".hbjson") return read_honeybee_grids(file);
    const std::string text = io::read_text(file);
    NamedSensors all = SensorReader(file, text).read();
    if (all.sensors.empty()) io::reject(file, "there are no sensors in it; each line needs x y z nx ny nz");
    return all;
}

}  // namespace

std::vector<Sensor> read_sensors(const std::filesystem::path& file) {
    return read_all(file).sensors;
}

NamedSensors read_named_sensors(const std::filesystem::path& file) {
    NamedSensors all = read_all(file);
    for (std::vector<std::string>* labels : {&all.names, &all.grids}) {
        if (!labels->empty()) labels->resize(all.sensors.size());
    }
    std::ranges::replace(all.grids, "", "other");
    for (std::size_t i = 0; i < all.names.size(); ++i) {
        if (all.names[i].empty()) all.names[i] = sensor_name(i);
    }
    // Each grid may count from one.
    if (repeated_among(all.names) != nullptr) {
        for (std::size_t i = 0; i < all.grids.size(); ++i) all.names[i] = all.grids[i] + '/' + all.names[i];
    }
    if (const std::string* name = repeated_among(all.names))
        io::reject(file, "two sensors are called {}", excerpt(*name));
    return all;
}

}  // namespace nusselt
