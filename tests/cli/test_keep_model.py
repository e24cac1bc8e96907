"""nusselt bake --keep-model, with its lightmaps applied as an engine would."""

import io
import json
import math
import shutil

import numpy as np
import pytest
from conftest import INPUTS, ROOT, assert_refused, run, table
from gltf import Builder, Model, placed
from PIL import Image
from scipy.ndimage import map_coordinates
from test_light import FLOOR, png, read_exr

QUICK = ("--engine", "embree", "--resolution", 4, "--refinement", 0, "--lightmap-size", 64)
SQUARE = [(0, 0, 0), (0, 0, 1), (1, 0, 1), (1, 0, 0)]
HALVES = [0, 1, 2, 0, 2, 3]
# Many places in a triangle, and its corners.
SHARES = np.vstack([np.random.default_rng(1).dirichlet((1, 1, 1), 2000), np.eye(3)])


def bilinear(image, uvs):
    places = (uvs[..., ::-1] * image.shape[:2] - 0.5).reshape(-1, 2).T
    return map_coordinates(image[..., 0], places, order=1, mode="nearest").reshape(uvs.shape[:-1])


class Baked(Model):
    def __init__(self, path):
        super().__init__(path)
        self.lightmaps = self.json["extras"]["lightmaps"]
        assert self.lightmaps["version"] == 1
        self.pages = [read_exr(path.with_name(page["exr"])) for page in self.lightmaps["pages"]]

    def light_on(self, name, copy=None, level=0, shares=SHARES):
        """Points on each triangle, relative to its node, and the red irradiance there."""
        extras = self.node(name)["extras"]
        entry = extras["lightmap"] if copy is None else extras["lightmaps"][copy]
        uvs = shares @ self.corners(name, f"TEXCOORD_{entry['texCoord']}") * entry["scale"] + entry["offset"]
        assert uvs.min() > 0 and uvs.max() < 1
        page = self.pages[entry["page"]]
        side = len(page) >> level
        return shares @ self.corners(name, "POSITION"), bilinear(page.reshape(side, 2**level, side, -1, 3).mean((1, 3)),
                                                                 uvs)


def bake(scene, folder, *words, patches=("--max-edge", 0.5)):
    done = run("bake", scene, "--keep-model", *QUICK, *patches, *words, "-o", folder / "baked.glb")
    return Baked(folder / "baked.glb"), done.stderr


