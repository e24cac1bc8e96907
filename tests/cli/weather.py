"""Made-up weather files, and the sun by another method than the library's."""

import datetime

import numpy as np

LATITUDE, LONGITUDE, ZONE = 47.4, 8.5, 1


def header(per_hour=1):
    return [f"LOCATION,Testville,-,CHE,made up,0,{LATITUDE},{LONGITUDE},{ZONE},400", "DESIGN CONDITIONS,0",
            "TYPICAL/EXTREME PERIODS,0", "GROUND TEMPERATURES,0", "HOLIDAYS/DAYLIGHT SAVINGS,No,0,0,0",
            "COMMENTS 1,", "COMMENTS 2,", f"DATA PERIODS,1,{per_hour},Data,Sunday, 1/ 1,12/31"]


def record(start, radiation, minute=0):
    """`radiation` is global, direct and diffuse."""
    fields = [start.year, start.month, start.day, start.hour + 1, minute, "?"] + [0] * 7 + list(radiation) + [0] * 19
    return ",".join(map(str, fields))


def hours(first=(2021, 6, 21), days=1):
    return [datetime.datetime(*first) + datetime.timedelta(hours=i) for i in range(24 * days)]


def sun(time):
    """East, north and up, by the Astronomical Almanac's short formula."""
    days = (time - datetime.datetime(2000, 1, 1, 12)).total_seconds() / 86400 - ZONE / 24
    anomaly = np.radians(357.528 + 0.9856003 * days)
    longitude = np.radians(280.460 + 0.9856474 * days + 1.915 * np.sin(anomaly) + 0.020 * np.sin(2 * anomaly))
    tilt, latitude = np.radians(23.439 - 4e-7 * days), np.radians(LATITUDE)
    turn = np.radians(15 * (18.697374558 + 24.06570982441908 * days) + LONGITUDE)
    star = np.array([np.cos(longitude), np.cos(tilt) * np.sin(longitude), np.sin(tilt) * np.sin(longitude)])
    up = np.array([np.cos(latitude) * np.cos(turn), np.cos(latitude) * np.sin(turn), np.sin(latitude)])
    east = np.array([-np.sin(turn), np.cos(turn), 0])
    return np.array([east, np.cross(up, east), up]) @ star


def middle(start, minutes=30):
    return sun(start + datetime.timedelta(minutes=minutes))


def epw(starts=None, direct=600, diffuse=100):
    """The same light in every hour whose middle is by day."""
    lines = header()
    for start in starts or hours():
        rise = middle(start)[2]
        lines.append(record(start, (round(diffuse + direct * rise, 2), direct, diffuse) if rise > 0 else (0, 0, 0)))
    return "\n".join(lines) + "\n"


def suns(starts=None):
    return np.array([direction for direction in map(middle, starts or hours()) if direction[2] > 0])
