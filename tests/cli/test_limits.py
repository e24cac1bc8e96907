"""What a scene file cannot make us do."""

import base64
import json
import math
import os
import random

import pytest
from conftest import INPUTS, assert_refused, factors

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"


@pytest.fixture
def model():
    return json.loads((INPUTS / "mirrored.gltf").read_text())


def test_buffers_come_only_from_the_scenes_folder(tmp_path, write, model):
    data = base64.b64decode(model["buffers"][0]["uri"].split(",")[1])
    outside = write("secret.bin", data)
    write("scene/a+b.bin", data)
    (tmp_path / "scene" / "link.bin").symlink_to(outside)
    os.mkfifo(tmp_path / "scene" / "pipe.bin")
    for uri, cause in [
        ("../secret.bin", "outside"),
        ("%2e%2e/secret.bin", "outside"),
        (str(outside), "outside"),
        ("link.bin", "outside"),
        ("pipe.bin", "not an ordinary file"),
        (outside.as_uri(), "address"),
    ]:
        model["buffers"][0]["uri"] = uri
        assert_refused(["factors", write("scene/s.gltf", json.dumps(model))], "s.gltf", cause)
    model["buffers"][0]["uri"] = "a+b.bin"
    assert factors(write("scene/s.gltf", json.dumps(model))).names == ["lower", "upper"]


def test_libraries_come_only_from_the_scenes_folder(tmp_path, write):
    write("secret.mtl", "newmtl a\nd 0.5\n")
    scene = write("scene/s.obj", "mtllib ../secret.mtl\nmtllib pipe.mtl\nusemtl a\n" + TRIANGLE + "f 1 2 3\n")
    os.mkfifo(tmp_path / "scene" / "pipe.mtl")
    (warning,) = factors(scene).warnings
    assert "line 1: ../secret.mtl is outside" in warning and "line 2: pipe.mtl is not an ordinary" in warning


def test_instances_are_counted_before_they_are_made(write, model):
    model["meshes"][0]["primitives"] *= 10_000
    model["nodes"] = [{"mesh": 0}] * 10_000
    model["scenes"] = [{"nodes": list(range(10_000))}]
    assert_refused(["factors", write("s.gltf", json.dumps(model))], "s.gltf", "faces, and there is room for")


def test_deep_json_is_refused_and_a_deep_tree_is_read(write, model):
    assert_refused(["factors", write("s.gltf", '{"extras":' + "[" * 100_000)], "nested more than 200")
    model["nodes"] = [{"children": [i + 1]} for i in range(50_000)] + [{"mesh": 0, "name": "leaf"}]
    model["scenes"] = [{"nodes": [0]}]
    assert factors(write("s.gltf", json.dumps(model))).names == ["leaf"]


def polygon(count, shuffled=False):
    order = random.Random(1).sample(range(1, count + 1), count) if shuffled else range(1, count + 1)
    angles = [2 * math.pi * i / count for i in range(count)]
    return "".join(f"v {math.cos(a)} {math.sin(a)} 0\n" for a in angles) + "f " + " ".join(map(str, order))


@pytest.mark.parametrize(
    "make, cause",
    [
        (lambda: "o " + "n" * 2000 + "\n" + TRIANGLE + "f 1 2 3\n", "the limit is 1024"),
        (lambda: polygon(100_001), "at most 100000"),
        (lambda: polygon(20_000, shuffled=True), "crosses itself"),
        (lambda: TRIANGLE + "f 1 2 3\n" * 50_000, "duplicate faces"),
    ],
)
def test_obj_beyond_the_limits(write, make, cause):
    assert_refused(["factors", write("s.obj", make())], "s.obj", cause)


def test_a_polygon_of_many_corners_is_read(write):
    assert factors(write("s.obj", polygon(5000)))["s", "area"] == pytest.approx(math.pi, rel=1e-5)


def test_counts_in_a_header_allocate_nothing(write):
    header = "ply\nformat ascii 1.0\nelement vertex 4000000000\nproperty float x\nend_header\n"
    assert_refused(["factors", write("s.ply", header)], "line 3", "cannot hold")
    assert_refused(["factors", write("s.stl", b"\0" * 80 + b"\xff\xff\xff\x01" + b"\0" * 50)], "holds 1")
