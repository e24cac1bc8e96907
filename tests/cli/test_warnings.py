"""Modelling faults are named with a way to mend them, and sound scenes get no warning."""

import itertools
import json

import pytest
from conftest import INPUTS, ROOT, assert_cube, data_file, factors, run, table


def box(name, low, high, inward, leave_out=(), flip=()):
    """One object, whose faces are low x, high x, low y and so on, counted from 1."""
    text = f"o {name}\n"
    for number, (axis, side) in enumerate(itertools.product(range(3), range(2)), 1):
        for u, v in [] if number in leave_out else [(0, 0), (1, 0), (1, 1), (0, 1)]:
            ends = {axis: side, (axis + 1) % 3: u, (axis + 2) % 3: v}
            text += "v %r %r %r\n" % tuple((low, high)[ends[i]][i] for i in range(3))
        if number not in leave_out:
            text += "f -4 -3 -2 -1\n" if ((side == 0) == inward) != (number in flip) else "f -1 -2 -3 -4\n"
    return text


ROOM = ((0, 0, 0), (1, 1, 1))
TABLE = ((0.3, 0.3, 0.3), (0.6, 0.6, 0.6))
FACES = [f"room:{i}" for i in range(1, 7)]


def only_warning(scene, *words):
    (warning,) = factors(scene, *words).warnings
    return warning


def test_one_flipped_face(write):
    scene = write("s.obj", box("room", *ROOM, True, flip=[1]))
    assert "1 face flipped against the neighbours: room:1; " in only_warning(scene)
    mended = factors(scene, "--flip=room:1", by="face")
    assert_cube(mended, FACES)
    assert mended.warnings == []


def test_a_room_inside_out_around_its_furniture(write):
    scene = write("s.obj", box("room", *ROOM, False) + box("table", *TABLE, False))
    warning = only_warning(scene)
    assert "point out" in warning and "room" in warning and "table" not in warning
    assert factors(scene, "--flip=room").warnings == []


def test_furniture_inside_out(write):
    scene = write("s.obj", box("room", *ROOM, True) + box("table", *TABLE, True))
    assert "inside out, so that others see only their backs: table; --flip" in only_warning(scene)


def test_a_leak(write):
    lid = "o lid\nv 0 0 1\nv 0 0.99 1\nv 1 0.99 1\nv 1 0 1\nf -4 -3 -2 -1\n"
    warning = only_warning(write("s.obj", box("room", *ROOM, True, leave_out=[6]) + lid))
    assert "leaks" in warning and "room:4" in warning and "lid" in warning and "close the gap" in warning


def test_see_through_materials(write):
    write("m.mtl", "newmtl glass\nd 0.2\nnewmtl wall\nd 1\nTr 1\nnewmtl unused\nd 0\n")
    room = box("room", *ROOM, True).replace("v 1 1 1\n", "v 1 1 1\nusemtl glass\n")
    scene = write("s.obj", "mtllib m.mtl\nusemtl wall\n" + room)
    assert "1 see-through material treated as opaque: glass; delete" in only_warning(scene)

    model = json.loads((INPUTS / "mirrored.gltf").read_text())
    model["materials"] = [{"name": "pane", "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}]
    model["meshes"][0]["primitives"][0]["material"] = 0
    assert "opaque: pane" in only_warning(write("s.gltf", json.dumps(model)))


@pytest.mark.parametrize(
    "text",
    [
        box("a", *ROOM, False) + box("b", (5, 0, 0), (6, 1, 1), False),
        box("outer", (-0.1, -0.1, -0.1), (1.1, 1.1, 1.1), False) + box("inner", *ROOM, True),
        box("room", *ROOM, True) + box("table", *TABLE, False, leave_out=[5]),
        box("room", *ROOM, True, leave_out=[6]),
        (ROOT / "scenes" / "study.obj").read_text().replace("mtllib", "#"),
    ],
    ids=["solids apart", "walls with two skins", "furniture open underneath", "no lid", "study"],
)
def test_no_wolf_is_cried(write, text):
    assert factors(write("s.obj", text)).warnings == []


def test_a_lone_building_is_fine_under_the_sky():
    assert table("sky", INPUTS / "outward.obj", "--samples", 1).warnings == []


@pytest.mark.parametrize("name", ["sponza.glb", "hotel-room.glb", "cycloidal.ply", "new-horizons-body.stl"])
def test_real_scenes_get_few_lines(name):
    messages = run("factors", data_file("scenes/" + name), "--by", "material", "--resolution", 2).stderr
    assert messages.count("\n") <= (0 if "stl" in name else 5) and len(messages) < 1500
    assert "point out" not in messages and "leaks" not in messages
