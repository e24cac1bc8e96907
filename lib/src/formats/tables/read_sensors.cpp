// Sensor files, as Radiance and as spreadsheets write them.
#include <nusselt/files.hpp>

#include "base/text.hpp"
#include "formats/text/table_reader.hpp"

#include <algorithm>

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

    std::vector<Sensor> read() {
        while (text_.next_line()) {
            const std::string_view line = without_comment(text_.rest());
            if (line.find_first_not_of(" \t,;|\"") == std::string_view::npos) continue;
            const Fields fields =
                text_.split_by_trial(line, TableReader::Blanks::may_separate,
                                     [](const Fields& trial) { return trial.size() >= column_names.size(); });
            if (!read_header(fields) && !is_title(fields)) read_sensor(fields);
        }
        return std::move(sensors_);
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
        width_ = fields.size();
        has_header_ = true;
        return true;
    }

    // Only what is mostly words can be a title: a sensor with a slip in it must not be passed over.
    [[nodiscard]] bool is_title(const Fields& fields) const {
        const auto numbers = std::count_if(fields.begin(), fields.end(), TableReader::is_number);
        return sensors_.empty() && !has_header_ && 2 * numbers < std::ssize(fields);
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
    }

    TableReader text_;
    std::array<std::size_t, 6> columns_{0, 1, 2, 3, 4, 5};
    std::size_t width_ = 6;
    bool has_header_ = false;
    std::vector<Sensor> sensors_;
};

}  // namespace

std::vector<Sensor> read_sensors(const std::filesystem::path& file) {
    const std::string text = io::read_text(file);
    std::vector<Sensor> sensors = SensorReader(file, text).read();
    if (sensors.empty()) io::reject(file, "there are no sensors in it; each line needs x y z nx ny nz");
    return sensors;
}

}  // namespace nusselt
