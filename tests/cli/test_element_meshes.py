"""Meshes of finite elements, as real Gmsh writes them in each format: which way faces look, and their curves."""

import math
import shutil
import subprocess

import pytest
from conftest import OPPOSITE, ROOT, assert_refused, near, table

SAMPLES = ROOT / "tests" / "fuzz" / "samples"
ROUGH = ("--engine", "embree", "--resolution", 8, "--samples", 2)
BOX = 'SetFactory("OpenCASCADE"); Mesh.MeshSizeMin = 0.5; Mesh.MeshSizeMax = 0.5; Box(1) = {0, 0, 0, 1, 1, 1};\n'
ROOF = 'Physical Surface("roof") = {6};\n'
SECOND_BOX = "Box(2) = {0, 0, 2, 1, 1, 1};\n"
BALL = 'SetFactory("OpenCASCADE"); Sphere(1) = {0, 0, 0, 1}; Mesh.MeshSizeMin = 0.6; Mesh.MeshSizeMax = 0.6;\n'


def run_gmsh(geometry, output, *words):
    if not shutil.which("gmsh"):
        pytest.skip("Gmsh is not installed")
    subprocess.run(["gmsh", "-3", geometry, "-o", output, *map(str, words)], check=True, capture_output=True)
    return output


@pytest.fixture
def mesh(write, tmp_path):
    return lambda text, *words, name="m.msh": run_gmsh(write("m.geo", text + "\n"), tmp_path / name, *words)


def by_object(scene, *words):
    return table("factors", scene, "--by", "object", *ROUGH, *words)


def seen_share(result):
    """Of all radiation, what reaches a front."""
    return 1 - sum(row["area"] * (row["escaped"] + row["backface"]) for row in result.rows.values()) / sum(
        result.column("area"))


def test_faces_look_into_the_gas_and_the_unnamed_boundary_is_there(mesh):
    result = by_object(mesh(BOX + ROOF + 'Physical Volume("hotGas") = {1};'))
    assert result.names == ["roof", "hotGas boundary"] and result.column("area") == near([1, 5], 1e-9)
    assert result["roof", "hotGas boundary"] == near(1)
    said, = result.warnings
    assert "into the cavity 'hotGas'" in said and "in no group" in said and "--cavity" in said


def test_flip_turns_the_files_own_winding(mesh):
    scene = mesh(BOX + ROOF + 'Physical Volume("gas") = {1};')
    for flip in ("--flip", "--flip=roof"):
        assert seen_share(by_object(scene, flip)) == near(1)


@pytest.mark.parametrize("surfaces", ["", ROOF])
def test_separate_parts_are_solid(mesh, surfaces):
    result = by_object(mesh(BOX + SECOND_BOX + surfaces + 'Physical Volume("a") = {1}; Physical Volume("b") = {2};'))
    assert seen_share(result) == near(2 * OPPOSITE / 12, 2e-3) and "out of the solid 'a', 'b'" in result.warnings[0]


def test_the_user_names_the_cavity(mesh):
    scene = mesh(BOX + "Box(2) = {0.25, 0.25, 0.25, 0.5, 0.5, 0.5}; BooleanFragments{Volume{1, 2}; Delete;}{}\n"
                 'Physical Volume("load") = {2}; Physical Volume("rest") = {3};')
    result = by_object(scene, "--cavity=r*")
    assert [result["load", "area"], result["load", "rest"], seen_share(result)] == near([1.5, 1, 1])
    assert not result.warnings
    assert seen_share(by_object(scene, "--cavity=none")) == 0
    assert_refused(("factors", scene, "--cavity=gas"), "no volume is called 'gas'", "load")


def test_a_plane_of_symmetry_is_no_unnamed_boundary(mesh):
    result = by_object(mesh(BOX + ROOF + 'Physical Volume("gas") = {1};'), "--symmetry", "x=0")
    assert result.column("area") == near([1, 4], 1e-9) and seen_share(result) == near(1)


@pytest.mark.parametrize("words", [("-bin",), ("-format", "msh2", "-bin"), ("-part", 3), ("-part", 3, "-bin"),
                                   ("-part", 3, "-format", "msh2")], ids=str)
def test_binary_and_partitioned_gmsh(mesh, words):
    result = by_object(mesh(BOX + ROOF + 'Physical Volume("gas") = {1};', *words))
    assert result.names == ["roof", "gas boundary"] and result.column("area") == near([1, 5], 1e-9)
    assert seen_share(result) == near(1)


@pytest.mark.parametrize("words", [(), ("-part_ghosts", "-bin"), ("-format", "msh2")], ids=str)
def test_partitions_in_files_of_their_own_are_one_mesh(mesh, tmp_path, words):
    mesh(BOX + ROOF + 'Physical Volume("gas") = {1};', "-part", 3, "-part_split", *words)
    parts = sorted(tmp_path.glob("m_*.msh"))
    result = by_object(*parts)
    assert [result["roof", "area"], result["gas boundary", "area"], seen_share(result)] == near([1, 5, 1], 1e-6)
    assert len(result.warnings) == 1
    assert any("partitions" in line for line in by_object(parts[0]).warnings)


@pytest.mark.parametrize("words, sides", [(("z=6",), 2), (("z=12",), 0), (("z=6", "--symmetry", "y=0"), 0),
                                          (("z=4", "--symmetry", "y=0"), 1)], ids=str)
