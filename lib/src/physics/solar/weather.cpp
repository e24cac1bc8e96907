#include "base/fail.hpp"
#include "physics/solar/calendar.hpp"

#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

namespace nusselt {

namespace {

void check_time(const LocalTime& time) {
    if (time.year < 0 || time.year > 9999 || !solar::is_day(time.month, time.day) ||
        !(time.hour >= 0 && time.hour <= 24))
        fail(ErrorCode::bad_input, "there is no hour {} of {}-{}-{}", time.hour, time.year, time.month,
             time.day);
}

}  // namespace

void solar::check(const Location& location) {
    if (!(std::abs(location.latitude) <= 90 && std::abs(location.longitude) <= 180 &&
          std::abs(location.time_zone) <= 14)) {
        fail(ErrorCode::bad_input, "there is no place at latitude {} and longitude {} in time zone {}",
             location.latitude, location.longitude, location.time_zone);
    }
}

void solar::check(const Weather& weather) {
    check(weather.location);
    for (const WeatherStep& step : weather.steps) {
        check_time(step.middle);
        if (step.dew_point && !(std::abs(*step.dew_point) <= 100))
            fail(ErrorCode::bad_input, "the step at {} cannot have a dew point of {} degrees Celsius",
                 text_of(step.middle), *step.dew_point);
        const auto is_light = [](double value) { return value >= 0 && value < 1e9; };
        if (!is_light(step.direct_normal) || !is_light(step.diffuse_horizontal) ||
            !(step.hours > 0 && step.hours < 1e6)) {
            fail(ErrorCode::bad_input, "the step at {} cannot have {} and {} W/m2 for {} hours",
                 text_of(step.middle), step.direct_normal, step.diffuse_horizontal, step.hours);
        }
    }
}

std::string solar::text_of(const LocalTime& time) {
    const long seconds = std::lround(time.hour * 3600);
    return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", time.year, time.month, time.day, seconds / 3600,
                       seconds / 60 % 60, seconds % 60);
}

// Meeus, Astronomical Algorithms (1998), chapters 12 and 25.
SunPosition sun_position(const Location& location, const LocalTime& time) {
    solar::check(location);
    check_time(time);
    using glm::radians;
    const double days = solar::day_number(time.year, time.month, time.day) - solar::day_number(2000, 1, 1) +
                        (time.hour - location.time_zone - 12) / 24;
    const double centuries = days / 36525;
    const double anomaly = radians(357.52911 + 35999.05029 * centuries);
    const double node = radians(125.04 - 1934.136 * centuries);
    const double nutation = -0.00478 * std::sin(node);
    const double longitude = radians(280.46646 + 36000.76983 * centuries - 0.00569 + nutation +
                                     (1.914602 - 0.004817 * centuries) * std::sin(anomaly) +
                                     0.019993 * std::sin(2 * anomaly) + 0.000289 * std::sin(3 * anomaly));
    const double tilt = radians(23.439291 - 0.0130042 * centuries + 0.00256 * std::cos(node));
    const double declination = std::asin(std::sin(tilt) * std::sin(longitude));
    const double hour_angle =
        radians(280.46061837 + 360.98564736629 * days + nutation * std::cos(tilt) + location.longitude) -
        std::atan2(std::cos(tilt) * std::sin(longitude), std::cos(longitude));

    const double latitude = radians(location.latitude);
    const double in_meridian = std::cos(declination) * std::cos(hour_angle);
    const double east = -std::cos(declination) * std::sin(hour_angle);
    const double north = std::cos(latitude) * std::sin(declination) - std::sin(latitude) * in_meridian;
    const double up = std::sin(latitude) * std::sin(declination) + std::cos(latitude) * in_meridian;
    const double parallax = 0.00244 * std::hypot(east, north);
    return {std::fmod(glm::degrees(std::atan2(east, north)) + 360, 360),
            glm::degrees(std::atan2(up, std::hypot(east, north))) - parallax};
}

bool solar::is_during(const LocalTime& time, const Period& period) {
    const auto is_within = [](double value, double first, double end) {
        return first < end ? value >= first && value < end : value >= first || value < end;
    };
    return is_within(time.hour, period.first_hour, period.end_hour) &&
           is_within(32.0 * time.month + time.day, 32 * period.first_month + period.first_day,
                     32 * period.last_month + period.last_day + 1);
}

Weather during(const Weather& weather, const Period& period) {
    const std::string name =
        fmt::format("{:02}-{:02} to {:02}-{:02}, hours {} to {}", period.first_month, period.first_day,
                    period.last_month, period.last_day, period.first_hour, period.end_hour);
    const auto is_hour = [](double hour) { return hour >= 0 && hour <= 24; };
    if (!solar::is_day(period.first_month, period.first_day) ||
        !solar::is_day(period.last_month, period.last_day) || !is_hour(period.first_hour) ||
        !is_hour(period.end_hour) || period.first_hour == period.end_hour)
        fail(ErrorCode::bad_input, "{} is no period", name);

    Weather part = weather;
    std::erase_if(part.steps,
                  [&](const WeatherStep& step) { return !solar::is_during(step.middle, period); });
    if (part.steps.empty()) fail(ErrorCode::bad_input, "the weather has no step from {}", name);
    return part;
}

}  // namespace nusselt
