"""--enforce, heat flows, and the pictures of a matrix."""

import json
import math

import numpy as np
import pytest
from PIL import Image

import shapes
from conftest import ADJACENT, INPUTS, OPPOSITE, ROOT, assert_refused, near, run, table

SIGMA = 5.670374419e-8
CUBE = INPUTS / "bom-crlf.obj"
ROUGH = ("--engine", "embree", "--resolution", "8", "--samples", "8")
HEADER = "name,emissivity,temperature,flow\n"
SPECULAR_HEADER = "name,emissivity,temperature,flow,specular,transmittance\n"


def matrix_of(result):
    return np.array([result.column(name) for name in result.names]).T


@pytest.mark.parametrize("scene", [CUBE, INPUTS / "open-box.obj", ROOT / "scenes" / "study.obj"], ids=lambda p: p.stem)
def test_enforce_gives_reciprocity_and_closure(scene, tmp_path):
    plain = table("factors", scene, *ROUGH)
    mended = table("factors", scene, *ROUGH, "--enforce", "--report", tmp_path / "report.json")
    before, after = matrix_of(plain), matrix_of(mended)
    areas = np.array(mended.column("area"))[:, None]
    lost = np.add(mended.column("escaped"), mended.column("backface"))
    assert abs(areas * after - (areas * after).T).max() < 1e-10
    assert abs(after.sum(axis=1) + lost - 1)[areas[:, 0] > 0].max() < 1e-10
    assert after.min() >= 0 and not after[before + before.T == 0].any()
    assert mended.column("escaped") == near(plain.column("escaped"), 0.05)

    report = json.loads((tmp_path / "report.json").read_text())["enforcement"]
    defects = abs(areas * before - (areas * before).T) / np.maximum(np.maximum(areas, areas.T), 1e-300)
    assert report["before"]["reciprocity"] == pytest.approx(defects.max())
    assert max(report["after"].values()) < 1e-10


