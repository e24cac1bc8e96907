"""Irradiation against closed forms, and its outputs."""

import csv
import json
import math
import resource
import struct

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from conftest import INPUTS, OPPOSITE, assert_refused, near, run, table
from PIL import Image
from shapes import UNIT, box, face, level, sphere, upright
from weather import epw, hours, middle, suns

COURTYARD = INPUTS / "courtyard.city.json"
COLUMNS = ["direct_kwh_m2", "diffuse_kwh_m2", "reflected_kwh_m2", "total_kwh_m2", "sun_hours"]
DIFFUSE = 0.1 * len(suns())
LEVEL = DIFFUSE + 0.6 * suns()[:, 2].sum()


@pytest.fixture
def day(write):
    return "--epw", write("day.epw", epw())


@pytest.mark.parametrize("north", [0, 90, 200])
@pytest.mark.parametrize("model, share", [("uniform", 0.5), ("overcast", (math.pi / 2 + 4 / 3) * 3 / (7 * math.pi))])
def test_a_free_wall(write, day, north, model, share):
    wall = write("wall.obj", upright("wall", UNIT, UNIT))
    result = table("sky", wall, *day, "--north", north, "--sky-model", model, "--albedo", 0.3, "--dome", "reinhart:2")
    cosines = suns() @ (math.sin(math.radians(north)), math.cos(math.radians(north)), 0)
    assert result.header[-5:] == COLUMNS
    assert result["wall", "direct_kwh_m2"] == pytest.approx(0.6 * cosines[cosines > 0].sum(), rel=1e-3)
    assert result["wall", "sun_hours"] == near((cosines > 0).sum())
    assert result["wall", "diffuse_kwh_m2"] == pytest.approx(share * DIFFUSE, rel=2e-3)
    assert result["wall", "reflected_kwh_m2"] == pytest.approx(0.3 * LEVEL / 2, rel=2e-3)
    assert result["wall", "total_kwh_m2"] == pytest.approx(sum(result["wall", name] for name in COLUMNS[:3]))


@pytest.mark.parametrize("engine", ["embree", "raster"])
@pytest.mark.parametrize("samples", [2, 64])
def test_the_error_estimate(tmp_path, write, engine, samples):
    """In 24 stretches of an endless street, against crossed strings and the length of a shadow."""
    scene = write("s.obj", "".join(level(f"floor{y}", UNIT, (y, y + 1), 0, True) for y in range(24))
                  + "".join(face("wall", [(x, -999, 0), (x, 999, 0), (x, 999, 1), (x, -999, 1)]) for x in UNIT))
    lit = np.maximum(1 - abs(suns()[:, 0] / suns()[:, 2]), 0)
    night = epw(hours()[:1])
    for weather, column, known, whole in [(night, "sky_view_factor", math.sqrt(2) - 1, 1),
                                          (epw(), "sun_hours", lit.sum(), len(lit))]:
        result = table("sky", scene, "--epw", write("day.epw", weather), "--blockers=wall", "--no-reflections",
                       "--engine", engine, "--resolution", 8, "--samples", samples, "--report", tmp_path / "r.json")
        worst = abs(np.array(result.column(column)) - known).max() / whole
        assert worst / 1.5 < json.loads((tmp_path / "r.json").read_text())["error_estimate"] < 15 * worst


def test_up_may_be_y(write, day):
    wall = write("wall.obj", level("wall", UNIT, UNIT, 0, True))
    southward = -suns()[:, 1]
    result = table("sky", wall, *day, "--up", "y", "--no-reflections")
    assert result["wall", "direct_kwh_m2"] == pytest.approx(0.6 * southward[southward > 0].sum(), rel=1e-3)


