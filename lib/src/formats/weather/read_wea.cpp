// The weather of Radiance and Daysim. Its longitude and time zone are in degrees west. Each record has a
// month, a day, the hour at which its sun stands, and the direct normal and diffuse radiation.
#include "formats/weather/weather_reader.hpp"

#include "physics/solar/calendar.hpp"

#include <cmath>

namespace nusselt::io {

namespace {

class WeaReader : WeatherReader {
public:
    using WeatherReader::WeatherReader;

    Weather read() {
        separator_ = ' ';
        std::map<std::string, double> header;
        bool has_record = false;
        while (!has_record && next_fields()) {
            has_record = value_of(0).has_value();
            const std::string key = lower_case(fields_[0]);
            if (key == "place") weather_.location.name = to_utf8(trim(reader_.rest().substr(key.size())));
            for (const auto& [name, most] :
                 {std::pair("latitude", 90), {"longitude", 180}, {"time_zone", 210}}) {
                if (key == name) header[key] = number(1, name, -most, most);
            }
            if (key == "weather_data_file_units" && number(1, "unit", 0, 9) != 1)
                reader_.reject("only the units 1 are read: direct normal and diffuse horizontal irradiance");
        }
        if (header.size() < 3) reject(file_, "its header needs latitude, longitude and time_zone");
        weather_.location = {header["latitude"], 0 - header["longitude"], 0 - header["time_zone"] / 15,
                             weather_.location.name};

        const double hours = has_record ? shortest_step() : 1;
        for (; has_record; has_record = next_fields())
            add({read_time(), hours}, {}, radiation(3, "direct normal radiation"),
                radiation(4, "diffuse radiation"));
        per_hour_ = static_cast<int>(std::lround(1 / hours));
        part_ = per_hour_ - 1;
        return finish();
    }

private:
    [[nodiscard]] LocalTime read_time() const {
        if (fields_.size() != 5) reader_.reject("it has {} fields, where a record has 5", fields_.size());
        const LocalTime time{2001, whole(0, "month", 1, 12), whole(1, "day", 1, 31),
                             number(2, "hour", 0, 24)};
        if (!solar::is_day(time.month, time.day))
            reader_.reject("month {} has no day {}", time.month, time.day);
        return time;
    }

    // Nights are often left out, so it is the least gap between records, up to an hour. It looks at all of
    // them.
    double shortest_step() {
        const auto [start, first] = std::pair(reader_, fields_);
        double shortest = 1;
        const auto hours_into_year = [&] {
            const LocalTime time = read_time();
            return 24 * solar::day_of_year({2000, time.month, time.day}) + time.hour;
        };
        for (double last = hours_into_year(); next_fields();) {
            const double now = hours_into_year();
            const double gap = now - std::exchange(last, now);
            if (gap < 0.016 && gap > -180 * 24)
                reader_.reject("its time is not a minute or more after the last record's");
            if (gap > 0) shortest = std::min(shortest, gap);
        }
        std::tie(reader_, fields_) = std::pair(start, first);
        return 1 / std::round(1 / shortest);
    }
};

}  // namespace

Weather read_wea(const std::filesystem::path& file, std::string_view text, const WeatherOptions& options) {
    return WeaReader(file, text, options).read();
}

}  // namespace nusselt::io
