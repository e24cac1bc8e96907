"""What a render takes from a file beyond its shape, and its grain, edges and camera."""

import base64
import math

import numpy as np
import pytest
from conftest import INPUTS, near, run, table
from gltf import Builder, Model
from PIL import Image
from test_keep_model import HALVES
from test_light import FLOOR, PLAN, png, read_exr

ROUGH = ("--engine", "embree", "--resolution", 4, "--refinement", 0, "--max-edge", 9)
QUAD = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
# The middles of the pixels of quad_picture(), along x or against y.
PLACES = (np.arange(16) + 0.5) / 8 - 1


def quad(write, attributes, material=None, node=None, light=None, **parts):
    builder = Builder()
    numbers = {name: builder.add(values) for name, values in {"POSITION": QUAD, **attributes}.items()}
    return write("s.gltf", builder.text(
        meshes=[{"primitives": [{"attributes": numbers, "indices": builder.add(HALVES, 5123), "material": 0}]}],
        materials=[material or {"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 0.5, 1]}}],
        extensions={"KHR_lights_punctual": {"lights": [light or {"type": "directional", "intensity": 2 * math.pi}]}},
        nodes=[{"name": "quad", "mesh": 0, **(node or {})},
               {"translation": [0, 0, 1], "extensions": {"KHR_lights_punctual": {"light": 0}}}], **parts))


def quad_picture(scene, *words):
    output = scene.with_name("p.exr")
    run("render", scene, *ROUGH, "--camera=0,0,1", "--look-at=0,0,0", "--fov", 90, "--size", "16x16",
        *words, "-o", output)
    return read_exr(output)


def also_converted(scene):
    """The scene, and what --keep-model makes of it when it has a second file beside it."""
    far = scene.with_name("far.obj")
    far.write_text("v 5 0 0\nv 6 0 0\nv 5 1 0\nf 1 2 3\n")
    done = run("bake", scene, far, *ROUGH, "--keep-model", "--lightmap-size", 16, "-o", scene.with_name("k.glb"))
    assert "rebuilt from its faces" in done.stderr and Model(scene.with_name("k.glb")).node("quad")
    return scene, scene.with_name("k.glb")


def test_the_files_normals_follow_their_node(write):
    """Twice as wide, the quad has normals that lean half as far."""
    scene = quad(write, {"NORMAL": [(0.8, 0, 0.6)] * 4}, node={"scale": [-2, 1, 1]})
    for model in also_converted(scene):
        assert quad_picture(model) == near(0.6 / math.hypot(0.4, 0.6))


def test_the_normals_of_an_obj(tmp_path, write):
    scene = write("s.obj", FLOOR.split("vt")[0] + "vn -3 0 4\nvn 0.6 0 0.8\nf 1//1 2//2 3//-1 4//1\n")
    run("render", scene, *ROUGH, *PLAN, "--sun", "90,60", "--sun-colour", 1, "--sky", 0, "-o", tmp_path / "p.exr")
    cosines = (0.6 * PLACES * 0.5 + 0.8 * math.sqrt(0.75)) / np.hypot(0.6 * PLACES, 0.8)
    assert read_exr(tmp_path / "p.exr")[5, :, 0] == near(0.7 * cosines, 2e-3)


def test_vertex_colours(write):
    scene = quad(write, {"COLOR_0": [(0, 1, 0, 1), (1, 1, 0, 1), (1, 1, 0, 1), (0, 1, 0, 1)]})
    for model in also_converted(scene):
        assert quad_picture(model)[3] == near(np.array([((x + 1) / 2, 1, 0) for x in PLACES]))
    result = table("bake", scene, *ROUGH, "--by", "object")
    assert [result["quad", colour] for colour in "rgb"] == near([0.5, 1, 0], 5e-3)


def test_a_lights_range(write):
    squares = 1 + PLACES**2 + PLACES[:, None]**2
    for model in also_converted(quad(write, {}, light={"type": "point", "intensity": 2 * math.pi, "range": 1.4})):
        assert quad_picture(model)[..., 0] == near(np.maximum(1 - squares**2 / 1.4**4, 0) / squares**1.5, 0.012)


@pytest.mark.parametrize("sampler, known", [
    ({}, [0, 0, 1, 1, 0, 0, 1, 1]), ({"wrapS": 33071}, [0, 0, 0, 0, 0, 0, 1, 1]),
    ({"wrapS": 33648}, [1, 1, 0, 0, 0, 0, 1, 1]),
    ({"wrapS": 33071, "magFilter": 9729}, [0, 0, 0, 0, 0, 0.25, 0.75, 1])])
def test_samplers_and_a_uv_set_for_emission(write, sampler, known):
    """A black texel and a white, for u from -1 to 1. The base colour takes the other set, which is all black."""
    image = "data:image/png;base64," + base64.b64encode(png([[0, 255]])).decode()
    emission = {"index": 0, "texCoord": 1,
                "extensions": {"KHR_texture_transform": {"scale": [2, 1], "offset": [-1, 0]}}}
    scene = quad(write, {"TEXCOORD_0": [(0.25, 0.5)] * 4, "TEXCOORD_1": (QUAD[:, :2] + 1) / 2},
                 {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "emissiveFactor": [1, 1, 1],
                  "emissiveTexture": emission},
                 images=[{"uri": image}], samplers=[sampler], textures=[{"source": 0, "sampler": 0}])
    for model in also_converted(scene):
        assert quad_picture(model)[7, :, 0].reshape(8, 2).mean(1) == near(known)


def test_the_grain_of_a_shadow_falls_with_effort(tmp_path, write):
    """A sun of radius r, over a long edge at height h, casts a penumbra that is 2 r h wide: here 1.86."""
    roof = "o roof\nv -900 -900 200\nv 1 -900 200\nv 1 900 200\nv -900 900 200\nf 5 6 7 8\n"
    scene = write("s.obj", FLOOR + roof)
    x = np.clip(PLACES / (0.00465 * 200), -1, 1)
    known = 0.7 * (0.5 + (x * np.sqrt(1 - x * x) + np.arcsin(x)) / math.pi)

    def error(*words):
        run("render", scene, "--engine", "embree", "--refinement", 0, "--max-edge", 9, "--blockers", "roof", *PLAN,
            "--sun", "0,90", "--sun-colour", 1, "--sky", 0, "--ground", 0, *words, "-o", tmp_path / "p.exr")
        return np.sqrt(((read_exr(tmp_path / "p.exr")[..., 0] - known)**2).mean())

    plain = error("--samples", 1)
    assert plain < 0.03 and max(error("--shadow-effort", 16, "--samples", 1), error("--samples", 16)) < plain / 3


def test_a_lamps_edge_is_smooth(tmp_path, write):
    """It is slanted, and so covers a rising share of the pixels in one row."""
    write("m.mtl", "newmtl a\nKe 1000\n")
    scene = write("s.obj", "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 2 0 0\nv 2 1.125 0\nv 0 1 0\nf 1 2 3 4\n")
    for name in ("p.png", "p.exr"):
        run("render", scene, *ROUGH, *PLAN, "--exposure=0", "-o", tmp_path / name)
    covered = (PLACES + 1) / 2
    assert read_exr(tmp_path / "p.exr")[7, :, 0] == near(1000 * covered, 100)
    shown = ((np.array(Image.open(tmp_path / "p.png"))[7, :, 0] / 255 + 0.055) / 1.055)**2.4
    assert shown == near(covered, 0.1)


@pytest.mark.parametrize("name, is_inside", [("bom-crlf.obj", True), ("open-box.obj", True), ("outward.obj", False)])
def test_the_default_camera_stands_in_a_room_or_a_court(tmp_path, write, name, is_inside):
    write("m.mtl", "newmtl a\nKe 1\n")
    scene = write("s.obj", "mtllib m.mtl\nusemtl a\n" + (INPUTS / name).read_text(encoding="utf-8-sig"))
    done = run("render", scene, *ROUGH[:6], "--max-edge", 0.3, "--size", "8x6", "-o", tmp_path / "p.png")
    camera = np.array(done.stderr.split("--camera=")[1].split()[0].split(","), float)
    assert (abs(camera - 0.5) < 0.5).all() == is_inside


def test_the_default_camera_keeps_off_a_ledge(tmp_path, write):
    """A deep court of 12 by 5, whose ledge of 0.3 has far more daylight than its floor."""
    rings = [(0, 0), (0, 6), (0.3, 6), (0, 6.1), (0, 12)]
    text = "".join(f"v {x} {y} {z}\n" for d, z in rings for x, y in [(d, d), (12 - d, d), (12 - d, 5 - d), (d, 5 - d)])
    text += "f 1 2 3 4\n" + "".join(f"f {i + k} {i + k + 4} {j + k + 4} {j + k}\n"
                                    for k in (0, 4, 8, 12) for i, j in [(1, 2), (2, 3), (3, 4), (4, 1)])
    done = run("render", write("s.obj", text), *ROUGH[:6], "--max-edge", 1, "--sun", "0,40", "--size", "8x6",
               "-o", tmp_path / "p.png")
    x, y, _ = map(float, done.stderr.split("--camera=")[1].split()[0].split(","))
    assert min(x, 12 - x, y, 5 - y) > 0.3


def test_a_bake_says_that_it_has_no_reflections(tmp_path, write):
    scene = quad(write, {}, {"name": "steel", "pbrMetallicRoughness": {"roughnessFactor": 0}})
    words = ("bake", scene, *ROUGH, "-o", tmp_path / "b.glb")
    assert "shows in 1 mirror: steel" in run(*words).stderr
    assert "shows in" not in run(*words, "--mirrors", "matte").stderr
