"""The files of daylight analysts: Radiance scenes, Honeybee models, CityJSONSeq, .wea and TMY3."""

import datetime
import json

import numpy as np
import pytest
from conftest import OPPOSITE, ROOT, assert_refused, factors, near, run, table
from test_daylight import GROUND, ROOM, radiance
from weather import epw, hours, middle

SAMPLES = ROOT / "tests" / "fuzz" / "samples"
PAINT = "void plastic paint 0 0 5 .5 .5 .5 0 0\n"
SQUARE = "polygon square 0 0 12 0 0 0 1 0 0 1 1 0 0 1 0\n"


def test_the_room_as_radiance_reads_it(write):
    """Radiance ignores the winding, so every other polygon is turned over."""
    points, scene = [], ""
    for word, *rest in map(str.split, (ROOM / "scene.obj").read_text().splitlines()):
        if word == "v":
            points.append(" ".join(rest))
        elif word == "usemtl":
            material = rest[0]
        elif word == "f":
            corners = [points[int(i) - 1 if int(i) > 0 else int(i)] for i in rest][::1 if len(scene) % 2 else -1]
            scene += f"{material} polygon {material}.{len(scene)}\n0\n0\n{3 * len(rest)} {' '.join(corners)}\n"
    shares = {"ground": 0.2, "wall": 0.5, "ceiling": 0.8, "floor": 0.2, "facade": 0.35, "reveal": 0.5}
    materials = "".join(f"void plastic {name} 0 0 5 {r} {r} {r} 0 0\n" for name, r in shares.items())
    result = table("daylight", write("room.mat", materials + "void glass glass 0 0 3 .7628 .7628 .7628\n"),
                   write("room.rad", scene), "--sensors", ROOM / "sensors.txt")
    assert result.column("daylight_factor_percent") == pytest.approx(radiance("daylight_factor_percent"), rel=0.04)


def test_what_is_left_out_is_named():
    warnings = " ".join(factors(SAMPLES / "shed.rad").warnings)
    assert "sources are left out: disc" in warnings and "ignored: dirt" in warnings


@pytest.mark.parametrize("text, cause", [
    ("!genbox paint a 1 1 1\n", "xform"), (PAINT + "paint sphere ball 0 0 4 0 0 0 1\n", "sphere"),
    ("paint " + SQUARE, "not defined"), ("void BRTDfunc odd 0 0 0\nodd " + SQUARE, "BRTDfunc"),
    (PAINT + "paint " + SQUARE[:-4], "cut short")])
def test_a_scene_is_refused_by_name(write, text, cause):
    assert_refused(("factors", write("s.rad", text)), "s.rad", "line", cause)


def honeybee_room(**pane):
    """A black room of 4 by 4 by 2, with a skylight of 2 by 2."""
    def ring(half, z):
        return [[x * half, y * half, z] for x, y in [(-1, -1), (1, -1), (1, 1), (-1, 1)]]

    def thing(name, corners, modifier="black", **more):
        return {"identifier": name, "geometry": {"boundary": corners},
                "properties": {"radiance": {"modifier": modifier}}, **more}

    low, high = ring(2, 0), ring(2, 2)
    faces = [thing(f"wall{i}", [low[i - 1], low[i], high[i], high[i - 1]], face_type="Wall") for i in range(4)]
    faces += [thing("floor", low[::-1], face_type="Floor"),
              thing("roof", high, face_type="RoofCeiling", apertures=[thing("light", ring(1, 2), "pane")])]
    grid = {"identifier": "desk", "sensors": [{"pos": [0, 0, 1], "dir": [0, 0, 1]}]}
    modifiers = [{"identifier": "black", "type": "Plastic"}, {"identifier": "pane", **pane}]
    return {"type": "Model", "identifier": "m", "rooms": [{"identifier": "room", "faces": faces}],
            "properties": {"radiance": {"modifiers": modifiers, "sensor_grids": [grid]}}}


