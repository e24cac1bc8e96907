"""Against other programs' results, which are not ours to bundle."""

import itertools
import subprocess

import numpy
import pytest
from conftest import INPUTS, PROGRAM, Table, data_file, near, run, table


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


@pytest.mark.parametrize("engine, cells", [("raster", 3), ("embree", 1), ("auto", 10)])
def test_room_by_object_with_defaults(tmp_path, engine, cells):
    expected = Table(data_file("view3d/room_by_object.csv").read_text())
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
    if "llvmpipe" in run("factors", INPUTS / "open-box.obj", "--engine", "raster", "--samples", 1).stdout:
        pytest.skip("this takes minutes without a GPU")
    results = {}
    for transport in ("host", "gl-sharing", "external-memory"):
        output = tmp_path / f"{transport}.npz"
        words = [PROGRAM, "factors", scene, "--by", "material", "--transport", transport, "-o", output]
        done = subprocess.run(words, capture_output=True, encoding="utf-8")
        assert done.returncode in (0, 3), done.stderr
        if done.returncode == 0:
            print(name, *done.stderr[done.stderr.index(" patches, "):].splitlines()[:3])
            results[transport] = output.read_bytes()
    assert set(results.values()) == {results["host"]}
    assert_shares(tmp_path / "host.npz", area, escaped, backface)
    if len(results) < 3:
        pytest.skip(f"only these transports run here: {list(results)}")
