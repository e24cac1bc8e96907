"""The same two squares in each format and dialect, and the ways in which files break."""

import base64
import json
import struct

import pytest
from conftest import INPUTS, OPPOSITE, assert_refused, factors, near, table

POINTS = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (0, 1, 1), (1, 1, 1), (1, 0, 1)]
QUADS = [(0, 1, 2, 3), (4, 5, 6, 7)]
VERTICES = "".join("v %d %d %d\n" % point for point in POINTS)


def assert_squares(scene, names, by="object"):
    result = factors(scene, by=by)
    assert result.names == names
    assert result.column("area") == [near(1, 1e-6)] * 2
    assert result[names[0], names[1]] == near(OPPOSITE) and result[names[1], names[0]] == near(OPPOSITE)
    return result


@pytest.mark.parametrize(
    "text, names",
    [
        (VERTICES + "o A\ng roof\nf 1 2 3 4\no B\ng roof\nf 5 6 7 8\n", ["A/roof", "B/roof"]),
        (VERTICES + "f 1//1 2//1 3//1 4//1 # floor\ng Part #2 # top\nl 1 2\nf 5 6 7 8\n", ["pair", "Part #2"]),
        ("o a\rf 1 2 3 4\ro b\rf 5 6 7 8\r" + VERTICES.replace("\n", " 0.5 0.5 0.5\r"), ["a", "b"]),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_obj(write, text, names, encoding):
    assert assert_squares(write("pair.obj", text.encode(encoding)), names).warnings == []


@pytest.mark.parametrize(
    "text, pieces",
    [
        ("v 1,5 0 0\n", ["line 1", "'1,5'", "point"]),
        ("v 0 0\n", ["line 1", "missing"]),
        ("v0 0 0\n", ["line 1", "'v0'"]),
        (VERTICES + "f 1 2\n", ["line 9", "under 3 corners"]),
        (VERTICES + "f 0 1 2\n", ["line 9", "vertex 0"]),
        (VERTICES + "f -9 1 2\n", ["line 9", "vertex -9"]),
        (VERTICES + "f 1 2 4294967299\n", ["line 9", "4294967299"]),
        (VERTICES + "surf 0 1 0 1 1 2 3 4\n", ["line 9", "free-form"]),
        (VERTICES, ["no faces"]),
    ],
)
def test_broken_obj(write, text, pieces):
    assert_refused(["factors", write("bad.obj", text)], "bad.obj", *pieces)


def test_several_files_make_one_scene(write):
    lower = write("lower.obj", VERTICES + "f 1 2 3 4\n")
    result = factors(lower, write("upper.obj", VERTICES + "f -4 -3 -2 -1\n"))
    assert result["lower", "upper"] == near(OPPOSITE)


def text_stl():
    text = ""
    for name, (a, b, c, d) in zip(["lower part", "upper"], QUADS):
        text += f"solid {name}\n"
        for corners in ((a, b, c), (a, c, d)):
            vertices = "".join("vertex %e %e %e\n" % POINTS[i] for i in corners)
            text += f"facet normal nan 0 0\nouter loop\n{vertices}endloop\nendfacet\n"
        text += f"endsolid {name}\n"
    return text


def test_stl(write):
    assert_squares(write("pair.stl", text_stl()), ["lower part", "upper"])
    assert_refused(["factors", write("cut.stl", text_stl().rsplit("facet normal", 1)[0])], "cut.stl", "cut short")
    binary = (INPUTS / "solid-header.stl").read_bytes()
    assert_refused(["factors", write("cut.stl", binary[:-60])], "12 triangles", "holds 10")


def ply(form, faces=QUADS):
    header = (
        f"ply\nformat {form} 1.0\ncomment far from the origin\nelement vertex 8\nproperty uchar red\n"
        "property double x\nproperty double y\nproperty double z\nelement face 2\n"
        "property list uchar int vertex_indices\nproperty short mark\nend_header\n"
    )
    items = [("Bddd", 10, x + 5e6 + 0.1, y, z) for x, y, z in POINTS] + [("Biiiih", 4, *f, -1) for f in faces]
    if form == "ascii":
        return (header + "".join(" ".join(map(repr, item[1:])) + "\n" for item in items)).encode()
    return header.encode() + b"".join(struct.pack("<>"["big" in form] + item[0], *item[1:]) for item in items)


@pytest.mark.parametrize("form", ["ascii", "binary_little_endian", "binary_big_endian"])
def test_ply(write, form):
    assert_squares(write("pair.ply", ply(form)), ["pair:1", "pair:2"], by="face")
    place = "line" if form == "ascii" else "byte"
    assert_refused(["factors", write("bad.ply", ply(form)[:-5])], "bad.ply", place, "face 2 of 2")
    assert_refused(["factors", write("bad.ply", ply(form, [QUADS[0], (4, 5, 6, 8)]))], place, "vertex 8")
    assert_refused(["factors", write("bad.ply", ply(form).replace(b"face 2", b"face 1"))], "more data")


def gltf():
    """One square, as a fan and as a strip, from interleaved and quantised positions."""
    data = b"".join(struct.pack("<HHHxx", 65535 * x, 65535 * y, 0) for x, y, _ in POINTS[:4]) + bytes([0, 1, 3, 2])
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return data, {
        "asset": {"version": "2.0"},
        "extensionsRequired": ["KHR_mesh_quantization"],
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"translation": [5e6 + 0.1, 0, 0], "children": [1, 2]},
            {"name": "lower", "mesh": 0},
            {"mesh": 1, "translation": [0, 1, 1], "rotation": [1, 0, 0, 0]},
        ],
        "materials": [{"name": "tile"}],
        "meshes": [
            {"primitives": [{"attributes": {"POSITION": 0}, "mode": 6, "material": 0}]},
            {"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "indices": 1},
                            {"attributes": {"POSITION": 0}, "mode": 1}]},
        ],
        "accessors": [
            {"bufferView": 0, "componentType": 5123, "normalized": True, "count": 4, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5121, "count": 4, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 32, "byteStride": 8},
            {"buffer": 0, "byteOffset": 32, "byteLength": 4},
        ],
        "buffers": [{"byteLength": 36, "uri": uri}],
    }


