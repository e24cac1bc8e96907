"""What the names of a surfaces file select; thin sheets, nodes, links and sunlight."""

import math

import numpy as np
import pytest
import shapes
from conftest import INPUTS, OPPOSITE, ROOT, assert_refused, near, table
from scipy.optimize import brentq

SIGMA = 5.670374419e-8
CUBE = INPUTS / "bom-crlf.obj"
PLATE = shapes.level("plate", (0, 1), (0, 1), 0, True)
ROUGH = ("--resolution", 8, "--samples", 8)
HEADER = "name,emissivity,temperature,flow,specular,transmittance,absorptance,node\n"
LINKS = "from,to,conductance,coefficient,temperature\n"
MIRRORS = "*,0,300,,1\n"


@pytest.fixture
def command(write):
    def words_for(scene, lines, *words, links=None):
        scene = write("scene.obj", scene) if isinstance(scene, str) else scene
        linked = ("--links", write("links.csv", LINKS + links)) if links else ()
        effort = () if "--tolerance" in words else ROUGH
        return ("heat", scene, "--engine", "embree", "--ambient", 0, *effort, *words,
                "--surfaces", write("surfaces.csv", HEADER + lines), *linked)

    return words_for


@pytest.fixture
def heat(command):
    return lambda *words, **more: table(*command(*words, **more))


def rows_at(result, kelvin):
    return [name for name in result.names if result[name, "temperature_k"] == kelvin]


@pytest.mark.parametrize("scene, name, rows", [
    ("walls.obj", "*_wall", ["north_wall", "south_wall:1", "south_wall:2"]),
    ("pattern.obj", "z*1", ["zone1"]),
    ("pattern.obj", "zone3:?", ["zone3:1", "zone3:2", "zone3:3", "zone3:4"]),
])
def test_a_pattern_selects_as_on_the_command_line(heat, scene, name, rows):
    assert rows_at(heat(INPUTS / scene, f"{name},1,600\n*,1,300\n"), 600) == rows


def test_a_name_may_be_that_of_a_material(heat, command):
    scene = PLATE.replace("f ", "usemtl black\nf ") + shapes.upright("plate", (0, 1), (0, 1)).replace(
        "f ", "usemtl white\nf ")
    assert rows_at(heat(scene, "white,1,600\n*,1,300\n"), 600) == ["plate:2"]
    assert_refused(command(scene, "white,1,600\n*,1,300\n", "--by", "object"), "line 2", "only a part of", "'plate'")


@pytest.mark.parametrize("cut", [(), ("--by", "object"), ("--by", "patch", "--patch-size", 0.5)])
def test_a_name_covers_backs_however_they_are_cut(heat, cut):
    result = heat(INPUTS / "plate.obj", "plate,1,400\n*,0.8,,0\n", "--two-sided=plate", *cut)
    assert sum(result.column("flow_w")) == pytest.approx(2 * SIGMA * 400**4, rel=3e-3)


@pytest.mark.parametrize("lines", ["plate:back,1,600\nplate,1,300\n", "plate,1,300\nplate:back,1,600\n",
                                   "*,1,300\nplate:back,1,600\n", "*:back,1,600\n*,1,300\n"])
def test_an_exact_row_name_wins_wherever_it_stands(heat, lines):
    assert rows_at(heat(PLATE, lines, "--two-sided"), 600) == ["plate:back"]


@pytest.mark.parametrize("cut", [(), ("--by", "patch", "--patch-size", 0.5)])
def test_the_back_of_an_object_may_be_many_rows(heat, cut):
    foil = PLATE + shapes.level("plate", (2, 3), (0, 1), 0, True)
    result = heat(foil, "plate:back,1,400\nplate,1,0\n", "--two-sided", *cut)
    assert rows_at(result, 400) == [name for name in result.names if name.endswith(":back")]
    assert sum(result.column("flow_w")) == pytest.approx(2 * SIGMA * 400**4)


@pytest.mark.parametrize("other", ["CAF\u00c9", "cafe\u0301", "caf\u00e9."], ids=["case", "accent", "stop"])
def test_nodes_that_are_spelt_almost_alike_get_a_warning(heat, other):
    said, = heat(PLATE, f"plate,0.9,,100,,,,caf\u00e9\nplate:back,0.1,,0,,,,{other}\n", "--two-sided").warnings
    assert "two nodes" in said


