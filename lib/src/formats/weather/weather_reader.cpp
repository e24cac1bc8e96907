#include "formats/weather/weather_reader.hpp"

#include "formats/text/numerals.hpp"
#include "physics/solar/calendar.hpp"

#include <glm/trigonometric.hpp>

#include <cmath>

namespace nusselt::io {

namespace {

constexpr double max_time_offset = 12;
constexpr double missing_radiation = 9999;
constexpr double max_sunlight = 1500;

// Erbs, Klein and Duffie (1982).
double diffuse_share(double clearness) {
    const double k = clearness;
    if (k <= 0.22) return 1 - 0.09 * k;
    return k > 0.8 ? 0.165 : 0.9511 + k * (-0.1604 + k * (4.388 + k * (-16.638 + k * 12.336)));
}

void derive(double global, double rise, std::optional<double>& direct, std::optional<double>& diffuse) {
    // Under three degrees, dividing by the sun's height would blow up any error.
    const bool is_low = rise < 0.05;
    if (!direct && !diffuse) diffuse = is_low ? global : global * diffuse_share(global / (1367 * rise));
    if (!diffuse) diffuse = std::max(global - *direct * std::max(rise, 0.0), 0.0);
    if (!direct) direct = is_low ? 0 : std::clamp((global - *diffuse) / rise, 0.0, max_sunlight);
}

LocalTime later_by(const LocalTime& time, double hours) {
    const double hour = time.hour + hours;
    if (hour >= 0 && hour <= 24) return {time.year, time.month, time.day, hour};
    const int days = hour < 0 ? -1 : 1;
    const std::chrono::year_month_day day(
        std::chrono::sys_days(std::chrono::days(solar::day_number(time.year, time.month, time.day) + days)));
    return {static_cast<int>(day.year()), static_cast<int>(static_cast<unsigned>(day.month())),
            static_cast<int>(static_cast<unsigned>(day.day())), hour - 24 * days};
}

}  // namespace

bool WeatherReader::next_fields() {
    while (reader_.next_line()) {
        // A spreadsheet saves it with the separator of its own country.
        const std::string_view line = reader_.rest();
        if (const std::size_t first = line.find_first_of(",;\t"); separator_ == 0 && first < line.size())
            separator_ = line[first];
        fields_ = io::split_fields(line, separator_ == 0 ? ',' : separator_);
        if (!fields_.empty()) return true;
    }
    return false;
}

std::optional<double> WeatherReader::value_of(std::size_t field) const {
    const std::string& text = fields_[field];
    if (separator_ == ',' || text.find(',') == std::string::npos) return io::to_number(text);
    return io::to_number(io::plain_numeral(text, ',').value_or(text));
}

double WeatherReader::number(std::size_t field, std::string_view name, double low, double high) const {
    if (field >= fields_.size()) reader_.reject("it ends before field {}, the {}", field + 1, name);
    const std::optional<double> value = value_of(field);
    if (!value || !(*value >= low && *value <= high))
        reader_.reject("field {}, the {}, must be from {} to {}, not {}", field + 1, name, low, high,
                       excerpt(fields_[field]));
    return *value;
}

int WeatherReader::whole(std::size_t field, std::string_view name, int low, int high) const {
    const double value = number(field, name, low, high);
    if (value != std::floor(value))
        reader_.reject("field {}, the {}, must be whole, not {}", field + 1, name, value);
    return static_cast<int>(value);
}

std::optional<double> WeatherReader::radiation(std::size_t field, std::string_view name) {
    if (fields_[field].empty()) return {};
    const double value = number(field, name, -1e9, 1e9);
    // Instruments read a little below zero at night, and some files mark gaps with -999.
    if (value >= missing_radiation || value < -50) return {};
    if (value > 2 * max_sunlight)
        reader_.reject("field {}, the {}, is {} W/m2, more than the sun gives", field + 1, name, value);
    return std::max(value, 0.0);
}

std::optional<double> WeatherReader::dew_point(std::size_t field) const {
    const std::optional<double> value = field < fields_.size() ? value_of(field) : std::nullopt;
    return value && std::abs(*value) <= 70 ? value : std::nullopt;
}

LocalTime WeatherReader::middle_of(const LocalTime& day, int hour) {
    if (!solar::is_day(day.month, day.day)) reader_.reject("month {} has no day {}", day.month, day.day);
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
void WeatherReader::check_order(int place, int year) {
    constexpr int end_of_february = 59 * 24;
    if (place == place_ % (366 * 24) + 1 || (place_ == end_of_february && place == place_ + 25)) return;
    if (place <= place_ && year <= weather_.steps.back().middle.year)
        reader_.reject("its time is not after the last record's, with {} in an hour",
                       counted(per_hour_, "record"));
    note("after a gap in time");
}

void WeatherReader::add(WeatherStep step, std::optional<double> global, std::optional<double> direct,
                        std::optional<double> diffuse) {
    if (options_.takes_files_time_offset && !stated_time_offset_) reject(file_, "it gives no time offset");
    if (const auto offset = options_.takes_files_time_offset ? stated_time_offset_ : options_.time_offset) {
        if (!(std::abs(*offset) <= max_time_offset))
            reject(file_, "a time offset must be from -12 to 12 hours, not {}", *offset);
        step.middle = later_by(step.middle, *offset + step.hours / 2);
    }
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

void WeatherReader::warn(std::string_view text) {
    weather_.warnings.push_back(fmt::format("{}: {}", file_.string(), text));
}

Weather WeatherReader::finish() {
    if (weather_.steps.empty()) reject(file_, "it has no records");
    if (part_ + 1 != per_hour_)
        reader_.reject("the last hour has {} of its {} records", part_ + 1, per_hour_);
    if (2 * unknown_steps_ > daytime_steps_) reject(file_, "most of its daytime records have no radiation");
    const Location& location = weather_.location;
    if (std::abs(std::remainder(location.longitude / 15 - location.time_zone, 24)) > 3.5)
        warn(fmt::format("time zone {} lies far from longitude {}; is a sign wrong?", location.time_zone,
                         location.longitude));
    for (const auto& [oddity, lines] : oddities_)
        warn(fmt::format("{} {}, the first on line {}", counted(lines.size(), "record"), oddity, lines[0]));
    if (global_sum_ > 0 && std::abs(sum_of_parts_ / global_sum_ - 1) > 0.05) {
        warn(
            fmt::format("its direct and diffuse radiation come to {:.0f}% of its global; check them, the "
                        "place and the time zone",
                        100 * sum_of_parts_ / global_sum_));
    }
    const std::size_t hours = weather_.steps.size() / per_hour_;
    if (hours != 8760 && hours != 8784)
        warn(fmt::format("it has {}, not a year; sums are over those", counted(hours, "hour")));
    return std::move(weather_);
}

}  // namespace nusselt::io