def tiles(uvs=None):
    """Level squares in one plane, which do not light each other, under a point light at (0, 6, 0)."""
    builder = Builder()
    attributes = {"POSITION": builder.add(SQUARE)}
    if uvs:
        attributes.update(TEXCOORD_0=builder.add(uvs), TEXCOORD_1=builder.add(uvs))
    mesh = {"primitives": [{"attributes": attributes, "indices": builder.add(HALVES, 5123)}]}
    copies = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": builder.add([(0, 0, -2), (2, 0, -2)])}}}
    return builder.text(
        meshes=[mesh, mesh], extensionsUsed=["KHR_lights_punctual", "EXT_mesh_gpu_instancing"],
        extensions={"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 10 * math.pi}]}},
        nodes=[{"name": "alone", "mesh": 0, "translation": [-3, 0, -3], "extras": {"mass": 2}},
               {"name": "large", "mesh": 1, "translation": [1, 0, 1], "scale": [2, 2, 2]},
               {"name": "mirrored", "mesh": 1, "translation": [-1, 0, 2], "scale": [-1, 1, 1]},
               {"name": "copies", "mesh": 1, "extensions": copies},
               {"translation": [0, 6, 0], "extensions": {"KHR_lights_punctual": {"light": 0}}}])


def assert_lit_by_the_point(baked):
    instances = [(name, None, baked.node(name)) for name in ("alone", "large", "mirrored")]
    for name, copy, place in instances + [("copies", i, {"translation": (2 * i, 0, -2)}) for i in (0, 1)]:
        points, light = baked.light_on(name, copy)
        distances = np.linalg.norm(placed(points, **place) - (0, 6, 0), axis=-1)
        assert abs(light / (60 / distances**3) - 1).max() < 0.015, (name, copy)


@pytest.mark.parametrize("uvs, number", [(None, 1), ([(0.2, 0.1), (0.2, 0.7), (0.5, 0.7), (0.5, 0.1)], 1),
                                         ([(0, 0), (0, 1), (1, 1), (0, 1)], 2)], ids=["added", "kept", "overlapping"])
def test_each_instance_has_its_own_light(tmp_path, write, uvs, number):
    scene = write("s.gltf", tiles(uvs))
    baked, messages = bake(scene, tmp_path)
    assert_lit_by_the_point(baked)
    assert baked.node("alone")["extras"]["mass"] == 2
    assert baked.node("large")["extras"]["lightmap"]["texCoord"] == number
    assert ("a further set is added" in messages) == (number == 2)
    assert not uvs or (baked.corners("large", "TEXCOORD_1") == Model(scene).corners("large", "TEXCOORD_1")).all()
    scales = [baked.node(name)["extras"]["lightmap"]["scale"][0] for name in ("large", "mirrored")]
    assert scales[0] == pytest.approx(2 * scales[1])


def test_pages_have_the_size_and_the_density_asked_for(tmp_path, write):
    baked, messages = bake(write("s.gltf", tiles()), tmp_path, "--texel-density", 40)
    assert_lit_by_the_point(baked)
    assert len(baked.pages) >= 3 and {page.shape for page in baked.pages} == {(64, 64, 3)}
    a, b, _ = 64 * baked.corners("alone", "TEXCOORD_1")[0]
    assert np.linalg.norm(a - b) == pytest.approx(40, rel=1e-5)
    assert "lower texel density: large" in messages


def test_small_charts_fill_the_holes_of_large_ones(tmp_path, write):
    """The frame alone would cover 36% of its square, and the sixteen tiles as much again."""
    rim = [(x, y) for low, high in [(0, 10), (1, 9)] for x, y in [(low, low), (high, low), (high, high), (low, high)]]
    text = "".join(f"v {x} {y} 0\n" for x, y in rim) + "f 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"
    for x in range(20, 52, 2):
        text += f"v {x} 0 0\nv {x + 1.5} 0 0\nv {x + 1.5} 1.5 0\nv {x} 1.5 0\nf -4 -3 -2 -1\n"
    baked, messages = bake(write("s.obj", text), tmp_path)
    uvs = baked.corners("s", "TEXCOORD_1")
    covered = abs(np.linalg.det(uvs[:, 1:] - uvs[:, :1])).sum() / 2
    assert covered == pytest.approx(0.72 * (63 / 64)**2, rel=0.03) and f"{covered:.1%} full" in messages


def test_charts_may_be_far_smaller_than_a_texel(tmp_path, write):
    baked, _ = bake(write("s.obj", FLOOR), tmp_path, "--sky", 2, "--texel-density", 1e-200)
    assert baked.light_on("s")[1] == pytest.approx(2, rel=1e-3)


def test_a_baked_model_can_be_baked_again(tmp_path, write):
    first, _ = bake(write("s.gltf", tiles()), tmp_path)
    second, _ = bake(shutil.copy(tmp_path / "baked.glb", tmp_path / "again.glb"), tmp_path)
    assert_lit_by_the_point(second)
    assert second.json["meshes"] == first.json["meshes"]


def without(parts, *keys):
    return {key: value for key, value in parts.items() if key not in keys}


def test_all_of_the_model_is_kept(tmp_path, write):
    """A tent, whose ridge must be split, with all that a vertex or a file can carry."""
    builder = Builder()
    tent = np.array([(0, 0, 0), (0, 0, 1), (1, 2, 1), (1, 2, 0), (2, 0, 1), (2, 0, 0)])
    attributes = {"POSITION": builder.add(tent), "NORMAL": builder.add(np.eye(3)[[0, 0, 1, 1, 2, 2]]),
                  "TEXCOORD_0": builder.add(tent[:, :2] / 2), "_WEIGHT": builder.add(range(6)),
                  "COLOR_0": builder.add(np.arange(24).reshape(6, 4) * 11, 5121, normalized=True)}
    primitive = {"attributes": attributes, "indices": builder.add(HALVES + [3, 2, 4, 3, 4, 5], 5121), "material": 0,
                 "targets": [{"POSITION": builder.add(-tent)}], "extras": {"note": 1}}
    texture = write("the texture.png", png([[(255, 0, 0), (0, 255, 0)]]))
    scene = write("s.gltf", builder.text(
        meshes=[{"primitives": [primitive]}], nodes=[{"name": "tent", "mesh": 0}, {"camera": 0}],
        cameras=[{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
        materials=[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "extensions": {"ACME_fur": {"a": 1}}}],
        textures=[{"source": 0}], images=[{"uri": "the%20texture.png"}], extensionsUsed=["ACME_fur"],
        animations=[{"channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
                     "samplers": [{"input": builder.add(range(6)), "output": attributes["POSITION"]}]}]))
    given, (baked, _) = Model(scene), bake(scene, tmp_path)
    storage = ("accessors", "bufferViews", "buffers", "meshes", "images", "nodes", "extras")
    assert without(baked.json, *storage) == without(given.json, *storage)
    assert [without(node, "extras") for node in baked.json["nodes"]] == given.json["nodes"]
    assert baked.image(0) == texture.read_bytes()
    for name, target in [(name, None) for name in attributes] + [("POSITION", 0)]:
        assert (baked.corners("tent", name, target) == given.corners("tent", name, target)).all()
    (kept,) = baked.json["meshes"][0]["primitives"]
    assert kept["material"] == 0 and kept["extras"] == {"note": 1}
    assert len(baked.values(kept["attributes"]["NORMAL"])) == 8
    assert (baked.values(attributes["POSITION"]) == tent).all(), "the animation shares it"


@pytest.mark.parametrize("name", ["draco.glb", "meshopt-instances.glb", "mirrored.gltf", "uv2-instanced.gltf",
                                  "courtyard.city.json"])
def test_the_same_scene_comes_back(tmp_path, name):
    run("bake", INPUTS / name, "--keep-model", *QUICK, "--max-edge", 100, "-o", tmp_path / "baked.glb")
    given, baked = (table("sky", scene, "--by", "material", "--engine", "embree", "--resolution", 32)
                    for scene in (INPUTS / name, tmp_path / "baked.glb"))
    assert baked.column("area") == pytest.approx(given.column("area"), rel=1e-5)
    assert baked.column("sky_view_factor") == pytest.approx(given.column("sky_view_factor"), abs=0.01)


def test_an_obj_is_converted_with_its_materials(tmp_path, write):
    texture = write("t.png", png([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (9, 9, 9)]]))
    write("mask.png", png([[255, 0], [255, 255]]))
    write("m.mtl", "newmtl a\nKd 0.5 0.4 0.3\nKe 4 2 0\nmap_Kd t.png\nnewmtl b\nmap_Kd t.png\nmap_d mask.png\n")
    second = "o cut\nv 3 0 0\nv 4 0 0\nv 4 1 0\nusemtl b\nf 5/1 6/2 7/3\n"
    baked, _ = bake(write("s.obj", "mtllib m.mtl\n" + FLOOR + second), tmp_path, "--sky", 2)
    plain, cut = baked.json["materials"]
    assert plain["pbrMetallicRoughness"]["baseColorFactor"] == [0.5, 0.4, 0.3, 1]
    assert baked.image(0) == texture.read_bytes()
    assert plain["emissiveFactor"] == [1, 0.5, 0] and cut["alphaMode"] == "BLEND"
    assert np.array(Image.open(io.BytesIO(baked.image(1))))[0].tolist() == [[255, 0, 0, 255], [0, 255, 0, 0]]
    corners = placed(baked.corners("s", "POSITION"), **baked.node("scene"))
    # glTF has y up, and counts an image's rows from the top.
    assert baked.corners("s", "TEXCOORD_0") == pytest.approx(corners[..., ::2] / 2 + (0, 1), abs=1e-6)
    assert baked.light_on("s")[1] == pytest.approx(2, rel=1e-3)


def test_blockers_stay_and_shade(tmp_path):
    baked, _ = bake(INPUTS / "uv2-instanced.gltf", tmp_path, "--blockers", "board")
    assert "extras" not in baked.node("board") and len(baked.corners("board", "POSITION")) == 2
    assert baked.light_on("board2")[1].max() > 0
    floor = baked.light_on("floor")[1]
    assert floor.min() < 0.1 * np.median(floor)


def parted(thickness):
    """Two rooms, of which the left has a light. Their floor knows nothing of the skew wall between them."""
    builder = Builder()
    room = np.array([(x, y, z) for x in (0, 4) for y in (0, 2) for z in (0, 2)])
    wall = np.array([(1.7, 0, 0), (2.3, 0, 2), (2.3, 2, 2), (1.7, 2, 0)])
    quads = {"floor": room[[0, 1, 5, 4]], "ceiling": room[[2, 6, 7, 3]], "west": room[[0, 2, 3, 1]],
             "east": room[[4, 5, 7, 6]], "north": room[[0, 4, 6, 2]], "south": room[[1, 3, 7, 5]],
             "left": wall, "right": wall[::-1] + (thickness, 0, 0)}
    indices = builder.add(HALVES, 5123)
    return builder.text(
        meshes=[{"primitives": [{"attributes": {"POSITION": builder.add(quad)}, "indices": indices}]}
                for quad in quads.values()],
        extensionsUsed=["KHR_lights_punctual"],
        extensions={"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 10}]}},
        nodes=[{"name": name, "mesh": i} for i, name in enumerate(quads)] + [
            {"translation": [1, 1, 1], "extensions": {"KHR_lights_punctual": {"light": 0}}}])


@pytest.mark.parametrize("thickness", [0, 0.03, 0.15])
def test_no_light_crosses_a_thin_wall(tmp_path, write, thickness):
    baked, _ = bake(write("s.gltf", parted(thickness)), tmp_path, patches=())
    texel = 1 / baked.lightmaps["texelDensity"]
    for name in ("floor", "ceiling", "north", "south"):
        points, light = baked.light_on(name)
        beyond = points[..., 0] - 1.7 - 0.3 * points[..., 2]
        assert light[beyond > thickness].max() < 1e-6 and light[beyond < -2.7 * texel].min() > 0.5
    assert baked.light_on("right")[1].max() < 1e-6 and baked.light_on("left")[1].min() > 0.5


def test_nor_in_a_glb_with_the_light_in_its_texture(tmp_path):
    run("bake", INPUTS / "two-rooms.gltf", "--lightmap", *QUICK, "-o", tmp_path / "b.glb")
    model = Model(tmp_path / "b.glb")
    points = placed(SHARES @ model.corners("floor", "POSITION"), **model.node("scene"))
    texture = np.array(Image.open(io.BytesIO(model.image(0))), float)
    light = bilinear(texture, SHARES @ model.corners("floor", "TEXCOORD_1"))
    wall = placed(model.corners("partR", "POSITION"), **model.node("scene"))[0, 0, 0]
    assert light[points[..., 0] > wall].max() == 0 and np.median(light[points[..., 0] < wall]) > 50


@pytest.mark.parametrize("sides", [(), ("--two-sided",)])
def test_a_solid_has_no_dark_halo(tmp_path, write, sides):
    """Under an overhead sun, all of the floor around a black box gets the same light."""
    write("m.mtl", "newmtl a\nKd 0\n")
    box = "".join(f"v {x} {y} {z}\n" for z in (0, 0.5) for x, y in [(1, 0.5), (1.5, 1), (1, 1.5), (0.5, 1)])
    scene = write("s.obj", f"mtllib m.mtl\n{FLOOR}o box\n{box}f 5 6 10 9\nf 6 7 11 10\nf 7 8 12 11\nf 8 5 9 12\n"
                           "f 9 10 11 12\n")
    baked, _ = bake(scene, tmp_path, *sides, "--sun", "0,90", "--sun-colour", 1, "--sky", 0, "--ground", 0)
    points, light = baked.light_on("s")
    outside = abs(placed(points, **baked.node("scene"))[..., ::2] - (1, -1)).sum(-1) > 0.5
    assert light[outside].min() > 0.7


@pytest.mark.parametrize("overlap", [0, 0.04])
def test_nor_have_solids_that_meet(tmp_path, write, overlap):
    """Two bars of a frame, under two texels wide. From within one, the other's side is a front."""
    write("m.mtl", "newmtl a\nKd 0\n")
    bars = [((0.5, 0.5), (1.5, 0.56)), ((1.44, 0.56 - overlap), (1.5, 1.5))]
    sides = "f -8 -7 -3 -4\nf -7 -6 -2 -3\nf -6 -5 -1 -2\nf -5 -8 -4 -1\nf -4 -3 -2 -1\n"
    frame = "".join("".join(f"v {x} {y} {z}\n" for z in (0, 0.1) for x, y in [(a, b), (c, b), (c, d), (a, d)]) + sides
                    for (a, b), (c, d) in bars)
    baked, _ = bake(write("s.obj", f"mtllib m.mtl\n{FLOOR}o frame\nusemtl a\n{frame}"), tmp_path,
                    "--sun", "0,90", "--sun-colour", 1, "--sky", 0, "--ground", 0)
    points, light = baked.light_on("s", shares=np.random.default_rng(1).dirichlet((1, 1, 1), 100000))
    plan = placed(points, **baked.node("scene"))[..., ::2] * (1, -1)
    outside = np.all([((plan < low) | (plan > high)).any(-1) for low, high in bars], 0)
    assert light[outside].min() > 0.7


@pytest.mark.parametrize("padding, level", [(1, 0), (3, 1), (6, 2)])
def test_padding_keeps_charts_apart_in_mipmaps(tmp_path, padding, level):
    """Each side of the cube has a light of its own."""
    baked, _ = bake(INPUTS / "outward.obj", tmp_path, "--sun", "60,50", "--sun-colour", 1, "--sky", 0, "--ground", 0,
                    "--padding", padding)
    azimuth, altitude = np.radians([60, 50])
    sun = np.array([np.sin(azimuth) * np.cos(altitude), np.cos(azimuth) * np.cos(altitude), np.sin(altitude)])
    for name in [node["name"] for node in baked.json["nodes"] if "mesh" in node]:
        corners = baked.corners(name, "POSITION")
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        assert abs(baked.light_on(name, level=level)[1] - np.maximum(normals @ sun, 0)[:, None]).max() < 1e-5


@pytest.mark.parametrize("words, scale", [((), None), (("--exposure=2",), 0.25)])
def test_the_png_is_proportional_to_the_light(tmp_path, write, words, scale):
    baked, messages = bake(write("s.gltf", tiles()), tmp_path, *words)
    (page,) = baked.lightmaps["pages"]
    assert page["pngScale"] == (scale or baked.pages[0].max()) and f"irradiance of {page['pngScale']:.6g}" in messages
    assert ("is clipped at 0.25" in messages) == bool(scale)
    shown = ((np.array(Image.open(tmp_path / page["png"])) / 255 + 0.055) / 1.055)**2.4
    assert abs(shown * page["pngScale"] / np.minimum(baked.pages[0], page["pngScale"]) - 1).max() < 0.007


def test_the_extras_hold_all_that_the_first_version_did(tmp_path):
    def keys(part):
        if isinstance(part, list):
            return set().union(*map(keys, part))
        return {(key, *rest) for key in part for rest in keys(part[key])} if isinstance(part, dict) else {()}

    first = json.loads((ROOT / "tests" / "fixtures" / "lightmaps-1.json").read_text())
    baked, _ = bake(INPUTS / "uv2-instanced.gltf", tmp_path)
    assert keys(first) <= keys(baked.json)


@pytest.mark.parametrize("words, piece", [
    (["-o", "b.exr"], "must end in .glb"),
    (["-o", "b.glb", "--lightmap"], "excludes"),
    (["-o", "b.glb", "--padding", 0], "from 1 to 64"),
    (["-o", "b.glb", "--lightmap-size", 4, "--padding", 3], "'s' does not fit on a page of 4 x 4"),
    (["-o", "t.glb"], "t-lightmap-0.png: it is a file of the scene"),
])
def test_bad_requests(tmp_path, write, monkeypatch, words, piece):
    monkeypatch.chdir(tmp_path)
    given = {write("t-lightmap-0.png", png([[0]])), write("m.mtl", "newmtl a\nmap_Kd t-lightmap-0.png\n"),
             write("s.obj", "mtllib m.mtl\n" + FLOOR)}
    assert_refused(["bake", "s.obj", "--keep-model", *words], piece)
    assert set(tmp_path.iterdir()) == given
