"""Probes, pictures and bakes from Python, and so from C."""

import numpy as np
import pytest
from conftest import INPUTS, OPPOSITE, near, run
from PIL import Image
from scipy.integrate import quad
from test_keep_model import Baked, assert_lit_by_the_point, tiles
from test_light import read_exr
from test_python import CORNERS, FACES, nusselt

SQUARE = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])


def solve(scene, **light):
    return nusselt.Engine("embree").solve_light(scene, resolution=4, **light)


def basis(direction):
    """With the constants that Ramamoorthi and Hanrahan (2001) print."""
    x, y, z = np.array(direction) / np.linalg.norm(direction)
    return np.array([0.282095, 0.488603 * y, 0.488603 * z, 0.488603 * x, 1.092548 * x * y, 1.092548 * y * z,
                     0.315392 * (3 * z * z - 1), 1.092548 * x * z, 0.546274 * (x * x - y * y)])


def test_probes_in_a_furnace():
    solution = solve(nusselt.Scene(CORNERS, FACES, reflectance=(0.5, 0.75, 0), emission=1, max_edge=1))
    sensors = [(0.3, 0.4, 0.5, 1, 2, 3), (0.5, 0.5, 0, 0, 0, 1), (0.5, 0.5, 0, 1, 0, 0), (0.5, 0.5, 0, 0, 0, -1)]
    assert solution.irradiance(sensors) == near(np.outer([1, 1, 1, 0], [2, 4, 1]), 0.01)
    uniform = np.outer(np.eye(9)[0], [2, 4, 1]) * 2 / np.sqrt(np.pi)
    assert solution.harmonics([(0.3, 0.4, 0.5)])[0] == near(uniform, 2e-3)
    assert solution.radiosities("object").values == near(np.array([[2, 4, 1]]))
    assert solution.report["engine"] == "embree"


def test_probes_under_a_lamp():
    """A disc fills a cone of 45 degrees. The black floor makes it far brighter than the mean, and so a lamp."""
    angles = np.linspace(0, -2 * np.pi, 200, endpoint=False)
    disc = np.column_stack([np.cos(angles), np.sin(angles), np.ones(200)])
    solution = solve(nusselt.Scene(np.vstack([disc, 9 * SQUARE]), [range(200), range(200, 204)], reflectance=0,
                                   emission=[[3], [0]], max_edge=30))
    assert solution.irradiance([(0, 0, 0, 0, 0, 1)]) == near(1.5, 0.01)
    known = [quad(lambda z: 6 * basis((np.sqrt(1 - z * z), 0, z))[i], np.sqrt(0.5), 1)[0] * (i in (0, 2, 6))
             for i in range(9)]
    assert solution.harmonics([(0, 0, 0)])[0, :, 0] == near(known, 0.01)
    assert abs(solution.harmonics([(0, 0, 0)], indirect_only=True)).max() < 1e-9
    assert solution.irradiance([(0, 0, 0, 0, 0, 1)], indirect_only=True) == near(0, 1e-9)


@pytest.mark.filterwarnings("ignore:no light reaches")
def test_probes_see_the_sun_and_the_sky_in_a_mirror():
    scene = nusselt.Scene(1000 * SQUARE, [range(4)], reflectance=0, specular=0.8, max_edge=3000)
    solution = solve(scene, sun=(30, 40), sky=1, ground=0)
    sun = np.array([np.sin(np.radians(30)), np.cos(np.radians(30)), np.tan(np.radians(40))])
    level = 1 + 3 * np.sin(np.radians(40))
    assert solution.irradiance([(0, 0, 1, 0, 0, 1), (0, 0, 1, 0, 0, -1)])[:, 0] == near([level, 0.8 * level], 2e-3)
    sky = np.array([2 * 1.8 * 0.282095, 0, 0.2 * 0.488603, 0, 0, 0, 0, 0, 0])
    known = sky + 3 * basis(sun) + 2.4 * basis(sun * (1, 1, -1))
    assert solution.harmonics([(0, 0, 1)])[0, :, 0] == near(known, 5e-3)


@pytest.mark.filterwarnings("ignore:no light reaches")
def test_probes_see_a_point_light_in_a_mirror(write):
    metal = '"materials": [{"pbrMetallicRoughness": {"roughnessFactor": 0, "baseColorFactor": [0.5, 0.5, 0.5, 1]}}], '
    text = tiles().replace('"indices"', '"material": 0, "indices"').replace('"meshes"', metal + '"meshes"')
    solution = solve(nusselt.Scene.load(write("s.gltf", text), max_edge=9))
    # The first sees the light's image, at (0, -6, 0), on the diagonal of a tile. The second sees none.
    found = solution.irradiance([(3, 3, 3, 0, -1, 0), (-3, 3, 0, 0, -1, 0)])[:, 0]
    assert found == near([0.5 * 10 * 9 / 99**1.5, 0], 1e-5)


