#pragma once

#include <nusselt/weather.hpp>

#include <chrono>

namespace nusselt::solar {

/// 29 February is a day whatever the year, since a typical year is pieced together from many.
inline bool is_day(int month, int day) {
    return month >= 1 && month <= 12 && day >= 1 && day <= 31 && (std::chrono::month(month) / day).ok();
}

/// Since 1970. A day past the end of its month runs on into the next.
inline int day_number(int year, int month, int day) {
    return static_cast<int>(
        std::chrono::sys_days(std::chrono::year(year) / month / day).time_since_epoch().count());
}

inline int day_of_year(const LocalTime& time) {
    return day_number(time.year, time.month, time.day) - day_number(time.year, 1, 0);
}

/// These throw Error (bad_input).
void check(const Location& location);
void check(const Weather& weather);

bool is_during(const LocalTime& time, const Period& period);

/// Such as 2021-06-21T12:30:00.
std::string text_of(const LocalTime& time);

}  // namespace nusselt::solar
