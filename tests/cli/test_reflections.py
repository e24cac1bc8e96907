"""Sunlight that is reflected, passed and mirrored, against closed forms and Radiance."""

import csv
import math

import numpy as np
import pytest
from conftest import INPUTS, data_file, run, table
from shapes import UNIT, level, upright
from weather import epw, suns

WIDE = (-999, 999)
ROOM = "ground=0.2,wall=0.5,ceiling=0.8,floor=0.2,facade=0.35,reveal=0.5"


@pytest.fixture
def day(write):
    return "--epw", write("day.epw", epw()), "--sky-model", "uniform"


@pytest.fixture
def chicago():
    return "--epw", data_file("weather/chicago.epw")


def clear_pane(cosines):
    """What glass that absorbs nothing passes, from Fresnel's laws of sines and tangents."""
    outside = np.arccos(np.minimum(cosines, 1 - 1e-9))
    inside = np.arcsin(np.sin(outside) / 1.52)
    shares = [(law(outside - inside) / law(outside + inside)) ** 2 for law in (np.sin, np.tan)]
    return sum((1 - share) / (1 + share) for share in shares) / 2


@pytest.mark.parametrize("engine", ["embree", "ray", "raster"])
def test_a_pane_passes_and_mirrors(write, day, engine):
    scene = write("s.obj", level("pane", WIDE, WIDE, 0, True) + level("under", UNIT, UNIT, -9, True)
                  + level("over", UNIT, UNIT, 9, False))
    words = ("sky", scene, *day, "--blockers=pane", "--glass", "pane=0.9183", "--albedo", 0, "--engine", engine,
             "--reflectance", 0, "--dome", "reinhart:4", "--patch-size", 0.25, "--samples", 1, "--resolution", 32)
    result = table(*words)
    heights = suns()[:, 2]
    direct = 0.6 * (heights * clear_pane(heights)).sum()
    diffuse = 0.1 * len(heights) * clear_pane(np.sqrt((np.arange(1000) + 0.5) / 1000)).mean()
    assert result["under", "direct_kwh_m2"] == pytest.approx(direct, rel=5e-3)
    assert result["under", "diffuse_kwh_m2"] == pytest.approx(diffuse, rel=5e-3)
    mirrored = 0.6 * heights.sum() + 0.1 * len(heights) - direct - diffuse
    # Few rays find the mirrored suns of a single day.
    assert result["over", "reflected_kwh_m2"] == pytest.approx(mirrored, rel=0.2)
    assert ("only rays can be followed" in run(*words).stdout) == (engine == "raster")


def test_a_sensor_over_a_pane_that_is_a_blocker(write):
    result = table("sky", write("s.obj", level("pane", WIDE, WIDE, 0, True)), "--blockers=pane", "--glass=pane=0.9183",
                   "--epw", write("day.epw", epw(direct=0)), "--sky-model", "uniform", "--albedo", 0,
                   "--resolution", 1024, "--sensors", write("s.txt", "0 0 1 0 0 -1\n"))
    mirrored = 1 - clear_pane(np.sqrt((np.arange(1000) + 0.5) / 1000)).mean()
    assert result["sensor:1", "total_kwh_m2"] == pytest.approx(0.1 * len(suns()) * mirrored, rel=5e-3)


@pytest.mark.parametrize("engine", ["embree", "ray"])
def test_reflected_light_passes_a_sheet(write, day, engine):
    """Between a floor and a sheet that both reflect, light goes to and fro."""
    scene = write("s.obj", level("floor", WIDE, WIDE, 0, True) + level("sheet", WIDE, WIDE, 0.1, False))
    result = table("sky", scene, *day, "--sensors", write("s.txt", "0 0 1 0 0 -1\n"), "--engine", engine,
                   "--transmittance", "sheet=0.6", "--reflectance", "floor=0.5,sheet=0.3")
    falling = 0.1 * len(suns()) + 0.6 * suns()[:, 2].sum()
    assert result["sensor:1", "total_kwh_m2"] == pytest.approx(falling * 0.6 * 0.5 * 0.6 / (1 - 0.5 * 0.3), rel=5e-3)


def test_a_shadow_counts_on_kilometres_of_ground(write):
    """Under a uniform sky, ground at x before a long black wall of height 1 gets (1 + x / sqrt(1 + x²)) / 2."""
    overcast = write("day.epw", epw(direct=0))
    scene = write("s.obj", level("ground", (-3000, 3000), (-3000, 3000), 0, True) + upright("wall", (-50, 50), UNIT))
    result = table("sky", scene, "--epw", overcast, "--sky-model", "uniform", "--reflectance", "0,ground=0.2")
    # The wall's factor to a strip at x is (1 - x / sqrt(1 + x²)) / 2, and the integral of their product is π/8.
    assert result["wall", "reflected_kwh_m2"] == pytest.approx(0.2 * 0.1 * len(suns()) * math.pi / 8, rel=0.02)


def test_no_warning_about_what_was_given_a_transmittance(write):
    write("m.mtl", "newmtl glass\nd 0.2\nnewmtl leaf\nd 0.5\n")
    scene = write("s.obj", "mtllib m.mtl\nusemtl glass\n" + level("a", UNIT, UNIT, 0, True)
                  + "usemtl leaf\n" + level("b", UNIT, UNIT, 1, False))
    assert "1 see-through material treated as opaque: leaf;" in run("sky", scene, "--glass", "glass=0.7").stderr
    assert "see-through" not in run("sky", scene, "--glass", "glass=0.7", "--transmittance", "b=0.5").stderr


def radiance(case, column):
    with open(INPUTS / case / "expected.csv") as file:
        return [float(line[column]) for line in csv.DictReader(file)]


@pytest.mark.parametrize("ground", ["scene.obj", "room-on-1km-ground.obj"])
@pytest.mark.parametrize("pane, column", [("--glass", "total_kwh_m2"), ("--transmittance", "constant_total_kwh_m2")])
def test_a_room_against_radiance(chicago, ground, pane, column):
    result = table("sky", INPUTS / "room" / ground, *chicago, "--sensors", INPUTS / "room" / "sensors.txt",
                   pane, "glass=0.7", "--reflectance", ROOM + ",glass=0")
    assert result.column("total_kwh_m2") == pytest.approx(radiance("room", column), rel=0.05)


def test_a_canyon_against_radiance(chicago):
    result = table("sky", INPUTS / "canyon" / "scene.obj", *chicago, "--sensors", INPUTS / "canyon" / "sensors.txt",
                   "--reflectance", "ground=0.2,wall=0.35,lightwall=0.6,roof=0.3")
    assert result.column("total_kwh_m2") == pytest.approx(radiance("canyon", "total_kwh_m2"), rel=0.03)


def test_the_backs_of_solar_panels_against_radiance(chicago):
    result = table("sky", INPUTS / "pv-rows.obj", *chicago, "--sensors", INPUTS / "pv-sensors.txt",
                   "--reflectance", "0,ground=0.25")
    assert np.mean(result.column("total_kwh_m2")) == pytest.approx(177.1, rel=0.02)
