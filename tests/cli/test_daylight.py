"""nusselt daylight: daylight factors, coefficients, annual metrics and plans."""

import csv
import datetime

import numpy as np
import pytest
import scipy.sparse
from conftest import INPUTS, Table, assert_refused, near, run, table
from PIL import Image
from scipy.integrate import dblquad
from weather import epw, header, hours, middle, record

ROOM = INPUTS / "room"
IN_ROOM = (ROOM / "scene.obj", "--sensors", ROOM / "sensors.txt", "--glass", "glass=0.7")
GROUND = "o ground\nv -9 -9 0\nv 9 -9 0\nv 9 9 0\nv -9 9 0\nf 1 2 3 4\n"


def radiance(column):
    return Table((ROOM / "expected.csv").read_text()).column(column)


def skylight(half):
    """A wide roof at a height of 1, with a square hole."""
    rings = "".join(f"v {x * r} {y * r} 1\n" for r in (half, 2000) for x, y in [(-1, -1), (1, -1), (1, 1), (-1, 1)])
    return "o roof\n" + rings + "f 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"


@pytest.mark.parametrize("engine", ["embree", "ray", "raster"])
def test_open_ground(write, engine):
    """A wall gets (pi / 6 + 4 / 9) / (7 pi / 9) from the overcast sky, and half of what the ground reflects."""
    sensors = write("s.txt", "0 0 1 0 0 1\n0 0 1 0 1 0\n0 0 1 0 0 -1\n")
    result = table("daylight", write("g.obj", GROUND), "--sensors", sensors, "--engine", engine,
                   *(["--resolution", 32] if engine == "raster" else []))
    wall = 100 * (np.pi / 6 + 4 / 9) / (7 * np.pi / 9)
    assert result.header[:3] == ["name", "area", "daylight_factor_percent"]
    assert result.column("daylight_factor_percent") == pytest.approx([100, wall + 10, 20], rel=0.005)


@pytest.mark.parametrize("half", [0.3, 1.5])
def test_under_a_skylight(write, half):
    def element(y, x):
        cosine = (1 + x * x + y * y)**-0.5
        return (1 + 2 * cosine) / 3 * cosine**4

    expected = 100 * dblquad(element, -half, half, -half, half)[0] / (7 * np.pi / 9)
    result = table("daylight", write("r.obj", skylight(half)), "--sensors", write("s.txt", "0 0 0 0 0 1\n"),
                   "--reflectance", 0)
    assert result["sensor:1", "daylight_factor_percent"] == pytest.approx(expected, rel=0.005)


def test_the_room_agrees_with_radiance():
    """The reflectances are those of the scene's materials."""
    ours = table("daylight", *IN_ROOM).column("daylight_factor_percent")
    print("largest error:", abs(np.divide(ours, radiance("daylight_factor_percent")) - 1).max())
    assert ours == pytest.approx(radiance("daylight_factor_percent"), rel=0.04)


def changeable_weather():
    """Every fourth day of a year, with clouds that come and go."""
    random, lines = np.random.default_rng(1), header()
    for start in [hour for hour in hours((2021, 1, 1), 365) if hour.timetuple().tm_yday % 4 == 0]:
        rise = middle(start)[2]
        direct, diffuse = np.round((0, 30) + random.random(2) * (800, 200 * rise)) if rise > 0 else (0, 0)
        lines.append(record(start, (round(diffuse + direct * max(rise, 0)), direct, diffuse)))
    return "\n".join(lines) + "\n"


@pytest.fixture(scope="module")
def year(tmp_path_factory):
    folder = tmp_path_factory.mktemp("year")
    (folder / "w.epw").write_text(changeable_weather())
    lines = (ROOM / "sensors.txt").read_text().splitlines() + ["2 -9 1 0 0 1"]
    (folder / "s.txt").write_text("grid name x y z nx ny nz\n" + "".join(
        f"{'desks' if i < 12 else 'rest'} p{i} {line}\n" for i, line in enumerate(lines)))
    run("daylight", ROOM / "scene.obj", "--sensors", folder / "s.txt", "--glass", "glass=0.7", "--epw",
        folder / "w.epw", "--hourly", "--hours", "6:19", "--threshold", 500, "--resolution", 32,
        "--grids", folder / "grids.csv", "-o", folder / "y.npz")
    return folder


def test_each_metric_follows_from_the_hours(year):
    stored = np.load(year / "y.npz")
    used = [6 <= datetime.datetime.fromisoformat(time).hour < 19 for time in stored["times"]]
    lux, sun = stored["illuminance_lux"][:, used], stored["direct_sun_lux"][:, used]
    expected = {"autonomy_percent": 100 * (lux >= 500).mean(1), "udi_low_percent": 100 * (lux < 100).mean(1),
                "udi_percent": 100 * ((lux >= 100) & (lux <= 3000)).mean(1), "mean_illuminance_lux": lux.mean(1),
                "udi_high_percent": 100 * (lux > 3000).mean(1), "direct_sun_hours": (sun >= 1000).sum(1)}
    for name, values in expected.items():
        assert np.ptp(values) > 5 and stored[name] == pytest.approx(values, rel=1e-5), name
    assert list(stored["names"][:2]) == ["p0", "p1"]

    grids = Table((year / "grids.csv").read_text())
    for name in grids.names:
        own = stored["grids"] == name
        assert grids[name, "sda_percent"] == near(100 * (expected["autonomy_percent"][own] >= 50).mean())
        assert grids[name, "ase_percent"] == near(100 * (expected["direct_sun_hours"][own] > 250).mean())
    assert 0 < grids["desks", "sda_percent"] < 100 and 0 < grids["rest", "ase_percent"] < 100