def test_only_the_ends_of_a_sector_are_cuts(mesh, words, sides):
    blade = mesh('SetFactory("OpenCASCADE"); Cylinder(1) = {0, 0, 0, 0, 0, 1, 1, Pi / 6}; Mesh.MeshSizeMin = 0.5;\n'
                 'Mesh.MeshSizeMax = 0.5; Physical Volume("steel") = {1};', "-order", 2)
    assert by_object(blade, "--sectors", *words).column("area") == near([math.pi / 3 + sides], 2e-3)


def test_a_small_ball_keeps_its_area_beside_a_large_one(mesh):
    result = table("sky", mesh(BALL + "Sphere(2) = {5, 0, 0, 3};", "-order", 2), "--by", "object", "--engine", "embree",
                   "--resolution", 2, "--samples", 1)
    assert result.column("area") == pytest.approx([4 * math.pi, 36 * math.pi], rel=3e-3)


def test_the_surfaces_of_a_deck_keep_their_order(write):
    deck = (SAMPLES / "parts.inp").read_text().replace("Upper", "Above")
    assert by_object(write("a.inp", deck)).names[:2] == ["Lower.Top", "Above.Top"]


@pytest.mark.parametrize("name, text, piece", [
    ("a.bdf", (SAMPLES / "plates.bdf").read_text().replace("ENDDATA", ""), "cut short"),
    ("a.inp", "*NODE\n1, 0, 0\n2, 1, 0\n3, 0, 1\n*ELEMENT, TYPE=CAX3\n1, 1, 2, 3\n", "--axisymmetric"),
], ids=["bdf", "inp"])
def test_doubtful_decks_get_a_warning(write, name, text, piece):
    assert any(piece in line for line in by_object(write(name, text)).warnings)


@pytest.mark.parametrize("name, words, groups", [
    ("m.msh", (), ""), ("m.msh", (), "Physical Volume(1) = {1};"), ("m.inp", (), "Physical Volume(1) = {1};"),
    ("m.bdf", (), "Physical Volume(1) = {1};"), ("m.vtk", ("-bin",), "Physical Volume(1) = {1};"), ("m.vtk", (), ""),
    ("m.msh", (), "Physical Volume(1) = {1}; Mesh.SubdivisionAlgorithm = 2;"),
    ("m.inp", (), "Physical Volume(1) = {1}; Mesh.SubdivisionAlgorithm = 2; Mesh.SecondOrderIncomplete = 1;"),
    ("m.bdf", (), "Physical Volume(1) = {1}; Mesh.SubdivisionAlgorithm = 2; Mesh.SecondOrderIncomplete = 1;"),
], ids=str)
def test_faces_of_the_second_order_follow_their_middle_nodes(mesh, name, words, groups):
    result = table("sky", mesh(BALL + groups, "-order", 2, *words, name=name), "--cavity=*", "--engine", "embree",
                   "--resolution", 2, "--samples", 1)
    assert sum(result.column("area")) == pytest.approx(4 * math.pi, rel=3e-3)
    assert len(result.names) < 400 and max(result.column("sky_view_factor")) < 0.01
    assert all("several groups" in line for line in result.warnings)


@pytest.mark.parametrize("field_format", [0, 1, 2])
def test_nastran_in_free_small_and_large_fields(mesh, field_format):
    result = by_object(mesh(BOX + SECOND_BOX + f"Physical Volume(1) = {{1, 2}}; Mesh.BdfFieldFormat = {field_format};",
                            name="m.bdf"))
    assert sum(result.column("area")) == near(12, 1e-4) and seen_share(result) == near(2 * OPPOSITE / 12, 2e-3)


@pytest.mark.parametrize("name, rows", [
    ("parts.inp", ["Lower.Top", "Upper.Top"]), ("plates.bdf", ["property 1", "property 2"]), ("plates.vtk", ["1", "2"]),
    ("plates.vtu", ["1", "2"]), ("packed.vtu", ["1", "2"]),
])
def test_samples_are_two_facing_squares(name, rows):
    result = table("factors", SAMPLES / name, "--by", "object", "--tolerance", 1e-6)
    assert result[rows[0], rows[1]] == near(OPPOSITE, 1e-6)


@pytest.mark.parametrize("name, old, new, pieces", [
    ("parts.inp", "1, 1, 2, 3, 4,", "1, 1, 2, 3, 44,", ["line 14", "node 44"]),
    ("parts.inp", "*Heading", "*Include, input=../parts.inp", ["line 1", "missing"]),
    ("parts.inp", "*Heading", "*Include, input=bad.inp", ["line 1", "nest"]),
    ("plates.bdf", "GRID,2,,", "GRID,2,7,", ["line 5", "coordinate system 7"]),
    ("plates.vtk", "4 0 1 2 3", "4 0 1 2 33", ["cell 0", "33"]),
    ("plates.vtu", "</Cells>", "", ["byte"]),
])
def test_bad_meshes_are_refused_with_their_place(write, name, old, new, pieces):
    bad = write("bad" + name[name.index("."):], (SAMPLES / name).read_text().replace(old, new))
    assert_refused(("factors", bad), bad.name, *pieces)