@pytest.mark.parametrize("count, cut", [(1, ("--by", "object")), (10, ("--by", "object")),
                                        (10, ("--by", "patch", "--patch-size", 0.34))])
def test_shields_between_infinite_plates(heat, write, count, cut):
    shields = "".join(shapes.level(f"shield{i}", (0, 1), (0, 1), (i + 1) / (count + 1), True) for i in range(count))
    result = heat(CUBE, "floor,0.8,300\nceiling,0.8,77\nshield*,0.03,,0\n" + MIRRORS, write("shields.obj", shields),
                  "--two-sided=shield*", *cut)
    flow = SIGMA * (300**4 - 77**4) / (2 / 0.8 - 1 + count * (2 / 0.03 - 1))
    assert sum(result[name, "flow_w"] for name in result.names if "floor" in name) == pytest.approx(flow, rel=1e-3)
    first = (300**4 - flow / SIGMA * (1 / 0.8 + 1 / 0.03 - 1)) ** 0.25
    sides = [result[name, "temperature_k"] for name in result.names if name.startswith("shield0")]
    assert sides == near([first] * len(sides), 0.05)


def test_sides_that_differ_are_one_node_by_name(heat):
    result = heat(PLATE, "plate,0.9,,100,,,,foil\nplate:back,0.1,,0,,,,foil\n", "--two-sided")
    assert result.column("temperature_k") == near([(100 / SIGMA) ** 0.25] * 2, 1e-6)
    assert result.column("flow_w") == near([90, 10], 1e-6)
    result = heat(PLATE, "plate,0.9,,0,,,,foil\nplate:back,0.1,500,,,,,foil\n", "--two-sided")
    assert result["plate", "flow_w"] == pytest.approx(0.9 * SIGMA * 500**4)


def test_a_fin_that_conducts_and_radiates(heat):
    """Half a metre of an endless fin, whose temperature falls with the power -2/3."""
    count, length, root, along, emissivity = 100, 0.5, 600, 0.4, 0.85
    step = length / count
    rate = 1.5 * math.sqrt(0.4 * 2 * emissivity * SIGMA / along * root**3)

    def exact(x):
        return root * (1 + rate * x) ** (-2 / 3)

    fin = "".join(shapes.level("fin", (i * step, (i + 1) * step), (0, 1), 0, True) for i in range(count))
    links = "".join(f"fin:{i},fin:{i + 1},{along / step}\n" for i in range(1, count))
    links += f"fin:1,,{2 * along / step},,{root}\nfin:{count},,{2 * along / step},,{exact(length)}\n"
    result = heat(fin, f"fin,{emissivity},,0\n", "--two-sided", links=links)
    profile = [exact((i + 0.5) * step) for i in range(count)]
    assert result.column("temperature_k") == pytest.approx(profile * 2, rel=3e-4)
    given_off = 2 / 3 * along * rate * root * (1 - (1 + rate * length) ** (-5 / 3))
    assert -sum(result.column("conducted_w")) == pytest.approx(given_off, rel=1e-3)


def test_a_fluid_cools_by_area(heat):
    kelvin = brentq(lambda t: 0.7 * SIGMA * t**4 + 12 * (t - 290) - 2000, 0, 1000)
    result = heat(PLATE, "plate,0.7,,0.2\n", "--unit", "cm", "--by", "patch", "--patch-size", 0.5,
                  links="plate,,,12,290\n")
    assert result.column("temperature_k") == near([kelvin] * 4, 1e-6)
    assert sum(result.column("conducted_w")) == pytest.approx(12e-4 * (kelvin - 290))


