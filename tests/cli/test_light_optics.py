"""What glTF and MTL say of masks, glass and mirrors, and the light that then arrives."""

import base64
import json
import struct

import numpy
import pytest
from conftest import INPUTS, near, run, table
from shapes import level
from test_light import png, read_exr

OVERHEAD = ("--sun", "0,90", "--sun-colour", 2, "--sky", 0, "--ground", 0, "--max-edge", 0.25, "--resolution", 2)
SHEET = "v 0 0 0.01\nv 1 0 0.01\nv 1 1 0.01\nv 0 1 0.01\n"
SHEET += "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\no sheet\nusemtl a\nf -4/1 -3/2 -2/3 -1/4\n"
# Pixels that are a quarter opaque in all, and half in grey.
HOLES = [[(255, 255, 255, 255), (255, 255, 255, 0)], [(0, 0, 0, 0), (0, 0, 0, 0)]]


def floor_light(result):
    assert not [line for line in result.warnings if "see-through" in line]
    return [result["floor", colour] / 2 for colour in "rgb"]


@pytest.mark.parametrize("statements, passed", [
    ("d 0.25", (0.75,) * 3),
    ("Tr 0.4", (0.4,) * 3),
    ("Tr 1\nTf 1 1 1\nillum 4", (0,) * 3),
    ("Tf 1 0.5 0\nTr 0.9\nd 0.2", (0.8, 0.4, 0)),
    ("map_d alpha.png", (0.75,) * 3),
    ("d 0\nmap_d grey.png", (0.5,) * 3),
])
def test_mtl_lets_light_through(write, statements, passed):
    write("alpha.png", png(HOLES))
    write("grey.png", png([[pixel[:3] for pixel in row] for row in HOLES]))
    write("m.mtl", f"newmtl a\nKd 0\n{statements}\nnewmtl grey\nKd 0.5\n")
    floor = level("floor", (0, 1), (0, 1), 0, up=True)
    scene = write("s.obj", "mtllib m.mtl\nusemtl grey\n" + floor + SHEET)
    assert floor_light(table("bake", scene, *OVERHEAD, "--by", "object")) == near([0.5 * p for p in passed], 0.01)


def floor_and_sheet(write, material):
    """Two unit squares that face up, 0.01 apart."""
    corners = [(0, 0, 1), (1, 0, 1), (1, 0, 0), (0, 0, 1), (1, 0, 0), (0, 0, 0)]
    data = b"".join(struct.pack("<3f", *c) for c in corners) + b"".join(struct.pack("<2f", c[0], c[2]) for c in corners)
    embed = lambda kind, content: f"data:{kind};base64," + base64.b64encode(content).decode()  # noqa: E731
    return write("s.gltf", json.dumps({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0, "name": "floor"}, {"mesh": 1, "name": "sheet", "translation": [0, 0.01, 0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": i}]} for i in (0, 1)],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.05, 0.05, 0.05, 1]}}, material],
        "textures": [{"source": 0}],
        "images": [{"uri": embed("image/png", png(HOLES))}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 72, "componentType": 5126, "count": 6, "type": "VEC2"}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": embed("application/octet-stream", data)}],
    }))


def surface(colour=(1, 1, 1, 1), mode="OPAQUE", transmission=0, **more):
    return {"pbrMetallicRoughness": {"baseColorFactor": colour, **more}, "alphaMode": mode,
            "extensions": {"KHR_materials_transmission": {"transmissionFactor": transmission}}}


@pytest.mark.parametrize("material, passed", [
    (surface(mode="MASK", baseColorTexture={"index": 0}), (0.75,) * 3),
    (surface((1, 1, 1, 0.4), "MASK", baseColorTexture={"index": 0}), (1,) * 3),
    (surface(baseColorTexture={"index": 0}), (0,) * 3),
    (surface((1, 1, 1, 0.3), "BLEND"), (0.7,) * 3),
    (surface((1, 0.5, 0, 1), transmission=0.6), (0.6, 0.3, 0)),
    (surface((1, 0.5, 0, 1), transmission=1), (0.918, 0.459, 0)),
])
def test_gltf_lets_light_through(write, material, passed):
    result = table("bake", floor_and_sheet(write, material), *OVERHEAD, "--by", "object")
    assert [value / 0.05 for value in floor_light(result)] == near(list(passed), 0.015)


def test_a_picture_shows_the_sky_in_smooth_metal_and_the_floor_in_a_hole(write, tmp_path):
    def picture(material, *words):
        run("render", floor_and_sheet(write, material), "--sun", "0,90", "--sun-colour", 0, "--sky", 1, "--ground", 0,
            "--max-edge", 0.25, "--camera=0.5,5,0.501", "--look-at=0.5,0,0.5", "--fov", 10, "--size", "8x8", *words,
            "-o", tmp_path / "p.exr")
        return read_exr(tmp_path / "p.exr")

    gold = surface((1, 0.7, 0.3, 1), roughnessFactor=0.05)
    assert picture(gold)[4, 4] == near(numpy.array([1, 0.7, 0.3]))
    assert picture(gold, "--mirrors", "black")[4, 4] == near(numpy.zeros(3))
    cut = picture(surface((0.8, 0.8, 0.8, 1), "MASK", baseColorTexture={"index": 0}))
    assert cut[[1, 1, 6, 6], [1, 6, 1, 6], 0] == near(numpy.array([0.8, 0.05, 0.05, 0.05]), 5e-3)


def test_the_sun_comes_in_by_a_window():
    words = ("bake", INPUTS / "window.gltf", "--sun", "180,35", "--by", "object", "--max-edge", 0.5, "--resolution", 8)
    assert table(*words)["floor", "r"] > 0.1


def test_patches_are_refined_for_the_sky(tmp_path):
    """Under a square top, the sky that is lost is a sum of four factors to rectangles."""
    def corner(a, b):
        a, b = a / 0.1, b / 0.1
        terms = [p / numpy.hypot(1, p) * numpy.arctan(q / numpy.hypot(1, p)) for p, q in ((a, b), (b, a))]
        return sum(terms) / (2 * numpy.pi)

    run("render", INPUTS / "table.obj", "--sky", 1, "--ground", 0, "--camera=0,-.001,4", "--look-at=0,0,0",
        "--fov", 53.13, "--size", "200x200", "-o", tmp_path / "p.exr")
    x = (numpy.arange(200) - 99.5) / 50
    known = 1 - 2 * (corner(0.5 - x, 0.5) + corner(0.5 + x, 0.5))
    assert 2 * read_exr(tmp_path / "p.exr")[100, :, 0] == near(known, 0.03)
