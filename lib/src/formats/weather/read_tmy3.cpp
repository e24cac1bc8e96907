// NREL's third typical years: a line for the station, one of headings, and one for each hour.
#include "formats/weather/weather_reader.hpp"

namespace nusselt::io {

namespace {

class Tmy3Reader : WeatherReader {
public:
    using WeatherReader::WeatherReader;

    Weather read() {
        if (!find_station())
            reject(
                file_,
                "it begins neither with LOCATION, as EPW does, nor with the seven fields of a TMY3 station");
        weather_.location = {number(4, "latitude", -90, 90), number(5, "longitude", -180, 180),
                             number(3, "time zone", -14, 14), to_utf8(fields_[1])};
        if (!next_fields()) reject(file_, "it has no headings");
        const std::size_t date = needed_column("date");
        const std::size_t time = needed_column("time");
        const std::array radiations{needed_column("ghi"), needed_column("dni"), needed_column("dhi")};
        const std::size_t dew = column("dew-point");
        const std::size_t least = std::max({date, time, std::ranges::max(radiations)}) + 1;
        while (next_fields()) {
            if (fields_.size() < least)
                reader_.reject("it has {} fields, where {} are needed", fields_.size(), least);
            const LocalTime middle = read_time(fields_[date], fields_[time]);
            add({.middle = middle, .dew_point = dew_point(dew)}, radiation(radiations[0], "GHI"),
                radiation(radiations[1], "DNI"), radiation(radiations[2], "DHI"));
        }
        return finish();
    }

private:
    // A title may stand above it, with separators of its own.
    bool find_station() {
        constexpr int max_title_lines = 20;
        for (int line = 0; line <= max_title_lines && next_fields(); ++line) {
            if (fields_.size() >= 6 && value_of(4)) return true;
            separator_ = 0;
        }
        return false;
    }

    // Such as "GHI (W/m^2)", and not "GHI source".
    [[nodiscard]] std::size_t column(std::string_view name) const {
        const auto is_it = [&](const std::string& heading) {
            return trim(lower_case(heading.substr(0, heading.find('(')))) == name;
        };
        const auto found = std::ranges::find_if(fields_, is_it);
        return found == fields_.end() ? std::string::npos : found - fields_.begin();
    }

    [[nodiscard]] std::size_t needed_column(std::string_view name) const {
        if (column(name) == std::string::npos)
            reader_.reject("TMY3 has a heading {}, and this does not", name);
        return column(name);
    }

    [[nodiscard]] std::vector<int> numbers_in(const std::string& text, char separator) const {
        std::vector<int> numbers;
        for (const std::string& part : split_fields(text, separator))
            numbers.push_back(static_cast<int>(std::clamp<std::int64_t>(reader_.integer(part), -1, 10'000)));
        return numbers;
    }

    // A spreadsheet may respell the date, and write 24:00 as 00:00 of the same day.
    LocalTime read_time(const std::string& date, const std::string& time) {
        const std::size_t mark = date.find_first_of("/-.");
        const std::vector<int> parts = numbers_in(date, mark == std::string::npos ? '/' : date[mark]);
        const std::vector<int> clock = numbers_in(time, ':');
        if (parts.size() != 3 || clock.empty() || clock[0] < 0 || clock[0] > 24 ||
            (clock.size() > 1 && clock[1] != 0))
            reader_.reject("{} at {} is not a whole hour of MM/DD/YYYY", excerpt(date), excerpt(time));
        LocalTime day = mark == 4           ? LocalTime{parts[0], parts[1], parts[2]}
                        : date[mark] == '.' ? LocalTime{parts[2], parts[1], parts[0]}
                                            : LocalTime{parts[2], parts[0], parts[1]};
        if (day.year < 0 || day.year > 9999) reader_.reject("{} has no year", excerpt(date));
        if (day.year < 100) day.year += day.year < 50 ? 2000 : 1900;
        return middle_of(day, clock[0] == 0 ? 24 : clock[0]);
    }
};

}  // namespace

Weather read_tmy3(const std::filesystem::path& file, std::string_view text, const WeatherOptions& options) {
    return Tmy3Reader(file, text, options).read();
}

}  // namespace nusselt::io
