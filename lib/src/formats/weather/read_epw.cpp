#include "base/input_file.hpp"
#include "base/text.hpp"
#include "formats/text/table_reader.hpp"
#include "formats/text/text_reader.hpp"
#include "physics/solar/calendar.hpp"

#include <glm/trigonometric.hpp>

#include <cmath>
#include <map>

namespace nusselt {

namespace {

// From 0, of a record's 35.
enum EpwField : std::size_t {
    epw_year,
    epw_month,
    epw_day,
    epw_hour,
    epw_global = 13,
    epw_direct,
    epw_diffuse
};

constexpr double epw_missing = 9999;
constexpr double max_sunlight = 1500;

// Erbs, Klein and Duffie (1982).
double diffuse_share(double clearness) {
    const double k = clearness;
    if (k <= 0.22) return 1 - 0.09 * k;
    return k > 0.8 ? 0.165 : 0.9511 + k * (-0.1604 + k * (4.388 + k * (-16.638 + k * 12.336)));
}

class EpwReader {
public:
    explicit EpwReader(const std::filesystem::path& file)
        : file_(file), text_(io::read_text(file)), reader_(file, text_) {}

    Weather read() {
        read_location();
        read_rest_of_header();
        while (next_fields()) read_record();
        if (weather_.steps.empty()) io::reject(file_, "it has no records");
        if (part_ + 1 != per_hour_)
            reader_.reject("the last hour has {} of its {} records", part_ + 1, per_hour_);
        if (2 * unknown_steps_ > daytime_steps_)
            io::reject(file_, "most of its daytime records have no radiation");
        sum_up();
        return std::move(weather_);
    }

private:
    bool next_fields() {
        while (reader_.next_line()) {
            fields_ = io::split_fields(reader_.rest(), ',');
            if (!fields_.empty()) return true;
        }
        return false;
    }

    [[nodiscard]] double number(std::size_t field, std::string_view name, double low, double high) const {
        if (field >= fields_.size()) reader_.reject("it ends before field {}, the {}", field + 1, name);
        const std::optional<double> value = io::to_number(fields_[field]);
        if (!value || !(*value >= low && *value <= high))
            reader_.reject("field {}, the {}, must be from {} to {}, not {}", field + 1, name, low, high,
                           excerpt(fields_[field]));
        return *value;
    }

    [[nodiscard]] int whole(std::size_t field, std::string_view name, int low, int high) const {
        const double value = number(field, name, low, high);
        if (value != std::floor(value))
            reader_.reject("field {}, the {}, must be whole, not {}", field + 1, name, value);
        return static_cast<int>(value);
    }

    void read_location() {
        if (!next_fields() || lower_case(fields_[0]) != "location")
            io::reject(file_, "an EPW file begins with LOCATION, and this does not");
        Location& location = weather_.location;
        location.latitude = number(6, "latitude", -90, 90);
        location.longitude = number(7, "longitude", -180, 180);
        location.time_zone = number(8, "time zone", -14, 14);
        location.name = to_utf8(fields_[1]);
        if (std::abs(std::remainder(location.longitude / 15 - location.time_zone, 24)) > 3.5)
            warn(fmt::format("time zone {} lies far from longitude {}; is a sign wrong?", location.time_zone,
                             location.longitude));
    }

    void read_rest_of_header() {
        while (next_fields() && !io::to_number(fields_[0])) {
            if (lower_case(reader_.rest()).find("irradiance time offset") != std::string::npos)
                warn("a comment gives an irradiance time offset, which is not applied");
            if (!lower_case(fields_[0]).starts_with("data period")) continue;
            per_hour_ = whole(2, "number of records in an hour", 1, 60);
            part_ = per_hour_ - 1;
            return;
        }
        reader_.reject("the header ends without DATA PERIODS");
    }

    // The minute is passed over, since files differ on whether it begins or ends a step.
    LocalTime read_time() {
        const LocalTime day{whole(epw_year, "year", 0, 9999), whole(epw_month, "month", 1, 12),
                            whole(epw_day, "day", 1, 31)};
        if (!solar::is_day(day.month, day.day)) reader_.reject("month {} has no day {}", day.month, day.day);
        const int hour = whole(epw_hour, "hour", 1, 24);
        const int place =
            24 * (solar::day_number(2000, day.month, day.day) - solar::day_number(2000, 1, 1)) + hour;
        part_ = (part_ + 1) % per_hour_;
        if (part_ > 0 && place != place_)
            reader_.reject("the hour before has {} of its {} records", part_, per_hour_);
        if (part_ == 0 && !weather_.steps.empty()) check_order(place, day.year);
        place_ = place;
        return {day.year, day.month, day.day, hour - 1 + (part_ + 0.5) / per_hour_};
    }