def test_coefficients_times_the_sky(tmp_path, write):
    """Against `sky`, which solves for the summed sky alone, and against the hours."""
    weather = ("--epw", write("w.epw", epw(direct=0)), "--sky-model", "overcast")
    shares = ("--reflectance", "ground=0.2,wall=0.5,ceiling=0.8,floor=0.2,facade=0.35,reveal=0.5")
    run("sky", *IN_ROOM, *weather, *shares, "--resolution", 256, "-o", tmp_path / "sky.npz")
    run("daylight", *IN_ROOM, *weather, "--hourly", "-o", tmp_path / "day.npz")
    sky, day = np.load(tmp_path / "sky.npz"), np.load(tmp_path / "day.npz")
    coefficients = scipy.sparse.load_npz(tmp_path / "day.npz")
    print("largest difference:", abs(coefficients @ sky["sky_radiance"] / sky["total_kwh_m2"] - 1).max())
    assert coefficients @ sky["sky_radiance"] == pytest.approx(sky["total_kwh_m2"], rel=0.01)
    assert 1000 * coefficients @ day["sky_luminance"] == pytest.approx(day["illuminance_lux"].sum(1), rel=1e-4)


def test_a_radiance_matrix_has_the_reflections(tmp_path, write):
    """A sensor that looks down at a plate of 0.6 gets that share of a uniform sky."""
    run("daylight", write("g.obj", GROUND), "--sensors", write("s.txt", "0 0 0.01 0 0 -1\n"), "--reflectance", 0.6,
        "-o", tmp_path / "c.dmx")
    head, _, body = (tmp_path / "c.dmx").read_bytes().partition(b"\n\n")
    values = np.frombuffer(body, "<f4").reshape(146, 3)
    assert b"NCOLS=146" in head and values[1:].sum(0) == pytest.approx([0.6 * np.pi] * 3, rel=0.005)


def test_luminous_efficacy(write):
    """Perez and others (1990), table 4: the first bin of the diffuse light and the last of the beam."""
    def lux(direct, diffuse):
        text = run("daylight", write("g.obj", GROUND), "--sensors", write("s.txt", "0 0 1 0 0 1\n"), "--hourly",
                   "--epw", write("w.wea", "latitude 47.4\nlongitude -8.5\ntime_zone -15\n"
                                  f"6 21 10.5 {direct} {diffuse}\n"), "-o", "-").stdout
        return map(float, next(csv.reader(text.splitlines()[1:]))[2:])

    cosine = middle(datetime.datetime(2001, 6, 21, 10))[2]
    water = np.exp(0.07 * 11 - 0.075)

    def brightness(diffuse):
        return diffuse / cosine / 1322

    overcast = 97.24 - 0.46 * water + 12.00 * cosine - 8.91 * np.log(brightness(200))
    assert list(lux(0, 200)) == pytest.approx([200 * overcast, 0], rel=0.005)
    beam = 101.18 + 1.58 * water - 1.10 * np.exp(5.73 * np.arccos(cosine) - 5) - 8.29 * brightness(60)
    assert list(lux(900, 60))[1] == pytest.approx(900 * cosine * beam, rel=0.005)


def test_a_plan_has_walls_and_the_window(tmp_path):
    """North is up, so the bright end and the glass are at the bottom."""
    run("daylight", ROOM / "scene.obj", "--grid", 0.5, "--grid-offset", 1.2, "--glass", "glass=0.7",
        "--no-reflections", "--size", "400x400", "-o", tmp_path / "p.png")
    picture = np.asarray(Image.open(tmp_path / "p.png").convert("RGB")).astype(int)
    glass_rows, glass_columns = np.nonzero((picture == (0, 170, 255)).all(2))
    assert np.ptp(glass_rows) <= 2 and np.ptp(glass_columns) > 80
    x, y = int(glass_columns.mean()), glass_rows.min()
    back_wall = np.nonzero((picture[20:y - 30, x] == 30).all(1))[0].max() + 20
    assert (y - back_wall) / np.ptp(glass_columns) == near(6.15 / 3, 0.08)
    assert picture[y - 15, x, 1] > picture[back_wall + 10, x, 1] + 100


@pytest.mark.parametrize("words, cause", [
    ((), "--sensors FILE or --grid"), (("--grid", 1, "--hourly"), "--epw"), (("--grid", 1, "-o", "a.vtk"), ".dmx"),
    (("--grid", 1, "--show", "udi", "-o", "a.png"), "--epw"), (("--grid", 1, "--range", "0:1"), ".png")])
def test_refusals(words, cause):
    assert_refused(("daylight", ROOM / "scene.obj", *words), cause)


def test_sky_says_that_its_matrix_has_no_reflections(tmp_path, write):
    done = run("sky", *IN_ROOM[:3], "--epw", write("w.epw", epw()), "--reflectance", 0.5, "-o", tmp_path / "s.dmx")
    assert "nusselt daylight" in done.stderr


def test_names_of_sensors_are_kept_on_request(write):
    words = (write("g.obj", GROUND), "--sensors", write("s.csv", "Name;x;y;z;nx;ny;nz\nPult ü;0;0;0,8;0;0;1\n"))
    for command in ("sky", "factors"):
        assert table(command, *words).names == ["sensor:1"]
        assert table(command, *words, "--sensor-names").names == ["Pult ü"]
    twice = write("t.csv", "name,x,y,z,nx,ny,nz\na,0,0,1,0,0,1\na,1,0,1,0,0,1\n")
    assert_refused(("daylight", words[0], "--sensors", twice), "t.csv", "two sensors")