def test_shields_with_spacers(heat, write):
    """Conduction and radiation side by side, between infinite plates."""
    shield = write("shield.obj", shapes.level("shield", (0, 1), (0, 1), 0.5, True))
    radiative = SIGMA / (1 / 0.8 + 1 / 0.05 - 1)
    kelvin = brentq(lambda t: radiative * (300**4 + 20**4 - 2 * t**4) + 0.02 * (300 - t) - 0.3 * (t - 20), 20, 300)
    result = heat(CUBE, "floor,0.8,300\nceiling,0.8,20\nshield,0.05,,0\n" + MIRRORS, shield, "--two-sided=shield",
                  links="floor,shield,0.02\nshield,ceiling,0.3\n")
    assert result["shield:back", "temperature_k"] == near(kelvin, 0.01)
    flow = radiative * (300**4 - kelvin**4) + 0.02 * (300 - kelvin)
    assert result["floor", "flow_w"] == pytest.approx(flow, rel=1e-4)
    assert sum(result.column("flow_w")) == near(0, 1e-3)


def test_the_first_version_of_both_files(write):
    fixtures = ROOT / "tests" / "fixtures"
    words = ("heat", write("s.obj", shapes.parallel()), "--surfaces", fixtures / "surfaces-1.csv", "--engine", "embree",
             *ROUGH, "--links")
    assert table(*words, fixtures / "links-1.csv").column("temperature_k") == near([308, 293], 1e-9)
    later = (fixtures / "links-1.csv").read_text().replace("links 1", "links 2")
    assert_refused((*words, write("l.csv", later)), "l.csv: line 1", "version '2'")


def test_a_sunlit_plate_in_space(heat):
    result = heat(PLATE, "plate,0.8,,0,,,0.3\n", "--two-sided", "--sun-direction", "0,3,4")
    assert result.column("temperature_k") == near([(0.3 * 1361 * 0.8 / (2 * 0.8 * SIGMA)) ** 0.25] * 2, 1e-3)
    assert result.column("sunlight_w") == near([0.3 * 1361 * 0.8, 0], 1e-3)


@pytest.mark.parametrize("lines, direction, absorbed", [
    ("a,1,0,,,,0.25\nb,1,0\n", "0.5,0,1", [0.25 * 0.5, 0.75 * 0.5 * OPPOSITE]),
    ("a,1,0\nb,0.1,0,,,0.6,0.4\n", "0.5,0,1", [0.5 + 0.5 * 0.6, 0]),
    # The sun lights a strip of 0.25, and the mirror sends all of that to the other plate.
    ("a,0.1,0,,0.9\nb,1,0\n", "0.25,0,1", [0.1 * 0.25, 0.9 * 0.25]),
], ids=["reflected", "passed", "mirrored"])
def test_sunlight_between_two_plates(heat, lines, direction, absorbed):
    result = heat(shapes.parallel(), lines, "--sun-direction", direction, "--sun-flux", 1000, "--tolerance", 1e-3)
    level = 1000 / np.linalg.norm([float(part) for part in direction.split(",")])
    assert result.column("sunlight_w") == pytest.approx(level * np.array(absorbed), rel=3e-3, abs=1e-6)
    assert result.column("flow_w") == pytest.approx(-level * np.array(absorbed), rel=3e-3, abs=1e-6)


@pytest.mark.parametrize("lines, links, pieces", [
    ("floor,1,300,,,,,n\n*,1,400,,,,,n\n", None, ["one node with floor", "300 K"]),
    ("*,1,,0,,,,n\n", None, ["no surface has a temperature"]),
    ("*,1,,0\n", "floor,ceiling,1\n", ["no surface has a temperature"]),
    ("floor,0,,0,,,,n\n*,1,300\n", None, ["floor neither emits nor has a link"]),
    ("*,1,,-1e4\n", "floor,,1,,300\n", ["below 0 K"]),
    ("*,0.2,300,,0.5,,0.6\n", None, ["surfaces.csv: line 2", "absorptance", "1.1"]),
    ("*,1,300\n", "flor,,1,,300\n", ["links.csv: line 2", "no surface is called 'flor'"]),
    ("*,1,,0\n", "floor,*st,1\n", ["links.csv: line 2", "2 rows with temperatures of their own"]),
    ("*,1,300\n", "floor,ceiling,1,,300\n", ["links.csv: line 2", "either"]),
    ("*,1,300\n", "floor,ceiling,-1\n", ["links.csv: line 2", "negative"]),
])
def test_networks_with_no_answer_are_refused(command, lines, links, pieces):
    assert_refused(command(CUBE, lines, links=links), *pieces)
