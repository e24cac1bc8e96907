"""Against other programs' results, which are not ours to bundle."""

import csv
import itertools
import re
import subprocess

import numpy
import pytest
from conftest import INPUTS, PROGRAM, Table, data_file, near, run, table
from shapes import level


def room_obj(cells):
    """The benchmark room, written independently of scenes/generated.cpp."""
    boxes = [("wall", (0, 0, 0), (4, 3, 2.5), 2 * cells)]
    boxes += [(f"box{i}", (0.5 + 1.8 * (i % 2), 0.4 + 1.3 * (i // 2), 0.2 + 0.3 * i), (0.8, 0.7, 0.9), cells)
              for i in range(4)]
    for (name, low, size, count), axis, side in itertools.product(boxes, range(3), range(2)):
        yield f"o {name}_{'xyz'[axis]}{side}"
        for i, j in itertools.product(range(count), repeat=2):
            for du, dv in ((0, 0), (1, 0), (1, 1), (0, 1)):
                share = numpy.roll([side, (i + du) / count, (j + dv) / count], axis)
                yield "v %.17g %.17g %.17g" % tuple(low + share * size)
            yield "f -4 -3 -2 -1" if (side == 0) == (name == "wall") else "f -1 -2 -3 -4"


def require_drawing_on_a_gpu():
    if "llvmpipe" in run("factors", INPUTS / "open-box.obj", "--engine", "raster", "--samples", 1).stdout:
        pytest.skip("this takes minutes without a GPU")


@pytest.mark.parametrize("engine, cells", [("raster", 3), ("embree", 1), ("auto", 10)])
def test_room_by_object_with_defaults(tmp_path, engine, cells):
    expected = Table(data_file("view3d/room_by_object.csv").read_text())
    if engine == "raster":
        require_drawing_on_a_gpu()
    (tmp_path / "room.obj").write_text("\n".join(room_obj(cells)))
    result = table("factors", tmp_path / "room.obj", "--by", "object", "--engine", engine)
    assert result.names == expected.names
    worst = max(abs(result[i, j] - expected[i, j]) for i in result.names for j in result.names)
    print(f"worst error {worst:.2g}")
    assert worst < 1e-3
    assert max(result.column("escaped") + result.column("backface")) < 1e-6


# Counted in Embree with no rule for coincident faces, so `backface` and the area hold only with few of them.
SHARES = [
    ("CornellBox-Original.obj", None, 0.154, None),
    ("hotel-room.glb", None, 0.072, None),
    ("cycloidal.ply", 48.8417, 0.208, 0.199),
    ("new-horizons-body.stl", 101.886, 0.424, 0),
    ("sponza.glb", 1.26688e6, 0.264, 0.183),
]


def assert_shares(file, area, escaped, backface):
    arrays = numpy.load(file)
    means = [numpy.average(arrays[name], weights=arrays["areas"]) for name in ("escaped", "backface")]
    print("escaped %.4f, backface %.4f" % tuple(means))
    assert means[0] == near(escaped, 0.01)
    if area:
        assert arrays["areas"].sum() == pytest.approx(area, rel=1e-4)
        assert means[1] == near(backface, 0.01)


@pytest.mark.parametrize("name, area, escaped, backface", SHARES)
def test_whole_scene_shares(tmp_path, name, area, escaped, backface):
    run("factors", data_file("scenes/" + name), "--by", "material", "--resolution", 16, "-o", tmp_path / "f.npz")
    assert_shares(tmp_path / "f.npz", area, escaped, backface)


@pytest.mark.parametrize("name, area, escaped, backface", SHARES)
def test_real_scenes_through_each_transport(tmp_path, name, area, escaped, backface):
    scene = data_file("scenes/" + name)
    require_drawing_on_a_gpu()
    results = {}
    for transport in ("host", "gl-sharing", "external-memory"):
        output = tmp_path / f"{transport}.npz"
        words = [PROGRAM, "factors", scene, "--by", "material", "--transport", transport, "-o", output]
        done = subprocess.run(words, capture_output=True, encoding="utf-8")
        # Status 3 is also that of a transport that is there and fails.
        is_absent = done.returncode == 3 and not re.search("failed at row|self-test|test pattern", done.stderr)
        assert done.returncode == 0 or is_absent, done.stderr
        if done.returncode == 0:
            print(name, *done.stderr[done.stderr.index(" patches, "):].splitlines()[:3])
            results[transport] = output.read_bytes()
    assert set(results.values()) == {results["host"]}
    assert_shares(tmp_path / "host.npz", area, escaped, backface)
    if len(results) < 3:
        pytest.skip(f"only these transports run here: {list(results)}")


@pytest.mark.parametrize("site, level_sum", [("chicago", 1403.01), ("sydney", 1738.25)])
def test_a_year_against_radiance(tmp_path, site, level_sum):
    weather = data_file(f"weather/{site}.epw")
    known = {row["plane"]: row for row in csv.DictReader(data_file("weather/planes.csv").open()) if row["site"] == site}
    normals = {"horizontal": "0 0 1", "north": "0 1 0", "east": "1 0 0", "south": "0 -1 0", "west": "-1 0 0"}
    (tmp_path / "planes.txt").write_text("".join(f"0 0 0 {normal}\n" for normal in normals.values()))
    (tmp_path / "speck.obj").write_text(level("speck", (0, 1), (0, 1), -99, True))
    run("sky", tmp_path / "speck.obj", "--sensors", tmp_path / "planes.txt", "--epw", weather, "-o", tmp_path / "y.npz")
    arrays = numpy.load(tmp_path / "y.npz")
    assert arrays["total_kwh_m2"][0] == pytest.approx(level_sum, rel=1e-4)
    for name, theirs in [("direct_kwh_m2",) * 2, ("diffuse_kwh_m2", "diffuse_reinhart4_kwh_m2"), ("sun_hours",) * 2]:
        expected = numpy.array([float(known[plane][theirs]) for plane in normals])
        print(site, name, f"off by {abs(arrays[name] / expected - 1).max():.2%} at most")
        assert arrays[name] == pytest.approx(expected, rel=0.01)

    patches = numpy.genfromtxt(data_file(f"weather/{site}-tregenza.csv"), delimiter=",", skip_header=1)
    angles, theirs = patches[:, -2], patches[:, -1]
    difference = (angles * abs(arrays["sky_radiance"][1:] - theirs)).sum() / (angles * theirs).sum()
    print(site, f"level {arrays['total_kwh_m2'][0]:.2f}, sky off by {difference:.2%}")
    assert difference < 0.01


def test_real_cities(tmp_path):
    rough = ("--by", "object", "--epw", data_file("weather/chicago.epw"), "--period", "06-21", "--resolution", 8)
    delft = table("sky", data_file("scenes/delft.city.json"), *rough, "--no-reflections")
    # Some of its faces cover others.
    assert len(delft.names) == 570 and sum(delft.column("area")) == pytest.approx(77526.1, rel=2e-3)
    assert numpy.average(delft.column("sky_view_factor"), weights=delft.column("area")) == near(0.574, 0.003)
    zurich = table("sky", data_file("scenes/zurich-lod2.city.json"), *rough)
    assert len(zurich.names) == 49 and sum(zurich.column("area")) == pytest.approx(62309.8, rel=1e-3)
