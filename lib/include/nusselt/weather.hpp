#pragma once

#include <nusselt/export.h>
#include <nusselt/error.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace nusselt {

struct Location {
    double latitude = 0;   ///< Degrees north.
    double longitude = 0;  ///< Degrees east.
    double time_zone = 0;  ///< Hours ahead of UTC.
    std::string name{};
};

/// Local standard time, with no daylight saving.
struct LocalTime {
    int year = 2001;
    int month = 1;
    int day = 1;
    double hour = 12;  ///< From 0 to 24.
};

/// Where the sun stands, in degrees: clockwise from north, and above the horizon.
struct SunPosition {
    double azimuth = 160;
    double altitude = 60;
};

/// Without refraction. It is good to 0.02 degrees from 1900 to 2100.
[[nodiscard]] NUSSELT_API SunPosition sun_position(const Location& location, const LocalTime& time);

struct WeatherStep {
    LocalTime middle{};
    double hours = 1;
    double direct_normal = 0;  ///< This and the next are means over the step, in W/m².
    double diffuse_horizontal = 0;
    std::optional<double> dew_point{};  ///< In °C, for the luminous efficacy. Unset: 11.
};

struct Weather {
    Location location{};
    std::vector<WeatherStep> steps{};
    std::vector<std::string> warnings{};  ///< Every Report repeats them.
};

/// Reads an EnergyPlus weather file. Throws Error (bad_input) with the line.
[[nodiscard]] NUSSELT_API Weather read_epw(const std::filesystem::path& file);

struct WeatherOptions {
    /// When a record's radiation was measured, in hours after the end of its step; -0.5 is the middle of an
    /// hour. Unset: the middle.
    std::optional<double> time_offset{};
    bool takes_files_time_offset = false;  ///< From a comment, as PVGIS writes it. The file must have one.
};

/// The same for EPW, Radiance's .wea, or a TMY3 table.
[[nodiscard]] NUSSELT_API Weather read_weather(const std::filesystem::path& file,
                                               const WeatherOptions& options = {});

/// Certain hours of certain days. Both days count. Days may run over New Year, and hours over midnight.
struct Period {
    int first_month = 1;
    int first_day = 1;
    int last_month = 12;
    int last_day = 31;
    double first_hour = 0;
    double end_hour = 24;
};

/// The steps whose middles lie in the period. Throws Error (bad_input) if there is none.
[[nodiscard]] NUSSELT_API Weather during(const Weather& weather, const Period& period);

}  // namespace nusselt