def test_reflections_in_a_bowl(write, day, tmp_path):
    """Each part of a sphere lights all parts alike, so all bounces sum in closed form."""
    faces = sphere("bowl", 1, 24, inward=True).split("o bowl\n")
    bowl = write("bowl.obj", "o bowl\n" + "".join(faces[1 + len(faces) // 2:]))
    words = ("sky", bowl, *day, "--by", "object", "--reflectance", 0.8, "--resolution", 16)
    reflected = 0.8 * LEVEL / 4 / (1 - 0.8 / 2)
    assert table(*words)["bowl", "reflected_kwh_m2"] == pytest.approx(reflected, rel=0.015)
    assert table(*words, "--no-reflections")["bowl", "reflected_kwh_m2"] == 0
    sensor = write("s.txt", "0 0 -0.9 0 0 1\n")
    assert table(*words, "--sensors", sensor, "--blockers", "bowl")["sensor:1", "reflected_kwh_m2"] == 0
    on_wall = write("s.txt", "0 0.594 -0.792 0 -0.6 0.8\n")
    assert table(*words, "--sensors", on_wall)["sensor:1", "reflected_kwh_m2"] == pytest.approx(reflected, rel=0.05)

    run(*words, "--hourly", "-o", tmp_path / "h.npz")
    arrays = np.load(tmp_path / "h.npz")
    rises = np.array([middle(start)[2] for start in hours()])
    expected = np.where(rises > 0, 0.1 + 0.6 * rises, 0) * reflected / LEVEL
    assert arrays["step_reflected_kwh_m2"][0] == pytest.approx(expected, rel=0.03, abs=0.015)
    for name in COLUMNS:
        assert arrays["step_" + name].sum() == pytest.approx(arrays[name][0], rel=1e-5)


WIDE = (-999, 999)


@pytest.mark.parametrize("engine", ["embree", "ray"])
@pytest.mark.parametrize("cover, share", [
    (level("a", WIDE, WIDE, 1, True), 0.4),
    (level("a", WIDE, WIDE, 1, True) + level("a", WIDE, WIDE, 1, False), 0.4),
    (level("a", WIDE, WIDE, 1, True) * 2, 0.4),
    (level("a", WIDE, WIDE, 1, True) + level("roof", (-2000, 2000), WIDE, 1, False), 0.4),
    (box("a", (-999, -999, 1), (999, 999, 2)), 0.4),
    (level("a", WIDE, WIDE, 1, True) + level("a2", WIDE, WIDE, 2, False), 0.16),
], ids=["sheet", "one for each side", "duplicate", "window", "body", "two sheets"])
def test_what_passes_through(write, day, engine, cover, share):
    words = ("sky", write("s.obj", level("floor", UNIT, UNIT, 0, True) + cover), "--blockers=a*", "--engine", engine,
             "--transmittance", "a*=0.4", "--resolution", 16, "--samples", 2)
    assert table(*words)["floor", "sky_view_factor"] == near(share)
    result = table(*words, *day, "--no-reflections")
    assert result["floor", "total_kwh_m2"] == pytest.approx(share * LEVEL, rel=2e-3)
    assert result["floor", "sun_hours"] == near(share * len(suns()))
    assert result["floor", "sun_hours_in_sight"] == near(len(suns()))


@pytest.mark.parametrize("engine", ["embree", "ray", "raster"])
@pytest.mark.parametrize("flag, share", [("--transmittance", 0.4), ("--glass", 0.7), ("--glass", 0)])
def test_hours_in_sight(tmp_path, write, day, engine, flag, share):
    """The eastern half of the sky lies behind a pane, and the western behind a roof."""
    scene = write("s.obj", level("floor", (-0.01, 0.01), UNIT, 0, True) + level("pane", (0, 999), WIDE, 1, True)
                  + level("roof", (-999, 0), WIDE, 1, False))
    words = ("sky", scene, *day, "--blockers=pane,roof", flag, f"pane={share}", "--engine", engine, "--resolution", 2,
             "--samples", 2, "--no-reflections")
    known = [float(share > 0 and east > 0 and up > 0) for east, _, up in map(middle, hours())]
    result = table(*words)
    assert result.header[-6:] == [*COLUMNS, "sun_hours_in_sight"]
    assert result["floor", "sun_hours_in_sight"] == near(sum(known))
    done = run(*words, "--hourly", "-o", "-")
    assert [float(step["sun_hours_in_sight"]) for step in csv.DictReader(done.stdout.splitlines())] == near(known)
    assert ("raster: only rays can be followed" in done.stderr) == (engine == "raster")
    if engine == "embree":
        run(*words, "--hourly", "-o", tmp_path / "h.npz")
        arrays = np.load(tmp_path / "h.npz")
        assert arrays["step_sun_hours_in_sight"][0] == near(known) and arrays["sun_hours_in_sight"] == near(sum(known))
        assert ("in sight" in run(*words).stdout) == (share > 0)


def test_a_floor_on_terrain_is_dark_and_a_canopy_is_not(write, day):
    canopy = level("top", UNIT, UNIT, 0, True) + level("underside", UNIT, UNIT, 0, False)
    site = box("house", (5, 0, 0), (6, 1, 1)) + level("terrain", (4, 7), (-1, 2), 0, True)
    result = table("sky", write("s.obj", canopy + site), *day, "--resolution", 16)
    assert result["house:1", "total_kwh_m2"] == 0
    assert result["underside", "total_kwh_m2"] == pytest.approx(0.2 * LEVEL, rel=1e-3)


def test_a_ceiling_under_another_floor_is_lit(write, day):
    storeys = write("s.obj", box("room", (0, 0, 0), (1, 1, 1)) + level("above", UNIT, UNIT, 1, False))
    result = table("sky", storeys, *day, "--flip", "--transmittance", "room:1=1", "--no-reflections")
    assert result["room:2", "reflected_kwh_m2"] == pytest.approx(0.2 * LEVEL * OPPOSITE, rel=0.01)


def test_the_sun_is_not_smeared(write, day):
    """A gap of half a degree lets the sun of one hour in, all of it."""
    target = middle(hours()[10])
    x, y = 100 * target[:2] / target[2]
    roof = "".join(level("roof", *sides, 100, False) for sides in [
        ((-9e3, x - 0.5), (-9e3, 9e3)), ((x + 0.5, 9e3), (-9e3, 9e3)),
        ((x - 0.5, x + 0.5), (-9e3, y - 0.5)), ((x - 0.5, x + 0.5), (y + 0.5, 9e3))])
    words = ("sky", write("roof.obj", roof), *day, "--sensors", write("s.txt", "0 0 0 0 0 1\n"), "--no-reflections")
    done = run(*words, "--engine", "raster", "--hourly", "-o", "-")
    assert "sensors have no area" in done.stderr
    steps = list(csv.DictReader(done.stdout.splitlines()))
    lit = [step for step in steps if float(step["sun_hours"]) > 0]
    assert len(steps) == 24 and [step["time"] for step in lit] == ["2021-06-21T10:30:00"]
    assert float(lit[0]["direct_kwh_m2"]) == near(0.6 * target[2])


def read_radiance(file):
    head, data = file.read_bytes().split(b"\n\n", 1)
    lines = head.decode().split("\n")
    fields = dict(line.split("=", 1) for line in lines[1:])
    assert lines[0] == "#?RADIANCE" and (fields["NCOMP"], fields["FORMAT"], fields["BigEndian"]) == ("3", "float", "0")
    return np.frombuffer(data, "<f4").reshape(int(fields["NROWS"]), int(fields["NCOLS"]), 3)


@pytest.mark.parametrize("with_weather", [False, True])
def test_matrices_agree(tmp_path, day, with_weather):
    words = ("sky", COURTYARD, "--resolution", 16, "--samples", 4, *((*day, "--no-reflections") * with_weather))
    for kind in ("npz", "mtx", "dmx"):
        run(*words, "-o", tmp_path / f"sky.{kind}")
    factors = scipy.sparse.load_npz(tmp_path / "sky.npz").toarray()
    coefficients = read_radiance(tmp_path / "sky.dmx")
    assert factors.shape == (11, 146) and (scipy.io.mmread(tmp_path / "sky.mtx").toarray() == factors).all()
    assert coefficients == pytest.approx(np.pi * np.dstack([factors] * 3), rel=1e-6)
    assert coefficients[0, :, 0].sum() == near(np.pi, 1e-5), "the roof is open"
    assert sorted(file.name for file in tmp_path.iterdir()) == ["day.epw", "sky.dmx", "sky.mtx", "sky.npz"]
    if with_weather:
        arrays, listed = np.load(tmp_path / "sky.npz"), table(*words)
        gathered = coefficients[:, :, 0] @ arrays["sky_radiance"]
        assert gathered == pytest.approx(arrays["diffuse_kwh_m2"] + arrays["reflected_kwh_m2"], rel=1e-5)
        assert arrays["total_kwh_m2"] == pytest.approx(listed.column("total_kwh_m2"), rel=1e-9)
        assert table(*words, "--rows", "3::4").rows == {name: listed.rows[name] for name in listed.names[3::4]}


@pytest.mark.parametrize("name", ["f.csv", "f.npz", "f.mtx", "f.dmx"])
def test_a_full_disk_keeps_the_old_output(tmp_path, write, day, name):
    old = write(name, "old")
    done = run("sky", COURTYARD, *day, "--grid", 0.1, "--resolution", 2, "--no-reflections", "--engine", "embree",
               "-o", old, status=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)))
    assert f"cannot write {old}: File too large" in done.stderr and old.read_text() == "old"
    assert sorted(file.name for file in tmp_path.iterdir()) == ["day.epw", name]


def test_a_grid_of_sensors():
    words = ("sky", COURTYARD, "--resolution", 8)
    yard = table(*words, "--grid", 0.25, "--grid-on", "yard", "--grid-offset", 0.1)
    steps = (np.arange(4) + 0.5) / 4
    assert yard.column("x") == near(np.tile(2683001.37 + steps, 4), 1e-6) and yard.column("z") == near([408.1] * 16)
    assert yard.column("y") == near(np.repeat(1247001.21 + steps, 4), 1e-6)
    assert len(table(*words, "--grid", 0.5).names) == 33 * 4, "one for each quarter of a square metre"
    assert_refused((*words, "--grid", 1e-6), "sensors, and there is room")
    assert len(table(*words, "--grid", 50).names) == 2, "one for each object that it misses"


def test_maps(tmp_path, write, day):
    words = ("sky", COURTYARD, *day, "--resolution", 16, "--no-reflections")
    above = ("--camera=2683001.87,1247001.71,420", "--look-at=2683001.87,1247001.71,408", "--fov", 20)
    run(*words, *above, "--show", "sky-view-factor", "--range", "0:0.6", "--size", "400x484", "-o", tmp_path / "m.png")
    picture = np.asarray(Image.open(tmp_path / "m.png")).astype(int)
    # The roof is off the top of the scale, and the yard a third of the way up it.
    assert picture.shape == (484, 400, 3) and tuple(picture[200, 100]) == (255, 235, 38)
    assert picture[200, 200] == near(picture[450, 40 + 320 // 3], 6)

    run(*words, "--grid", 0.5, "-o", tmp_path / "m.glb")
    data = (tmp_path / "m.glb").read_bytes()
    document = json.loads(data[20:20 + struct.unpack_from("<I", data, 12)[0]])
    assert [node["name"] for node in document["nodes"]] == ["house", "yard", "sensors", "scene"]
    again = table("sky", tmp_path / "m.glb", "--by", "object", "--resolution", 2, "--samples", 1)
    assert [again["yard", axis] for axis in "xyz"] == near([2683001.87, 408, -1247001.71], 1e-5)

    far_apart = write("far.obj", "".join(box(f"b{i}", (3000 * i, 0, 0), (3000 * i + 9, 9, 9)) for i in range(3)))
    run("sky", far_apart, "--resolution", 2, "-o", tmp_path / "far.png")
    assert (np.asarray(Image.open(tmp_path / "far.png"))[:690].min(axis=2) < 200).mean() > 0.2


def test_fisheye(tmp_path, write, day):
    wall = write("east.obj", face("wall", [(1, -999, 0), (1, -999, 1), (1, 999, 1), (1, 999, 0)]))
    run("sky", wall, *day, "--fisheye", "0,0,0", "-o", tmp_path / "f.png")
    picture = np.asarray(Image.open(tmp_path / "f.png")).astype(int)
    grey = np.ptp(picture[430], axis=1) == 0
    assert grey[645:690].all() and not grey[590:635].any(), "the wall hides the east up to 45 degrees"
    for east, north, up in suns():
        reach = 400 * math.acos(up) / (math.pi / 2) / math.hypot(east, north)
        dot = picture[round(440 - reach * north), round(440 + reach * east)]
        assert tuple(dot) == ((0, 0, 0) if east > up else (235, 40, 30))


@pytest.mark.parametrize("flags, piece", [
    (("--albedo", 2), "the albedo must be from 0 to 1"),
    (("--transmittance", "tree=0.5"), "no object is called 'tree'"),
    (("--reflectance", "house=1.5"), "from 0 to 1"),
    (("--glass", "house=0.95"), "at most 0.918"),
    (("--glass", "house=-0.1"), "from 0 to 1"),
    (("--hourly",), "--hourly needs"),
    (("--show", "direct"), "--show and --range need"),
    (("--size", "900x900", "-o", "-"), "camera's flags"),
    (("--symmetry", "z=0"), "no planes of symmetry"),
    (("--checkpoint", "c", "--fisheye", "0,0,1"), "--fisheye cannot be combined with --checkpoint"),
    (("-o", "x.vtk"), ".dmx"),
])
def test_bad_usage(day, flags, piece):
    assert_refused(("sky", COURTYARD, *day, *flags), piece)