    // `place` counts the hours of a leap year from 1.
    void check_order(int place, int year) {
        constexpr int end_of_february = 59 * 24;
        if (place == place_ % (366 * 24) + 1 || (place_ == end_of_february && place == place_ + 25)) return;
        if (place <= place_ && year <= weather_.steps.back().middle.year)
            reader_.reject("its time is not after the last record's, with {} in an hour",
                           counted(per_hour_, "record"));
        note("after a gap in time");
    }

    std::optional<double> radiation(std::size_t field, std::string_view name) {
        if (fields_[field].empty()) return {};
        const double value = number(field, name, -1e9, 1e9);
        // Instruments read a little below zero at night, and some files mark gaps with -999.
        if (value >= epw_missing || value < -50) return {};
        if (value > 2 * max_sunlight)
            reader_.reject("field {}, the {}, is {} W/m2, more than the sun gives", field + 1, name, value);
        return std::max(value, 0.0);
    }

    void read_record() {
        WeatherStep step{read_time(), 1.0 / per_hour_};
        // A field that is cut short would pass for a smaller number.
        const std::string_view line = reader_.rest();
        const auto commas = static_cast<std::size_t>(std::count(line.begin(), line.end(), ','));
        if (commas <= epw_diffuse || commas > 35)
            reader_.reject("it has {} fields, where a record has 35", commas + 1);
        fields_.resize(commas + 1);
        const std::optional<double> global = radiation(epw_global, "global horizontal radiation");
        std::optional<double> direct = radiation(epw_direct, "direct normal radiation");
        std::optional<double> diffuse = radiation(epw_diffuse, "diffuse horizontal radiation");

        const double rise = std::sin(glm::radians(sun_position(weather_.location, step.middle).altitude));
        daytime_steps_ += rise > 0 ? 1 : 0;
        if ((!direct || !diffuse) && global) {
            if (*global > 0) note("with direct or diffuse radiation missing, and found from the global");
            derive(*global, rise, direct, diffuse);
        } else if ((!direct || !diffuse) && rise > 0) {
            note("with radiation missing by day, and counted as zero");
            ++unknown_steps_;
        }
        step.direct_normal = direct.value_or(0);
        step.diffuse_horizontal = diffuse.value_or(0);
        weather_.steps.push_back(step);
        global_sum_ += global.value_or(0);
        sum_of_parts_ += global ? step.diffuse_horizontal + step.direct_normal * std::max(rise, 0.0) : 0;
    }

    static void derive(double global, double rise, std::optional<double>& direct,
                       std::optional<double>& diffuse) {
        // Under three degrees, dividing by the sun's height would blow up any error.
        const bool is_low = rise < 0.05;
        if (!direct && !diffuse) diffuse = is_low ? global : global * diffuse_share(global / (1367 * rise));
        if (!diffuse) diffuse = std::max(global - *direct * std::max(rise, 0.0), 0.0);
        if (!direct) direct = is_low ? 0 : std::clamp((global - *diffuse) / rise, 0.0, max_sunlight);
    }

    void note(std::string_view oddity) { oddities_[oddity].push_back(reader_.line_number()); }
    void warn(std::string_view text) {
        weather_.warnings.push_back(fmt::format("{}: {}", file_.string(), text));
    }

    void sum_up() {
        for (const auto& [oddity, lines] : oddities_)
            warn(fmt::format("{} {}, the first on line {}", counted(lines.size(), "record"), oddity,
                             lines[0]));
        if (global_sum_ > 0 && std::abs(sum_of_parts_ / global_sum_ - 1) > 0.05) {
            warn(
                fmt::format("its direct and diffuse radiation come to {:.0f}% of its global; check them, the "
                            "place and the time zone",
                            100 * sum_of_parts_ / global_sum_));
        }
        const std::size_t hours = weather_.steps.size() / per_hour_;
        if (hours != 8760 && hours != 8784)
            warn(fmt::format("it has {}, not a year; sums are over those", counted(hours, "hour")));
    }

    std::filesystem::path file_;
    std::string text_;
    io::TextReader reader_;
    io::Fields fields_;
    Weather weather_;
    int per_hour_ = 1;
    int part_ = 0;  // Of its hour, for the last record.
    int place_ = 0;
    double global_sum_ = 0;
    double sum_of_parts_ = 0;
    std::size_t daytime_steps_ = 0;
    std::size_t unknown_steps_ = 0;
    std::map<std::string_view, std::vector<std::size_t>> oddities_;
};

}  // namespace

Weather read_epw(const std::filesystem::path& file) {
    return EpwReader(file).read();
}

}  // namespace nusselt