def test_a_honeybee_model_brings_its_apertures_shades_and_grids(write):
    """Under a uniform sky, a point gets its form factor to the opening, by the closed form for a square."""
    model = honeybee_room(type="Trans", r_reflectance=0.5, g_reflectance=0.5, b_reflectance=0.5, transmitted_diff=1,
                          transmitted_spec=1)

    def diffuse():
        file = write("m.hbjson", json.dumps(model))
        result = table("daylight", file, "--epw", write("w.epw", epw(direct=0)), "--sky-model", "uniform")
        return result["desk:1", "mean_illuminance_lux"]

    outside = table("daylight", write("g.obj", GROUND), "--sensors", write("s.txt", "0 0 1 0 0 1\n"), "--epw",
                    write("w.epw", epw(direct=0)))["sensor:1", "mean_illuminance_lux"]
    assert diffuse() / outside == near(0.5 * 0.5541264, 2e-3)
    model["orphaned_shades"] = [{"identifier": "lid", "properties": {"radiance": {"modifier": "black"}},
                                 "geometry": {"boundary": [[0, -9, 2.01], [9, -9, 2.01], [9, 9, 2.01], [0, 9, 2.01]]}}]
    assert diffuse() / outside == near(0.25 * 0.5541264, 2e-3)


def test_a_modifier_that_is_not_read_is_named(write):
    file = write("m.hbjson", json.dumps(honeybee_room(type="BSDF")))
    assert_refused(("daylight", file), "m.hbjson", "light", "pane", "bsdf")


def test_each_feature_of_a_sequence_has_its_own_vertices(write):
    result = factors(SAMPLES / "two.jsonl")
    assert result["a", "b"] == near(OPPOSITE) and result["b", "area"] == near(81)
    broken = (SAMPLES / "two.jsonl").read_text().replace("[3,2,1,0]", "[4,2,1,0]")
    assert_refused(("factors", write("b.jsonl", broken)), "b.jsonl", "line 3")


def daytime():
    return [(start, middle(start)[2]) for start in hours() if middle(start)[2] > 0]


def tmy3(separator=",", date="%m/%d/%Y"):
    lines = [["1", "TESTVILLE", "ZH", 1, 47.4, 8.5, 400],
             ["Date (MM/DD/YYYY)", "Time (HH:MM)", "GHI (W/m^2)", "GHI source", "DNI (W/m^2)", "DHI (W/m^2)"]]
    lines += [[start.strftime(date), f"{start.hour + 1}:00", round(100 + 600 * rise), 1, 600, 100]
              for start, rise in daytime()]
    return "".join(separator.join(map(str, line)) + "\n" for line in lines)


WEA = "place A town\nlatitude 47.4\nlongitude -8.5\ntime_zone -15\nweather_data_file_units 1\n" + "".join(
    f"6 21 {start.hour + 0.5} 600 100\n" for start, _ in daytime())


def facing_east(write, weather, *words):
    return table("sky", write("g.obj", GROUND), "--sensors", write("s.txt", "0 0 1 1 0 0\n"), "--epw", weather,
                 "--no-reflections", *words)["sensor:1", "direct_kwh_m2"]


def eastern_sun(minutes):
    suns = np.array([middle(start, minutes) for start, _ in daytime()])
    return 0.6 * suns[:, 0].clip(0)[suns[:, 2] > 0].sum()


@pytest.mark.parametrize("name, text", [
    ("w.wea", WEA), ("W.WEA", WEA.replace(" ", "\t").replace("\n", "\r\n\r\n").upper()), ("w.csv", tmy3()),
    ("w.csv", tmy3(";", "%d.%m.%Y").replace("47.4", "47,4").replace("8.5", "8,5")), ("w.csv", tmy3("\t", "%Y-%m-%d")),
    ("w.csv", "sep=;\nWeather, June\n\n" + tmy3(";"))], ids=["wea", "typed", "tmy3", "german", "iso", "titled"])
def test_other_weather_files(write, name, text):
    assert facing_east(write, write(name, text)) == pytest.approx(eastern_sun(30), rel=0.003)


def test_a_time_offset_moves_the_sun(write):
    plain = epw(hours() + [datetime.datetime(2021, 6, 22)])
    stated = plain.replace("COMMENTS 2,", "COMMENTS 2,Irradiance Time Offset (h):-0.1")
    assert abs(eastern_sun(54) / eastern_sun(30) - 1) > 0.02
    for text, offset in [(plain, "-0.1"), (stated, "file")]:
        ours = facing_east(write, write("w.epw", text), f"--time-offset={offset}")
        assert ours == pytest.approx(eastern_sun(54), rel=0.003)
    words = ("sky", write("g.obj", GROUND), "--epw")
    assert "--time-offset" in run(*words, write("w.epw", stated)).stderr
    assert_refused((*words, write("w.epw", plain), "--time-offset", "file"), "w.epw", "offset")
