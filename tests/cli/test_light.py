"""nusselt render and nusselt bake, with their files read by other means than ours."""

import base64
import io
import json
import math
import struct
import zlib

import numpy
import pytest
from conftest import INPUTS, ROOT, assert_refused, near, run, table
from PIL import Image

BOX = ROOT / "scenes" / "box.obj"
ROUGH = ("--max-edge", 0.25, "--resolution", 8, "--refinement", 1)
FLOOR = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl a\nf 1/1 2/2 3/3 4/4\n"
PLAN = ("--camera=1,1,1", "--look-at=1,1,0", "--fov", 90, "--size", "16x16")


def png(pixels):
    out = io.BytesIO()
    Image.fromarray(numpy.array(pixels, dtype=numpy.uint8)).save(out, "PNG")
    return out.getvalue()


def read_exr(path):
    """Scan lines of three float channels, in blocks of 16 that are deflated."""
    data = path.read_bytes()
    assert data[:4] == b"\x76\x2f\x31\x01"
    window = data.index(b"dataWindow\0box2i\0") + 21
    width, height = numpy.frombuffer(data, "<i4", 4, window)[2:] + 1
    place = 8
    while data[place]:
        place = data.index(b"\0", data.index(b"\0", place) + 1) + 1
        place += 4 + struct.unpack_from("<i", data, place)[0]
    rows = b""
    for start in struct.unpack_from(f"<{math.ceil(height / 16)}Q", data, place + 1):
        first, size = struct.unpack_from("<ii", data, start)
        block = data[start + 8:start + 8 + size]
        if size < min(16, height - first) * width * 12:
            steps = numpy.frombuffer(zlib.decompress(block), numpy.uint8).astype(int) - 128
            block = ((steps.cumsum() + 128) % 256).astype(numpy.uint8).reshape(2, -1).T.tobytes()
        rows += block
    return numpy.frombuffer(rows, "<f4").reshape(height, 3, width).transpose(0, 2, 1)[..., ::-1]


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        assert struct.unpack_from("<4sII", data) == (b"glTF", 2, len(data))
        size = struct.unpack_from("<I", data, 12)[0]
        self.json, self.binary = json.loads(data[20:20 + size]), data[28 + size:]

    def view(self, number):
        view = self.json["bufferViews"][number]
        return self.binary[view.get("byteOffset", 0):][:view["byteLength"]]

    def attribute(self, name, attribute):
        (node,) = [node for node in self.json["nodes"] if node["name"] == name]
        accessor = self.json["accessors"][self.json["meshes"][node["mesh"]]["primitives"][0]["attributes"][attribute]]
        return numpy.frombuffer(self.view(accessor["bufferView"]), "<f4").reshape(accessor["count"], -1)


def test_the_csv_solves_the_radiosity_equation(write):
    write("m.mtl", "newmtl lamp\nKd 0.2 0.3 0.4\nKe 1 2 3\nnewmtl wall\nKd 0.8 0.5 0.1\n")
    cube = (INPUTS / "bom-crlf.obj").read_text(encoding="utf-8-sig")
    scene = write("s.obj", "mtllib m.mtl\nusemtl lamp\n" + cube.replace("o ceiling", "o ceiling\nusemtl wall"))
    result = table("bake", scene, "--max-edge", 2, "--refinement", 0, "--samples", 64)
    assert result.header == ["name", "area", "r", "g", "b"]
    factors = (1 - numpy.eye(6)) / 5
    for channel, lamp, wall, emission in zip("rgb", (0.2, 0.3, 0.4), (0.8, 0.5, 0.1), (1, 2, 3)):
        known = numpy.linalg.solve(numpy.eye(6) - numpy.diag([lamp] + [wall] * 5) @ factors, [emission] + [0] * 5)
        assert result.column(channel) == pytest.approx(list(known), rel=5e-3)


def test_textures_and_the_way_up(tmp_path, write):
    write("textures/t.png", png([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (188, 188, 188)]]))
    write("m.mtl", "newmtl a\nKd 0.5\nmap_Kd -bm 1 textures\\t.png\n")
    scene = write("s.obj", "mtllib m.mtl\n" + FLOOR)
    run("render", scene, "--sky", 2, "--max-edge", 3, *PLAN, "-o", tmp_path / "p.exr")
    corners = read_exr(tmp_path / "p.exr")[[2, 2, 13, 13], [2, 13, 2, 13]]
    assert corners == near(numpy.array([(1, 0, 0), (0, 1, 0), (0, 0, 1), (0.5029,) * 3]))

    run("render", scene, "--sky", 2, "--max-edge", 3, *PLAN, "--exposure=-2", "-o", tmp_path / "p.png")
    # 0.1257 in sRGB.
    assert Image.open(tmp_path / "p.png").getpixel((13, 13)) == (99, 99, 99)


def test_what_cannot_be_read_of_a_material_is_told(tmp_path, write):
    write("secret.png", png([[(255, 0, 0)]]))
    write("scene/m.mtl", "newmtl a\nKd 0,5 0,5 0,5\nmap_Kd ../secret.png\n")
    result = table("bake", write("scene/s.obj", "mtllib m.mtl\n" + FLOOR), "--sky", 1, "--max-edge", 3)
    (warning,) = result.warnings
    assert "m.mtl: line 2: '0,5'" in warning and "line 3: ../secret.png is outside" in warning
    assert result["s", "g"] == near(0.7)


