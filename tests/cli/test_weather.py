"""EPW files as they come."""

import numpy as np
import pytest
import weather
from conftest import INPUTS, assert_refused, near, table
from shapes import UNIT, level
from weather import epw, header, hours, record, suns


@pytest.fixture
def words(write):
    ground = write("ground.obj", level("ground", UNIT, UNIT, 0, True))
    return lambda text: ("sky", ground, "--epw", write("w.epw", text), "--no-reflections", "--resolution", 2)


def assert_light(result, starts=None, error=2e-3):
    up = suns(starts)[:, 2]
    assert result["ground", "direct_kwh_m2"] == pytest.approx(0.6 * up.sum(), rel=error)
    assert result["ground", "diffuse_kwh_m2"] == pytest.approx(0.1 * len(up), rel=error)
    assert result["ground", "sun_hours"] == near(len(up))


def with_field(text, line, field, value):
    lines = [row.split(",") for row in text.splitlines()]
    for row in lines[8:] if line is None else [lines[line - 1]]:
        row[field - 1] = value
    return "\n".join(map(",".join, lines)) + "\n"


@pytest.mark.parametrize("change", [
    lambda text: text,
    lambda text: text.replace("\n", "\r\n").replace("Testville", '"Zürich, Fluntern"').encode("latin-1"),
    lambda text: "\ufeff" + text.replace("SAVINGS", "SAVING").replace(",400\n", ",400,extra\n") + "\n\n",
    lambda text: with_field(text, None, 5, "60").replace(",0,0,0,0,0,0,0,0,0,0,", ",0,0,0,0,0,0,0,0,0,-0.00,", 1),
    lambda text: with_field(text, 9, 15, "9999"),
])
def test_habits_of_real_files(words, change):
    result = table(*words(change(epw())))
    assert_light(result)
    assert len(result.warnings) == 1 and "24 hours, not a year" in result.warnings[0]


@pytest.mark.parametrize("starts", [
    hours((2024, 2, 28), 3),
    hours((2024, 2, 28)) + hours((1999, 3, 1)),
    hours((2020, 12, 31), 2),
])
def test_leap_days_and_new_year(words, starts):
    result = table(*words(epw(starts)))
    assert_light(result, starts)
    assert "gap" not in str(result.warnings)


def test_a_whole_leap_year_and_periods_of_it(words):
    year = hours((2024, 1, 1), 366)
    command = words(epw(year))
    assert table(*command).warnings == []
    winter = [start for start in year if start.month in (12, 1, 2) and 10 <= start.hour < 14]
    assert_light(table(*command, "--period", "12-01:02-29", "--hours", "10:14"), winter)
    assert_light(table(*command, "--period", "02-29"), hours((2024, 2, 29)))
    assert_refused((*command, "--period", "02-30"), "02-30", "no period")
    assert_refused((*command, "--hours", "10.6:10.7"), "w.epw", "no step")


def test_records_within_the_hour(words):
    lines = [record(start, (0, 600, 0), minute) for start in hours() for minute in (15, 30, 45, 60)]
    result = table(*words("\n".join(header(4) + lines)))
    up = [max(weather.middle(start, minutes)[2], 0) for start in hours() for minutes in (7.5, 22.5, 37.5, 52.5)]
    assert result["ground", "direct_kwh_m2"] == pytest.approx(0.15 * sum(up), rel=5e-4)
    assert result["ground", "sun_hours"] == near(sum(rise > 0 for rise in up) / 4)
    assert_refused(words("\n".join(header(1) + lines)), "line 10", "not after")
    assert_refused(words("\n".join(header(4) + lines[1:])), "line 12", "3 of its 4")


@pytest.mark.parametrize("field, code", [(15, "9999"), (16, "9999"), (15, ""), (16, "-999")])
def test_one_missing_part_comes_from_the_others(words, field, code):
    result = table(*words(with_field(epw(), 21, field, code)))
    assert_light(result)
    assert "found from the global, the first on line 21" in str(result.warnings)


