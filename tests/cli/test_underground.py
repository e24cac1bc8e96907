"""The ground lights nothing under a terrain, and still lights what only looks like that."""

import json
import math

import pytest
from conftest import INPUTS, OPPOSITE, near, table
from shapes import UNIT, box, face, level, upright
from weather import epw, suns

# What a face gets that sees nothing but the ground.
GROUND = 0.2 * (0.1 * len(suns()) + 0.6 * suns()[:, 2].sum())
WIDE = (-500, 500)
STEPS = range(-12, 12, 2)
TERRAIN = level("terrain", WIDE, WIDE, 0, True)
CELLAR = upright("wall", UNIT, (-3, -1))


@pytest.fixture
def ground(write):
    """The share of the ground's light on each row."""

    def shares(scene, *words, sensors=None, resolution=32):
        file = write("s.obj", scene) if isinstance(scene, str) else scene
        result = table("sky", file, "--epw", write("day.epw", epw()), "--resolution", resolution, "--no-reflections",
                       *(("--sensors", write("s.txt", sensors)) if sensors else ("--samples", 8)), *words)
        return {name: result[name, "reflected_kwh_m2"] / GROUND for name in result.names}

    return shares


def test_a_cellar_is_dark_and_reflects_nothing(write):
    other = write("other.obj", upright("opposite", (0, 10), (-9, -3), y=-2))
    words = ("sky", INPUTS / "buried.obj", other, "--epw", write("day.epw", epw()), "--by", "object")
    result = table(*words, "--resolution", 8, "--samples", 1, "--reflectance", 0.8)
    assert result.column("reflected_kwh_m2") == near([0] * 8, 1e-3 * GROUND)


@pytest.mark.parametrize("engine", ["embree", "ray", "raster"])
def test_every_engine(ground, engine):
    assert ground(CELLAR + TERRAIN, "--engine", engine, "--blockers=terrain", resolution=4)["wall"] == 0


@pytest.mark.parametrize("terrain", [
    "".join(level(f"tile{x},{y}", (x, x + 2), (y, y + 2), 0, True) for x in STEPS for y in STEPS),
    face("hill", [(-50, -50, -25), (50, -50, -25), (50, 50, 25), (-50, 50, 25)]),
    TERRAIN + level("road", WIDE, (-2, 2), 0.1, True),
    TERRAIN + box("footing", (-1, -0.2, -4), (2, 0.2, -3)),
    TERRAIN + box("house", (-1, -1, 0), (2, 2, 3)),
], ids=["tiles", "slope", "road", "footing", "house"])
def test_kinds_of_terrain(ground, terrain):
    assert ground(CELLAR + terrain, "--rows", "0:1")["wall"] == 0
    assert ground(CELLAR + terrain, sensors="0.5 0 -2 0 1 0\n2 2 -2 1 0 0\n") == {"sensor:1": 0, "sensor:2": 0}


def test_up_may_be_y(ground):
    scene = level("wall", UNIT, (-3, -1), 0, True) + upright("terrain", WIDE, WIDE)
    assert ground(scene, "--up", "y")["wall"] == 0


@pytest.mark.parametrize("depth", [0.1, 1, 3])
def test_a_wall_that_is_partly_sunk(write, ground, depth):
    """Its upper part sees the ground beyond the terrain's edge, by Hottel's crossed strings."""
    corners = [(0, 0, -depth), (0, 0, 4), (1, 0, 4), (1, 0, -depth), (-900, -99, 0), (900, -99, 0), (900, 10, 0),
               (-900, 10, 0)]
    objects = {name: {"type": kind, "geometry": [{"type": "MultiSurface", "lod": "1", "boundaries": [[ring]]}]}
               for name, kind, ring in [("wall", "Building", [0, 1, 2, 3]), ("land", "TINRelief", [4, 5, 6, 7])]}
    city = write("c.city.json", json.dumps({
        "type": "CityJSON", "version": "2.0", "transform": {"scale": [0.1] * 3, "translate": [0, 0, 0]},
        "CityObjects": objects, "vertices": [[round(10 * value) for value in corner] for corner in corners]}))
    known = (math.hypot(10, 4) - 10) / (2 * (4 + depth))
    assert ground(city)["wall"] == pytest.approx(known, rel=0.05)


def test_a_canopy_keeps_its_ground(ground):
    roof = level("roof", (-5, 5), (-5, 5), 3, True)
    assert ground(upright("post", (0, 0.1), (0, 3)) + roof)["post"] == near(0.5, 2e-3)
    assert ground(upright("post", (0, 0.1), (0, 3), y=-4) + roof, sensors="2 2 2.9 1 0 0\n")["sensor:1"] == near(0.5)
    slab = box("slab", (-500, -500, 0), (500, 500, 0.2))
    assert ground(CELLAR + slab)["wall"] == near(0.5, 2e-3)
    assert ground(CELLAR + TERRAIN, "--two-sided=terrain")["wall"] == near(0.5, 2e-3)
    assert ground(CELLAR + TERRAIN, "--glass", "terrain=0.8")["wall"] == near(0.5, 2e-3)


def test_the_back_of_a_solar_panel(ground):
    panel = face("panel", [(0, 0, 1), (2, 0, 1), (2, 1, 1.1), (0, 1, 1.1)])
    found = ground(panel, sensors="1 0.5 1.05 0 0.1 -1\n1 0.5 1.03 0 0.1 -1\n")
    assert list(found.values()) == near([(1 + 1 / math.hypot(1, 0.1)) / 2] * 2, 2e-3)


def test_a_light_well_keeps_its_sun(write):
    around = [((-500, 0), WIDE), ((1, 500), WIDE), (UNIT, (-500, 0)), (UNIT, (1, 500))]
    scene = write("s.obj", level("floor", UNIT, UNIT, -1, True) + upright("wall", UNIT, (-1, 0))
                  + "".join(level("terrain", *sides, 0, True) for sides in around))
    result = table("sky", scene, "--epw", write("day.epw", epw()), "--no-reflections", "--blockers=terrain",
                   "--resolution", 16, "--samples", 256)
    lit = [max(1 - abs(east / up), 0) * max(1 - abs(north / up), 0) for east, north, up in suns()]
    assert result["floor", "sun_hours"] == near(sum(lit), 0.03)
    assert result["floor", "sky_view_factor"] == near(OPPOSITE, 2e-3)