def test_gltf_and_glb(write):
    data, model = gltf()
    assert_squares(write("pair.gltf", json.dumps(model)), ["lower", "pair:node2"])

    write("pair data.bin", data)
    model["buffers"][0]["uri"] = "pair%20data.bin"
    model["images"] = [{"uri": "absent.png"}]
    assert_squares(write("pair.gltf", json.dumps(model)), ["tile", "default"], by="material")

    del model["buffers"][0]["uri"]
    text = json.dumps(model).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
    glb = struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
    assert_squares(write("pair.glb", glb), ["lower", "pair:node2"])
    assert_refused(["factors", write("cut.glb", glb[:-8])], "cut.glb", "cut short")


@pytest.mark.parametrize(
    "spoil, piece",
    [
        (lambda model: model["extensionsRequired"].append("KHR_meshopt_compression"), "KHR_meshopt_compression"),
        (lambda model: model["accessors"][0].update(count=5), "accessor 0"),
        (lambda model: model["accessors"][0].update(count=3), "vertex 3"),
        (lambda model: model["nodes"][2].update(children=[0]), "node 0"),
        (lambda model: model["nodes"][1].update(mesh=7), "mesh 7"),
        (lambda model: model["meshes"][0]["primitives"][0].pop("attributes"), "attributes"),
        (lambda model: model["buffers"][0].update(uri="absent.bin"), "absent.bin"),
    ],
)
def test_broken_gltf(write, spoil, piece):
    model = gltf()[1]
    spoil(model)
    assert_refused(["factors", write("bad.gltf", json.dumps(model))], "bad.gltf", piece)


def test_broken_json_has_its_line(write):
    assert_refused(["factors", write("bad.gltf", '{\n"asset": {\n,}}')], "bad.gltf", "line 3")


@pytest.mark.parametrize(
    "text",
    [
        "# Radiance style\n0.5 0.25 1e-1  0 0 2\n",
        "0.5, 0.25, 0.1, 0, 0, 1",
        'Sensors, level 2\nx,y,z,nx,ny,nz\n"0,5","0,25","0,1",0,0,1\n',
        "0,5\t0,25\t0,1\t0\t0\t1\r\n",
        "Label;NX;NY;NZ;X (m);Y (m);Z (m)\ndesk;0;0;1;0,5;0,25;0,1\n",
    ],
)
def test_sensors(write, text):
    result = table("sky", INPUTS / "open-box.obj", "--sensors", write("points.txt", text), "--resolution", 2)
    assert [result.column(name) for name in ("x", "y", "z", "nz")] == [[0.5], [0.25], [0.1], [1]]


@pytest.mark.parametrize(
    "text, pieces",
    [
        ("0 0 0 0 0 1\n0 0 0 0 1\n", ["line 2", "5 fields"]),
        ("0 0 O 0 0 1\n0 0 0 0 0 1\n", ["line 1", "'O'"]),
        ("1 0 0 0 0 0 1\n", ["line 1", "7 fields"]),
        ("0,0,0,0,0,1\n#DIV/0!,0,0,0,0,1\n", ["line 2", "#DIV/0!"]),
        ("0 0 0 0 0 0\n", ["line 1", "normal"]),
        ("x y z nx ny nz\n", ["no sensors"]),
    ],
)
def test_broken_sensors(write, text, pieces):
    assert_refused(["sky", INPUTS / "open-box.obj", "--sensors", write("points.txt", text)], "points.txt", *pieces)
