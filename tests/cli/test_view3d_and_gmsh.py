"""The files of View3D and Gmsh."""

import numpy as np
import pytest

from conftest import OPPOSITE, ROOT, assert_refused, data_file, near, run, table

SAMPLES = ROOT / "tests" / "fuzz" / "samples"
ROOM = (SAMPLES / "room.vs3").read_text()
SHAPIRO = 0.1156206021


def read_output(file):
    header, *lines = file.read_text().splitlines()
    return header, np.loadtxt(lines)


@pytest.fixture
def view3d(write, tmp_path):
    def convert(text):
        done = run("view3d", write("in.vs3", text), tmp_path / "out")
        assert done.stdout == ""
        return tmp_path / "out", done.stderr

    return convert


@pytest.mark.parametrize(
    "name", ["box345", "facet", "mask-null", "shapiro-obstruction", "test4", "test4a", "tetrahedron", "wdwdoor"]
)
def test_examples_agree_with_view3d(name, tmp_path):
    run("view3d", data_file(f"view3d/{name}.vs3"), tmp_path / "out")
    (header, found), (their_header, theirs) = map(read_output, [tmp_path / "out", data_file(f"view3d/{name}.txt")])
    print(f"\n{name}: {abs(found - theirs)[1:].max():.1e}")
    assert header == their_header
    assert found == near(theirs, 2e-4)


def test_subsurfaces_combined_surfaces_and_obstructions(view3d):
    header, found = read_output(view3d(ROOM)[0])
    assert header == "View3D 4.0.0 0 0 0 3".ljust(30)
    matrix = [[0, 0, SHAPIRO], [0, 0, SHAPIRO], [SHAPIRO / 2, SHAPIRO / 2, 0]]
    assert found == near(np.array([[0.5, 0.5, 1], *matrix, [0.9, 0.8, 0.5]]), 1e-5)


def test_binary_output(view3d):
    data = view3d(ROOM.replace("out=0", "out=1"))[0].read_bytes()
    assert data[:32] == b"View3D 4.0.0 1 0 0 3".ljust(30) + b"\r\n"
    assert np.frombuffer(data[32:], np.float32).reshape(5, 3)[1, 2] == near(SHAPIRO, 1e-5)


@pytest.mark.parametrize("reach, pairs", [("Inf", [(1, 3), (2, 3), (3, 1), (3, 2)]), ("0.9", [])])
def test_the_sparse_output_of_udales(view3d, reach, pairs):
    lines = [line.split() for line in view3d(ROOM.replace("out=0", f"out=2 maxD={reach}"))[0].read_text().splitlines()]
    assert [(int(row), int(column)) for row, column, _ in lines] == pairs
    assert [float(line[2]) for line in lines] == near([SHAPIRO / (2 if row == 3 else 1) for row, _ in pairs], 1e-5)


def test_exchange_factors_between_grey_plates(view3d):
    found = read_output(view3d("C emit=1\n" + (SAMPLES / "shapes.vs3").read_text())[0])[1]
    assert found[1, 1] == near(0.9**2 * OPPOSITE / (1 - (0.1 * OPPOSITE) ** 2), 1e-5)


def test_an_open_scene_is_not_forced_shut(view3d):
    file, messages = view3d(ROOM.replace("encl=0", "encl=1"))
    assert read_output(file)[1][1, 2] == near(SHAPIRO, 1e-5)
    assert "not closed" in messages


@pytest.mark.parametrize(
    "old, new, line, cause",
    [("V 2 1", "V 3 1", 5, "vertex 3"), ("S 1 1 2", "S 1 1 99", 18, "99"), ("out=0", "out=3", 2, "out=3")],
)
def test_bad_input_keeps_the_old_output(write, old, new, line, cause):
    output = write("out", "old")
    assert_refused(["view3d", write("in.vs3", ROOM.replace(old, new)), output], f"in.vs3: line {line}:", cause)
    assert output.read_text() == "old"


def test_a_vs3_file_is_a_scene():
    result = table("factors", SAMPLES / "room.vs3", "--tolerance", "1e-5")
    assert result.names == ["floor", "rug", "ceiling"]
    assert result["rug", "ceiling"] == near(SHAPIRO, 1e-5)


@pytest.mark.parametrize("name", ["surfaces.msh", "entities.msh"])
def test_gmsh_groups_have_their_names_or_tags(name):
    result = table("factors", SAMPLES / name, "--by", "object", "--tolerance", "1e-7")
    assert result.names == ["hot plate", "7"]
    assert result["7", "hot plate"] == near(OPPOSITE, 1e-7)


def test_a_mesh_of_volumes_gives_its_skin(write):
    text = (SAMPLES / "surfaces.msh").read_text().split("$Elements")[0]
    cube = write("cube.msh", text + "$Elements\n1\n1 5 2 0 1 1 2 3 4 15 16 17 18\n$EndElements\n")
    result = table("factors", cube, "--by", "object", "--tolerance", "1e-7")
    assert [result["volume 1", "area"], result["volume 1", "volume 1"]] == near([6, 1], 1e-7)


def test_the_corridor_is_inside_out_and_its_user_is_told():
    words = ("factors", data_file("scenes/corridor.msh"), "--by", "object", "--tolerance", "1e-3")
    assert any("inside out" in line and "--flip" in line for line in table(*words).warnings)
    result = table(*words, "--flip")
    assert sorted(result.names) == ["Ceiling", "Doors", "Floor", "LowerWall", "UpperWall"]
    assert sum(result.column("area")) == near(153.853)
    assert max(result.column("escaped")) < 1e-3 and not result.warnings
