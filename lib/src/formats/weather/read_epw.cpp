#include "formats/weather/weather_reader.hpp"

namespace nusselt {

namespace {

using io::WeatherReader;

// From 0, of a record's 35.
enum EpwField : std::size_t {
    epw_year,
    epw_month,
    epw_day,
    epw_hour,
    epw_dew_point = 7,
    epw_global = 13,
    epw_direct,
    epw_diffuse
};

class EpwReader : WeatherReader {
public:
    using WeatherReader::WeatherReader;

    Weather read() {
        read_location();
        read_rest_of_header();
        while (next_fields()) read_record();
        return finish();
    }

private:
    // Commas in the names push the station's number and the four numbers after it along.
    [[nodiscard]] std::size_t extra_name_fields() const {
        constexpr std::size_t latitude = 6;
        std::size_t end = fields_.size();
        while (end > 0 && !value_of(end - 1)) --end;
        if (end <= latitude + 4 || (value_of(latitude) && fields_[latitude].find('.') != std::string::npos))
            return 0;
        const bool follows_text = !value_of(end - 5) || !value_of(end - 6);
        if (!follows_text)
            reader_.reject(
                "it has {} fields, where LOCATION has 10; put a name with a comma in quotes, and write "
                "decimals with a point",
                fields_.size());
        return end - latitude - 4;
    }

    void read_location() {
        if (!next_fields() || lower_case(fields_[0]) != "location")
            io::reject(file_, "an EPW file begins with LOCATION, and this does not");
        Location& location = weather_.location;
        const std::size_t extra = extra_name_fields();
        location.latitude = number(6 + extra, "latitude", -90, 90);
        location.longitude = number(7 + extra, "longitude", -180, 180);
        location.time_zone = number(8 + extra, "time zone", -14, 14);
        location.name = to_utf8(fields_[1]);
        if (extra > 0)
            warn(fmt::format(
                "line {}: LOCATION has {} fields for 10, so the place is taken from its last numbers: {}, {}",
                reader_.line_number(), fields_.size(), location.latitude, location.longitude));
    }

    // Such as: Irradiance Time Offset (h):-0.8239
    void read_time_offset() {
        const std::string line = lower_case(reader_.rest());
        const std::size_t start = line.find("irradiance time offset");
        if (start == std::string::npos) return;
        const std::string_view rest =
            std::string_view(line).substr(std::min(line.find_first_of("-0123456789", start), line.size()));
        stated_time_offset_ = io::to_number(rest.substr(0, rest.find_first_not_of("-.0123456789")));
        if (!options_.time_offset && !options_.takes_files_time_offset)
            warn(
                "a comment gives an irradiance time offset, which is not applied; --time-offset file applies "
                "it");
    }

    void read_rest_of_header() {
        while (next_fields() && !io::to_number(fields_[0])) {
            read_time_offset();
            if (!lower_case(fields_[0]).starts_with("data period")) continue;
            per_hour_ = whole(2, "number of records in an hour", 1, 60);
            part_ = per_hour_ - 1;
            return;
        }
        reader_.reject("the header ends without DATA PERIODS");
    }

    // Older files have two digits.
    [[nodiscard]] int read_year() const {
        const int year = whole(epw_year, "year", 0, 9999);
        if (year >= 100) return year;
        return year + (year < 50 ? 2000 : 1900);
    }

    // The minute is passed over, since files differ on whether it begins or ends a step.
    LocalTime read_time() {
        return middle_of({read_year(), whole(epw_month, "month", 1, 12), whole(epw_day, "day", 1, 31)},
                         whole(epw_hour, "hour", 1, 24));
    }

    void read_record() {
        WeatherStep step{read_time(), 1.0 / per_hour_};
        // A field that is cut short would pass for a smaller number.
        const std::string_view line = reader_.rest();
        const auto commas = static_cast<std::size_t>(std::count(line.begin(), line.end(), separator_));
        // A spreadsheet fills each line to the length of the longest.
        if (commas <= epw_diffuse || fields_.size() > 36)
            reader_.reject("it has {} fields, where a record has 35", commas + 1);
        fields_.resize(commas + 1);
        const std::optional<double> global = radiation(epw_global, "global horizontal radiation");
        const std::optional<double> direct = radiation(epw_direct, "direct normal radiation");
        step.dew_point = dew_point(epw_dew_point);
        add(step, global, direct, radiation(epw_diffuse, "diffuse horizontal radiation"));
    }
};

}  // namespace

Weather io::read_epw_text(const std::filesystem::path& file, std::string_view text,
                          const WeatherOptions& options) {
    return EpwReader(file, text, options).read();
}

Weather read_epw(const std::filesystem::path& file) {
    return io::read_epw_text(file, io::read_text(file), {});
}

}  // namespace nusselt