@pytest.mark.parametrize("clearness, share", [(0.1, 0.991), (0.5, 0.65915), (0.9, 0.165)])
def test_the_global_is_split_as_by_erbs(words, clearness, share):
    """On a day when the sun is at its mean distance, and in hours when it is well up."""
    day = hours((2021, 4, 4))
    light = np.round([clearness * 1367 * max(weather.middle(start)[2], 0) for start in day], 2)
    lines = [record(start, (value, 9999, 9999)) for start, value in zip(day, light)]
    result = table(*words("\n".join(header() + lines)), "--hours", "9:16")
    parts = [result["ground", name] for name in ("diffuse_kwh_m2", "direct_kwh_m2")]
    assert parts == near(light[9:16].sum() / 1000 * np.array([share, 1 - share]), 0.01 * clearness)


def test_more_that_is_missing(words):
    only_global = with_field(with_field(epw(), None, 15, "9999"), None, 16, "9999")
    up = suns()[:, 2]
    assert table(*words(only_global))["ground", "total_kwh_m2"] == pytest.approx(sum(0.1 + 0.6 * up), rel=1e-3)
    result = table(*words(with_field(only_global, 21, 14, "9999")))
    assert "1 record with radiation missing by day, and counted as zero" in str(result.warnings)
    lost = 0.1 + 0.6 * weather.middle(hours()[12])[2]
    assert result["ground", "total_kwh_m2"] == pytest.approx(sum(0.1 + 0.6 * up) - lost, rel=1e-3)
    assert_refused(words(with_field(only_global, None, 14, "9999")), "w.epw", "no radiation")
    assert "% of its global" in str(table(*words(with_field(epw(), None, 15, "0"))).warnings)
    assert "after a gap" in str(table(*words(epw(hours() + hours((2021, 7, 1))))).warnings)


@pytest.mark.parametrize("text, pieces", [
    ("", ["begins with LOCATION"]),
    ("\n".join(header()), ["no records"]),
    (epw().replace("DATA PERIODS", "DATA"), ["line 9", "DATA PERIODS"]),
    (with_field(epw(), 1, 7, "147"), ["line 1:", "latitude", "not '147'"]),
    (with_field(epw(), 12, 4, "0"), ["line 12", "the hour, must be"]),
    (with_field(epw(), 12, 3, "31"), ["line 12", "no day 31"]),
    (with_field(epw(), 20, 15, "sunny"), ["line 20", "direct normal", "not 'sunny'"]),
    (with_field(epw(), 20, 16, "5000"), ["line 20", "more than the sun"]),
    (epw()[:-41], ["line 32", "15 fields"]),
], ids=lambda value: "" if isinstance(value, str) else value[-1])
def test_bad_files(words, text, pieces):
    assert_refused(words(text), "w.epw", *pieces)


def direct_on_five_sensors(file):
    return table("sky", INPUTS / "ground.obj", "--sensors", INPUTS / "five.pts", "--epw", file, "--no-reflections",
                 "--engine", "embree", "--resolution", 2).column("direct_kwh_m2")


def test_a_comma_in_the_name_of_the_place(words):
    assert direct_on_five_sensors(INPUTS / "epw-comma.epw") == near([4.373, 2.584, 2.267, 0.785, 1.256], 2e-3)
    assert_refused(words(epw().replace("47.4,8.5", "47,4,8,5", 1)), "line 1", "12 fields")


@pytest.mark.parametrize("resave", [
    lambda text: text,
    lambda text: text.replace("\n", "," * 30 + "\n"),
    lambda text: text.replace(",", ";").replace(".", ","),
], ids=["as it is", "filled up", "semicolons"])
def test_a_year_of_two_digits(write, resave):
    file = write("w.epw", resave((INPUTS / "epw-short-year.epw").read_text()))
    assert direct_on_five_sensors(file) == near([4.406, 2.413, 2.418, 0.843, 1.031], 2e-3)