def test_a_render(tmp_path):
    colours = [(0.5, 0, 0), (0, 0.25, 0)]
    solution = solve(nusselt.Scene(SQUARE, [(0, 1, 2), (0, 2, 3)], reflectance=colours, max_edge=9), sky=2)
    view = {"size": (12, 8), "camera": (0, 0, 1), "look_at": (0, 0, 0)}
    pixels = solution.render(tmp_path / "p.exr", **view)
    assert pixels.shape == (8, 12, 3) and pixels[[7, 0], [11, 0]] == near(2 * np.array(colours))
    assert (read_exr(tmp_path / "p.exr") == pixels).all()
    solution.render(tmp_path / "p.png", exposure=-2, **view)
    # 0.25 in sRGB.
    assert Image.open(tmp_path / "p.png").getpixel((11, 7)) == (137, 0, 0)


def test_bakes(tmp_path, write):
    solution = solve(nusselt.Scene.load(write("s.gltf", tiles()), max_edge=9))
    assert solution.bake(tmp_path / "b.glb", keep_model=True, lightmap_size=96, padding=2) is None
    baked = Baked(tmp_path / "b.glb")
    assert_lit_by_the_point(baked)
    assert baked.lightmaps["padding"] == 2 and baked.pages[0].shape == (96, 96, 3)
    assert solution.bake(texel_density=8).max() == near(60 / (36 + 1)**1.5, 3e-3)
    assert solution.bake(texel_density=8, indirect_only=True).max() == 0
    solution.bake(tmp_path / "colours.glb")
    run("sky", tmp_path / "colours.glb", "--resolution", 2, "--engine", "embree")

    write("s.gltf", tiles().replace("[-3, 0, -3]", "[-4, 0, -3]"))
    with pytest.raises(nusselt.BadInput, match="s.gltf: it has changed"):
        solution.bake(tmp_path / "b.glb", keep_model=True)


def test_bad_requests():
    solution = solve(nusselt.Scene.load(INPUTS / "ground.obj", max_edge=1e9), sky=1)
    assert solution.harmonics(np.zeros((0, 3))).shape == (0, 9, 3)
    for cause, call in [("normal of probe 1", lambda: solution.irradiance([(0, 0, 0, 0, 0, 1), (0,) * 6])),
                        ("probe 0 lies -?nan", lambda: solution.harmonics([(0, np.nan, 0)])),
                        (r"shape \(n, 3\)", lambda: solution.harmonics([(0,) * 6])),
                        ("1 to 16777216 rays", lambda: solution.harmonics([(0, 0, 1)], rays=2**30)),
                        ("given together", lambda: solution.render(camera=(0, 0, 1))),
                        ("end in .glb", lambda: solution.bake(keep_model=True))]:
        with pytest.raises(nusselt.BadInput, match=cause):
            call()


def settle(live, rays=256):
    while (step := live.step(0.01)).rays < rays:
        pass
    return step


def test_a_refined_scene_serves_as_any_other():
    solution = solve(nusselt.Scene(CORNERS, FACES, reflectance=0.5, emission=1, max_edge=0.5))
    scene, engine = solution.refined_scene(), nusselt.Engine("embree")
    patches = scene.patches()
    assert np.bincount(patches.faces, patches.areas) == near(np.ones(6))
    assert engine.form_factors(scene, resolution=32, samples=48).matrix[0, 1] == near(OPPOSITE)
    assert engine.radiosity(scene, resolution=4).values == near(np.full((6, 3), 2))


def test_live_light(write):
    write("two.mtl", "newmtl chalk\nKd 0.5 0.5 0.5\nnewmtl soot\nKd 0 0 0\n")
    scene = write("two.obj", "mtllib two.mtl\n" + "".join(
        f"o {name}\nusemtl {material}\n" + "".join(f"v {x} {y} {z}\n" for x, y, z in size * SQUARE + (0, 0, height))
        + "f -4 -3 -2 -1\n" for name, material, size, height in (("floor", "chalk", 0.01, 0), ("lid", "soot", 1, 1))))
    live = nusselt.Engine("embree").live_light(nusselt.Scene.load(scene, max_edge=9), sun=(0, 90), sky=0, resolution=4)

    def floor():
        step = settle(live)
        solution = live.solution()
        assert len(step.radiosities) == len(solution.refined_scene().patches().areas)
        assert step.radiosities[0] == near(solution.radiosities("object").values[0], 0.02)
        return step.radiosities[0]

    assert floor() == near(np.zeros(3), 1e-9)
    live.set_transform("lid", np.eye(4) + 3 * np.eye(4, k=3))
    assert floor() == near(0.5 * np.array([3, 2.8, 2.5]), 1e-3)
    live.set_daylight(sun=(0, -10))
    live.set_material("chalk", reflectance=(1 / 4, 1 / 2, 3 / 4))
    live.set_lights([nusselt.Light((0, 0, 2), 16), nusselt.Light((0, 0, 2), 99, direction=(0, 0, 1))])
    assert floor() == near(np.array([1, 2, 3]), 1e-3)
    live.set_transform("lid", np.eye(4))
    live.set_visible("lid", False)
    assert live.solve().radiosities("object").values[0] == near(np.array([1, 2, 3]), 1e-3)

    with pytest.raises(nusselt.BadInput, match="no material is called 'slate'; the scene has chalk"):
        live.set_material("slate", emission=1)
    with pytest.raises(nusselt.BadInput, match="the emission of chalk"):
        live.set_material("chalk", emission=-1)
    assert floor() == near(np.array([1, 2, 3]), 1e-3)