def test_gltf_lights_textures_and_sides(write):
    data = struct.pack("<9f6f", -1, 0, 1, 2, 0, 1, -1, 0, -2, 0, 0, 1, 0, 0, 1)
    embed = lambda kind, content: f"data:{kind};base64," + base64.b64encode(content).decode()  # noqa: E731
    model = {
        "asset": {"version": "2.0"},
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 1e6 * math.pi}]}},
        "nodes": [{"mesh": 0, "name": "sheet"},
                  {"translation": [0, -1000, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{
            "doubleSided": True,
            "emissiveFactor": [0, 0, 1],
            "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 3}},
            "pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.8, 0, 1], "baseColorTexture": {"index": 0}},
        }],
        "textures": [{"source": 0}],
        "images": [{"uri": embed("image/png", png([[(255, 188, 0)]]))}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"}],
        "bufferViews": [{"buffer": 0, "byteLength": 60}],
        "buffers": [{"byteLength": 60, "uri": embed("application/octet-stream", data)}],
    }
    result = table("bake", write("s.gltf", json.dumps(model)), "--max-edge", 9)
    assert [result["sheet", c] for c in "rgb"] == [0, 0, 3]
    assert [result["sheet:back", c] for c in "rgb"] == [near(0.8), near(0.8 * 0.5029), 3]
    assert result.warnings == []


def test_a_glb_with_vertex_colours(tmp_path):
    run("bake", BOX, *ROUGH, "-o", tmp_path / "b.glb")
    glb = Glb(tmp_path / "b.glb")
    assert "KHR_materials_unlit" in glb.json["materials"][0]["extensions"]
    left, right = (glb.attribute(name, "COLOR_0") for name in ("left", "right"))
    assert (left[:, 0] >= left[:, 2]).all() and (right[:, 0] <= right[:, 2]).all() and 0.1 < left.max() <= 1
    assert left[:, 0].sum() > 5 * left[:, 2].sum() and right[:, 2].sum() > 2 * right[:, 0].sum(), "orange and teal"
    # It comes back in the same place, with glTF's up.
    back = table("sky", tmp_path / "b.glb", "--by", "object", "--resolution", 2)
    assert [back["ceiling", c] for c in ("area", "x", "y", "z", "ny")] == near([4, 1, 2, -1, -1], 1e-5)


def test_a_lightmap_fits_its_glb(tmp_path):
    words = ("bake", BOX, *ROUGH, "--texel-density", 16)
    run(*words, "--exposure=-2", "-o", tmp_path / "b.glb")
    run(*words, "-o", tmp_path / "all.exr")
    run(*words, "--indirect-only", "-o", tmp_path / "indirect.exr")
    glb, whole, indirect = Glb(tmp_path / "b.glb"), read_exr(tmp_path / "all.exr"), read_exr(tmp_path / "indirect.exr")
    texture = numpy.asarray(Image.open(io.BytesIO(glb.view(glb.json["images"][0]["bufferView"]))))
    assert texture.shape == whole.shape and (indirect <= whole).all()

    def middle_of(name):
        return tuple((glb.attribute(name, "TEXCOORD_1").mean(axis=0)[::-1] * whole.shape[:2]).astype(int))

    shown = ((texture[middle_of("left")] / 255 + 0.055) / 1.055) ** 2.4
    assert shown[:2] == pytest.approx((whole[middle_of("left")] * (0.75, 0.22, 0.05) / 4)[:2], rel=0.05)
    # The lamp's light at the middle of that wall, summed over the lamp. A texel's centre is up to 4 cm from there.
    x, y = numpy.meshgrid(numpy.linspace(0.72, 1.28, 50), numpy.linspace(0.7, 1.15, 50) - 1)
    factor = 0.56 * 0.45 * (x / (x**2 + y**2 + 1) ** 2).mean() / math.pi
    assert (whole - indirect)[middle_of("left")] == pytest.approx(factor * numpy.array([20, 18, 15]), rel=0.08)


def test_the_printed_camera_gives_the_same_picture(tmp_path):
    words = ("render", BOX, *ROUGH, "--size", "48x32")
    flags = [w for w in run(*words, "-o", tmp_path / "a.png").stderr.split() if w.startswith("--")]
    run(*words, *flags, "-o", tmp_path / "b.png")
    first, second = (numpy.asarray(Image.open(tmp_path / name)).astype(int) for name in ("a.png", "b.png"))
    assert len(flags) == 4 and abs(first - second).max() <= 2
    assert first[16, 10, 0] > 2 * first[16, 10, 2] and first[16, 37, 2] > 2 * first[16, 37, 0]


@pytest.mark.parametrize(
    "words, piece",
    [
        (["render"], "--output is required"),
        (["render", "-o", "p.jpg"], ".png or .exr"),
        (["render", "-o", "p.png", "--size", "640"], "WIDTHxHEIGHT"),
        (["render", "-o", "p.png", "--camera=1,1,1", "--look-at=1,1,1"], "another point"),
        (["render", "-o", "p.png", "--sky=-1"], "the sky cannot be"),
        (["bake", "-o", "b.csv", "--indirect-only"], "no lightmap"),
        (["bake", "-o", "b.exr", "--texel-density", 1e6], "the limit is 16384"),
        (["bake", "-o", "b.glb", "--residual", 0], "the residual must be from"),
    ],
)
def test_bad_requests(tmp_path, monkeypatch, words, piece):
    monkeypatch.chdir(tmp_path)
    assert_refused([*words, BOX, *ROUGH], piece)
    assert list(tmp_path.iterdir()) == []