def test_enforce_does_not_make_the_error_grow():
    exact = [[0 if i == j else OPPOSITE if i // 2 == j // 2 else ADJACENT for j in range(6)] for i in range(6)]
    for seed in range(5):
        errors = [matrix_of(table("factors", CUBE, *ROUGH, "--seed", seed, *e)) - exact for e in ([], ["--enforce"])]
        before, after = (math.sqrt((error**2).mean()) for error in errors)
        print(f"\nRMS error: {before:.1e} before, {after:.1e} after")
        assert after <= 1.1 * before


@pytest.fixture
def heat(write):
    def balance(scene, lines, *words):
        surfaces = write("surfaces.csv", HEADER + lines)
        return table("heat", scene, "--by", "object", "--surfaces", surfaces, "--tolerance", "1e-5", *words)

    return balance


def test_a_column_that_is_not_known_gets_a_warning(write, tmp_path):
    words = ("heat", CUBE, *ROUGH, "--report", tmp_path / "report.json", "--surfaces")
    assert not table(*words, write("s.csv", "Name;Emissivity;;Temperature (K);specular\n*;0.5;;300;0\n")).warnings
    warning, = table(*words, write("s.csv", "name,transmitance,emissivity,temperature\n*,0.3,0.5,300\n")).warnings
    assert "s.csv: the column 'transmitance' is ignored" in warning
    assert json.loads((tmp_path / "report.json").read_text())["warnings"] == [warning.removeprefix("warning: ")]
    assert_refused((*words, write("s.csv", "name,emissivity,temprature,flow\n*,0.5,300,\n")), "'temprature'", "either")


def test_two_grey_surfaces_in_an_enclosure(heat):
    # The floor's five neighbours are alike enough to count as one surface.
    flow = SIGMA * (500**4 - 300**4) / (1 / 0.6 + (1 / 0.3 - 1) / 5)
    result = heat(CUBE, "floor,0.6,500,\n*,0.3,300,\n")
    assert result["floor", "flow_w"] == pytest.approx(flow, rel=1e-5)
    assert sum(result.column("flow_w")) == near(0, 1e-6)
    assert heat(CUBE, f"floor,0.6,,{flow}\n*,0.3,300,\n")["floor", "temperature_k"] == near(500, 0.01)
    small = heat(CUBE, "floor,0.6,500,\n*,0.3,300,\n", "--unit", "mm")
    assert [small["floor", "area"], small["floor", "flow_w"]] == pytest.approx([1e-6, flow * 1e-6], rel=1e-5)


def test_walls_that_only_reradiate(heat):
    result = heat(CUBE, "floor,1,1000,\nceiling,1,500,\n*,0.4,,0\n")
    assert result["floor", "flow_w"] == pytest.approx(SIGMA * (1000**4 - 500**4) * (1 + OPPOSITE) / 2, rel=1e-5)
    assert result["west", "temperature_k"] == near(((1000**4 + 500**4) / 2) ** 0.25, 0.01)


def test_what_escapes_meets_the_ambient(heat, write):
    result = heat(write("plates.obj", shapes.parallel()), "a,1,400,\nb,1,350,\n", "--ambient", "280")
    flow = SIGMA * (400**4 - OPPOSITE * 350**4 - (1 - OPPOSITE) * 280**4)
    assert result["a", "flow_w"] == pytest.approx(flow, rel=1e-5)


@pytest.mark.parametrize("emissivity", [0.01, 0.1])
def test_noisy_factors_conserve_energy(write, emissivity):
    def flows(lines):
        return table("heat", CUBE, "--by", "patch", "--patch-size", 0.2, *ROUGH, "--ambient", 300,
                     "--surfaces", write("surfaces.csv", HEADER + lines)).column("flow_w")

    uneven = flows(f"floor,{emissivity},900,\nceiling,{emissivity},300,\n*,{emissivity},,0\n")
    known = SIGMA * (900**4 - 300**4) / (2 / emissivity - 2 + 2 / (1 + OPPOSITE))
    assert sum(flow for flow in uneven if flow > 0) == pytest.approx(known, rel=0.02)
    assert sum(uneven) == near(0, 1e-9 * known)
    assert flows(f"*,{emissivity},300,\n") == near([0] * 150, 1e-11)


@pytest.mark.parametrize("engine", ["embree", "ray"])
@pytest.mark.parametrize("specular", [0, 0.3])
def test_plates_between_mirrors_are_infinite_plates(write, engine, specular):
    """Whether the plates reflect diffusely or mirror makes no difference."""
    lines = f"floor,0.6,500,,{specular}\nceiling,0.3,300,,{specular}\n*,0,300,,1\n"
    result = table("heat", CUBE, "--by", "object", "--engine", engine, "--samples", 16,
                   "--surfaces", write("surfaces.csv", SPECULAR_HEADER + lines))
    flow = SIGMA * (500**4 - 300**4) / (1 / 0.6 + 1 / 0.3 - 1)
    assert [result["floor", "flow_w"], result["ceiling", "flow_w"]] == pytest.approx([flow, -flow], rel=5e-3)
    assert result["west", "flow_w"] == 0


def test_a_sheet_that_passes_and_mirrors(write):
    """It lies between black plates, and its sides differ."""
    sheet = write("sheet.obj", shapes.level("sheet", (0, 1), (0, 1), 0.5, False))
    lines = "floor,1,500,\nceiling,1,0,\nsheet,0.2,400,,0.1,0.5\nsheet:back,0.1,400,,0.4,0.5\n*,0,0,,1\n"
    words = ("heat", CUBE, sheet, "--by", "object", "--two-sided=sheet", "--resolution", 32, "--samples", 64,
             "--surfaces")
    result = table(*words, write("surfaces.csv", SPECULAR_HEADER + lines))
    assert result["ceiling", "flow_w"] == pytest.approx(-SIGMA * (0.5 * 500**4 + 0.1 * 400**4), rel=5e-3)
    assert result["floor", "flow_w"] == pytest.approx(SIGMA * (0.7 * 500**4 - 0.2 * 400**4), rel=5e-3)
    assert_refused((*words, write("surfaces.csv", SPECULAR_HEADER + lines.replace("0.4,0.5", "0.4,0.2"))),
                   "sheet and sheet:back lie back to back")


def test_a_furnace_of_every_kind_of_surface_stays_uniform(write):
    sheet = write("sheet.obj", shapes.level("sheet", (0.2, 0.7), (0, 1), 0.5, False))
    lines = "floor,1,700,\nceiling,0.01,,0\nwest,0,700,,1\neast,0.2,,0,0.5\nsheet*,0.1,,0,0.2,0.6\n*,0.5,700,\n"
    result = table("heat", CUBE, sheet, "--by", "object", "--two-sided=sheet", *ROUGH, "--ambient", 700,
                   "--surfaces", write("surfaces.csv", SPECULAR_HEADER + lines))
    assert result.column("temperature_k") == near([700] * 8, 1e-6)
    assert result.column("flow_w") == near([0] * 8, 1e-6)


@pytest.mark.parametrize(
    "text, pieces",
    [
        (SPECULAR_HEADER + "*,0.5,300,,0.4,0.2\n", ["surfaces.csv: line 2", "add up to 1.1"]),
        (HEADER + "floor,0.5,300,\n", ["surfaces.csv", "no line is for", "ceiling"]),
        (HEADER + "flor,0.5,300,\n", ["surfaces.csv: line 2", "no surface is called 'flor'"]),
        (HEADER + "*,1.5,300,\n", ["surfaces.csv: line 2", "emissivity"]),
        (HEADER + "*,0.5,300,10\n", ["surfaces.csv: line 2", "either"]),
        ("name,emissivity,temperature (C)\n*,0.5,20\n", ["surfaces.csv: line 1", "kelvin"]),
        (HEADER + "*,0.5,,0\n", ["no surface has a temperature"]),
        (HEADER + "floor,0.5,,-1e6\n*,0.5,300,\n", ["floor would have to be below 0 K"]),
    ],
)
def test_conditions_with_no_answer_are_refused(write, text, pieces):
    assert_refused(["heat", CUBE, "--by", "object", "--surfaces", write("surfaces.csv", text), *ROUGH], *pieces)


def read_vtk_fields(file):
    words = file.read_text().split("FIELD results")[1].split()[1:]
    size = int(words[2]) + 4
    return {words[i]: list(map(float, words[i + 4:i + size])) for i in range(0, len(words), size)}


def test_vtk_holds_each_cells_values(tmp_path, write):
    run("factors", CUBE, "--by", "object", "--tolerance", "1e-7", "-o", tmp_path / "cube.vtk")
    fields = read_vtk_fields(tmp_path / "cube.vtk")
    assert set(fields["row"]) == set(range(6))
    assert fields["to_floor"] == near([[0, OPPOSITE, *[ADJACENT] * 4][int(row)] for row in fields["row"]], 1e-7)
    surfaces = write("surfaces.csv", HEADER + "floor,1,400,\n*,1,300,\n")
    run("heat", CUBE, "--surfaces", surfaces, *ROUGH, "-o", tmp_path / "heat.vtk")
    fields = read_vtk_fields(tmp_path / "heat.vtk")
    assert set(fields["row"]) == set(range(6))
    assert fields["temperature_k"] == [400 if row == 0 else 300 for row in fields["row"]]


def test_the_heat_map_shows_each_entry(tmp_path, write):
    """The small square sends the large one a thousand times what it gets back."""
    side = (-(1000**0.5) / 2, 1000**0.5 / 2)
    scene = write("s.obj", shapes.parallel(other_x=side, other_y=side))
    run("factors", scene, "--tolerance", "1e-7", "-o", tmp_path / "map.png")
    cells = np.asarray(Image.open(tmp_path / "map.png").convert("RGB"))[330:691:360, 330:691:360]
    # Zero, the top of the scale of four decades, and a quarter of the way up it.
    grey, yellow, blue = (225, 225, 225), (255, 235, 38), (29, 102.5, 156.5)
    assert cells == near(np.array([[grey, yellow], [blue, grey]]), 1)


def test_the_heat_map_spells_names_out_and_keeps_them_off_the_cells(tmp_path, write):
    def picture(name):
        scene = write("s.obj", f"v 0 0 0\nv 1 0 0\nv 0 1 0\no {name}\nf 1 2 3\n")
        run("factors", scene, "--by", "object", "--engine", "embree", "-o", tmp_path / "map.png")
        return np.asarray(Image.open(tmp_path / "map.png").convert("RGB"))

    pictures = [picture(name) for name in ("Tür", "Tör", "Tωr", "Tжr", "ü" * 500)]
    assert len({one.tobytes() for one in pictures}) == len(pictures)
    assert all((one[150:870, 150:870] == 225).all() for one in pictures)
